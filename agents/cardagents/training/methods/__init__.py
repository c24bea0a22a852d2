"""The ways to learn. `ppo` is one in a single file, and `phased` adds other phases around it."""
