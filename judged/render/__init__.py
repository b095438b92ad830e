"""A toolkit that draws text, tables and pages. It knows no feature."""
