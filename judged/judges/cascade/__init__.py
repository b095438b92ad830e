"""The local judge for what it is sure of, and a language model for the rest."""
