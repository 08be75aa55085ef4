"""Formats that say for themselves which part is which, so that they need no choice of fields."""
