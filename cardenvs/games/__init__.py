"""One folder a game: its options, its rules, what a seat sees, and what people are shown."""
