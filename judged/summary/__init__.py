"""One run's figures and their view."""
