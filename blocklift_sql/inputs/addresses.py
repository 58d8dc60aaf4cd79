"""Tells the address of a server from a path, and keeps its secrets out of messages."""

import re


def scheme(text: str) -> str:
    """How a URL starts, such as s3://, even with one slash mistyped. Empty for a path, C:/votes.csv included."""
    found = re.match(r"[a-zA-Z][\w+:]+://?", text)
    return found[0] if found else ""


def is_address(text: str) -> bool:
    """Whether it is a URL or a PostgreSQL connection string, either of which can hold a password."""
    return bool(scheme(text) or re.search(r"\b(dbname|password) *=", text))


def without_credentials(text: str) -> str:
    """The text without the user, password and query of any URL in it."""
    return re.sub(r"(\w://)(?:[^\s?]*@)?([^\s?]*)(?:\?[^\s'\"]*)?", r"\1\2", text)
