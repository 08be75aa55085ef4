"""How input is cut into records and fields: delimited lines, workbooks, JSON and dicts."""
