"""Recorded games: their files, and the ways to watch them."""
