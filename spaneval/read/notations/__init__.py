"""How a field states its spans: as tags, offsets, strings, markup or words."""
