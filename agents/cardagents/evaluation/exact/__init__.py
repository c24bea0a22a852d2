"""Exact answers for small games, from their whole tree: exploitability and equilibria."""
