"""What is on disk: run folders and the cache."""
