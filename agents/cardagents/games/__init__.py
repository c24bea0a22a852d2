"""A folder for each game, with its `Kit`: all that the agents know about that game."""
