"""From aligned stretches to a tally."""
