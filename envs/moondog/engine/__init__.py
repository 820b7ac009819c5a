"""The game-independent core: records, compiling, chance, packs, and the objects users hold."""
