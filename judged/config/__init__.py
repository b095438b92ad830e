"""Settings as users write them: YAML, validation and secrets."""
