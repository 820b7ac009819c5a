"""What a content pack does to its game. Each game has a module here that reads its finished games."""
