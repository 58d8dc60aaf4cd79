"""What a file can't show about itself, and a setting therefore states."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Conventions:
    """The settings for reading one source."""

    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
