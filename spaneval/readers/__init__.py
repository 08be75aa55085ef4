"""Input to sources. `files` chooses among the formats; `tag_lists` and `word_lists` take Python's objects."""
