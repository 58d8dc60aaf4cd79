"""One folder for each analysis, of the same name as its command and its folder under sql/."""
