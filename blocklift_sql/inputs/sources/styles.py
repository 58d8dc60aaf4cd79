"""How a text file marks its cells, and what each warehouse writes by default."""

from dataclasses import dataclass, replace

from blocklift_sql.errors import InputError, listing, suggestion


@dataclass(frozen=True)
class Style:
    delimiter: str
    quote: str = '"'
    escape: str = '"'

    @property
    def backslashed(self) -> bool:
        """Whether backslashes, and no quotes, protect separators and line ends."""
        return not self.quote and bool(self.escape)


EXPORTS = {
    "snowflake": Style(",", quote="", escape="\\"),
    "redshift": Style("|", quote="", escape=""),
    "spark": Style(",", escape="\\"),
    "postgres": Style("\t", quote="", escape="\\"),
    "mysql": Style("\t", quote="", escape="\\"),
    "hive": Style("\x01", quote="", escape=""),
}
# After a backslash, any other character stands for itself.
CONTROL_CODES = {"b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13}


def stated_style(export: str | None, delimiter: str | None) -> Style | None:
    """None if the separator is to be found from the header."""
    if delimiter in {"\\t", "tab"}:
        delimiter = "\t"
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"delimiter {delimiter!r} must be one character, such as ';', or 'tab'.")
    if export is None:
        return Style(delimiter) if delimiter else None
    if (style := EXPORTS.get(export.lower())) is None:
        raise InputError(f"export {export!r} is unknown.{suggestion(export, EXPORTS)} Use one of {listing(EXPORTS)}.")
    return replace(style, delimiter=delimiter or style.delimiter)
