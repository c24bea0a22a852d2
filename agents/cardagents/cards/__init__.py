"""What the features of several games have in common."""
