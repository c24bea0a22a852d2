"""Tables as pictures and as a page that replays a game."""
