"""Suggests settings where roles are missing."""
