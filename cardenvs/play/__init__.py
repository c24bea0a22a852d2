"""What a program plays on: games, tables, batches and turns, and the registry of games."""
