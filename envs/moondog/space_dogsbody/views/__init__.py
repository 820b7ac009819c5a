"""What a player is shown: the observation, data, text and picture of a position."""
