"""What an agent is, what it declares that it needs, and how one is made from a name."""
