"""The Tafel, the score sheet of an evening of Schafkopf, and reading one from a spreadsheet."""

from cardenvs.tafel.scores import Amount, Row, Standing, Tafel

__all__ = ["Amount", "Row", "Standing", "Tafel"]
