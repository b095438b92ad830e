"""The metrics of deepeval and ragas as judges."""
