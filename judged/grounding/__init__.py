"""Allowed documents: sections, search and the scan for planted instructions."""
