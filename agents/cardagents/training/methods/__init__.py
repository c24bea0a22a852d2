"""One file for each way to learn. `cardagents.training.run.Method` says what one must have."""
