"""Finished summaries, shown as terminal text, HTML, Markdown and XML."""
