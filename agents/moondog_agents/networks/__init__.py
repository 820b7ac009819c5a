"""Trained networks: their files, running them on NumPy alone, and the specs that name them."""
