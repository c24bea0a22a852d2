"""Agents playing batches on: line-ups, opponents, the collector, and games kept as datasets."""
