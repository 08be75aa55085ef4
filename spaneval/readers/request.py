"""What a format's module is asked to read."""

from dataclasses import dataclass

from spaneval.core.errors import InputError
from spaneval.core.settings import Settings, flag
from spaneval.readers.stream import InputFile

FILE_OPTIONS = ("format", "encoding")


@dataclass(frozen=True, eq=False)
class Request:
    file: InputFile
    settings: Settings
    sides: tuple[int, ...]  # which sides the file holds: gold, the prediction, or both
    scores: bool = False  # whether anything will use confidence scores

    def option(self, name: str) -> str:
        """The value for this file of an option that takes one a side."""
        values: set[str] = {getattr(self.settings, name)[side] for side in self.sides}
        if len(values) > 1:
            raise InputError(f"one file has one {flag(name)}, not two")
        return values.pop()
