"""Tags with no text, one sentence's on each line, as in `B-PER O O`."""

import re
from collections import Counter
from collections.abc import Iterator

from spaneval.core.arrays import EMPTY, Ints, ranges
from spaneval.core.block import Block, Source
from spaneval.core.schemes import parse_tag
from spaneval.core.text import Text, as_string
from spaneval.readers.cells import NEWLINE, Cells, Grid, Names
from spaneval.readers.profiles import profiles_of, tag_profiles
from spaneval.readers.request import FILE_OPTIONS, Request
from spaneval.readers.segmented import WHITESPACE, file_blocks

_CAPITALS_OR_MARKS = r"[A-Z][A-Z0-9$_-]*|[^\w\s]+"
_WIDEST_TABLE = 4  # lines that all have so few tags are rows of columns


def read(request: Request, lines: list[list[str]], named: bool) -> list[Source] | None:
    """`lines` are the first that hold anything, split at whitespace."""
    widths = Counter(map(len, lines))
    width, times = widths.most_common(1)[0]
    as_columns = times >= 0.9 * len(lines) and width <= _WIDEST_TABLE
    if as_columns and len(lines) == 1 < width:  # one line is a row only if it starts with a token
        as_columns = all(column.at for column in tag_profiles(profiles_of(lines, None, request.settings)))
    if len(request.sides) > 1 or (as_columns and not named) or not _all_tags(request, lines, max(widths)):
        return None
    names = Names(request.file.origin)
    description = "tags with no text, a sentence a line"
    return [Source(request.file.origin, "tags", _blocks(request, names), names.names, description, FILE_OPTIONS)]


def is_span_tag(field: str, suffix: bool) -> bool:
    """A lone small letter does not count: it may be a word, or a part of speech."""
    return parse_tag(field, suffix) is not None and (len(field) > 1 or field.isupper())


def _all_tags(request: Request, lines: list[list[str]], widest: int) -> bool:
    """Nearly all: the decoder names a faulty one."""
    settings = request.settings
    unprefixed = settings.task == "labels" or settings.scheme[request.sides[0]] == "io"

    def is_tag(field: str) -> bool:
        bare = unprefixed and widest > _WIDEST_TABLE and bool(re.fullmatch(_CAPITALS_OR_MARKS, field))
        return bare or is_span_tag(field, settings.suffix) or field in settings.skip

    if 2 * sum(is_tag(line[0]) for line in lines) <= len(lines):
        return False
    uses = Counter(field for line in lines for field in line)
    return sum(times for field, times in uses.items() if is_tag(field)) >= 0.85 * uses.total()


def _blocks(request: Request, names: Names) -> Iterator[Block]:
    for block in file_blocks(request, WHITESPACE):
        assert block.text is not None
        block.tags, block.text = number_tags(names, block.text, block), None
        yield block


def number_tags(names: Names, tags: Text, block: Block) -> Ints:
    """The numbers of tags that are held as code points, one for each position of the block."""
    assert block.lines is not None
    if not len(tags):
        return EMPTY
    codes = tags.units.take(ranges(tags.starts, tags.ends + 1), mode="clip")
    codes[(tags.ends - tags.starts + 1).cumsum() - 1] = NEWLINE
    grid = Grid(as_string(codes).encode(), tabs=True)
    return names.number(grid.data, Cells(grid.line_bounds[:-1] + 1, grid.line_bounds[1:]), block.lines)
