"""What the rules of several games share: counts of cards, seats, places, and writing them down."""
