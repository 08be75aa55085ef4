"""Sizes past which input is refused. Each is far above real use and keeps a run within 2 GiB."""

LINE_CHARACTERS = 16_000_000
TAG_BYTES = 256
LABELS = 50_000
TAGS = 5 * LABELS
