"""How strong an agent is: the arena, the league, their results, and sharing their deals out."""
