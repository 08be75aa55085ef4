"""Tells brat annotations: a folder, a .ann file, or lines that look like one's."""

import os
import re

from spaneval.core.block import Source
from spaneval.readers.request import Request


def read(request: Request, named: bool) -> list[Source] | None:
    file = request.file
    by_name = file.suffix == ".ann" or (not file.piped and os.path.isdir(file.path))  # noqa: PTH112 (it never raises)
    if not (named or by_name or (not file.is_workbook and re.match(r"T\d+\t\S+ \d+ \d+[\t;]", file.sample[0]))):
        return None
    from spaneval.readers.records.brat_files import brat_source

    return [brat_source(request)]
