"""The ways to run a network or a table of probabilities, and their files."""
