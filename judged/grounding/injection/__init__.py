"""The scan for planted instructions: vocabularies, the rules over them, and their matching."""
