"""What the games' pictures are drawn with. It knows no game, and only `raster` and `window` need the extra."""
