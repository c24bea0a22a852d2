"""Agents playing a batch on: line-ups, a learner's opponents, and the collector of its data."""
