"""Plumbing that knows no game: array types, checks of input, files, memory and threads."""
