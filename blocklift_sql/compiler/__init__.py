"""Turns the files under sql/ into statements, in any dialect. It knows no analysis and no engine."""
