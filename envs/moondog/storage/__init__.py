"""What Moondog keeps on disk: the header that every file has, safe writing, and content packs."""
