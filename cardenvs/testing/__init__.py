"""The common tests, for anyone's game."""
