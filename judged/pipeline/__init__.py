"""Planning a run, then its attempts, verdicts and scoring."""
