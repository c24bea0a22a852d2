"""Saved games: their JSON, and the cards that a typed one leaves open."""
