"""Simulated votes, to try the audit on a world whose truth is known."""
