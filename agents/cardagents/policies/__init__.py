"""What an agent is, and those that choose at once: random, the heuristics and the networks."""
