"""Presentation: result tables as text, files and reports."""
