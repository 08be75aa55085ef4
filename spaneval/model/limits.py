"""Sizes past which input is refused. Each is far above real use and keeps a run within 2 GiB."""

LINE_CHARACTERS = 16_000_000
COLUMNS = 20_000
TAG_BYTES = 256
LABELS = 50_000
TAGS = 5 * LABELS
WORKBOOK_BYTES = 300_000_000  # unzipped
WORKBOOK_CELLS = 10_000_000
