"""Writes the three report files of a run or a comparison."""
