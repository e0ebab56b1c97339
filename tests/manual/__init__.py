"""Checks the manual: its shell snippets, its links and the numbers of its tour."""
