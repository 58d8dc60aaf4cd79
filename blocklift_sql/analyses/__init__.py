"""One folder for each analysis, of the same name as its command and its folder under sql/."""

NAMES = ("audit", "experiment", "duels", "rules", "curve", "rings", "segments")
"""The one list of analyses. Each is a folder here, and gets its command, function, views and scripts from this."""
