"""What is on disk: run folders, the cache and tables."""
