"""The Tafel, the score sheet of an evening of Schafkopf, and reading one from a spreadsheet."""
