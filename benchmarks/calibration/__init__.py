"""How often a verdict is wrong, on simulated data whose truth is known."""
