"""Runs any game: chance, events, the driver, and Positions, State, Batch and Game. It knows no game and no file."""
