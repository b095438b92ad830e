"""The result files of other evaluation tools."""
