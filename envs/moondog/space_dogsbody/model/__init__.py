"""What the game is made of: its components, its position, its actions and its events."""
