"""The standard interfaces, each written once for every game."""
