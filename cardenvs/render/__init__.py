"""A table for people: in words, as a picture, and as a page that replays a game."""
