"""What plays any game: the kernel contract, the drivers, chance, layouts and options."""
