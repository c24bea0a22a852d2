"""Episodes as they are played and kept: one table's history, and a batch's journal."""
