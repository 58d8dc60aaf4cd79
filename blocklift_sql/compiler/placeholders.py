"""Stands for a table macro's argument while the models are rendered, since its value comes only with each call."""

import re

PLACEHOLDER = re.compile("\ufdd1(\\w+)\ufdd1")


def placeholder(name: str) -> str:
    return f"\ufdd1{name}\ufdd1"
