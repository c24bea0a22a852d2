"""Measurements of speed and of playing style. Run them from the repository root."""
