"""Ill-formed spans: counted under every scheme, and kept, dropped or refused as --repair says."""

from collections.abc import Container
from functools import partial

import numpy as np

from spaneval.model.arrays import Bools, Ints, where
from spaneval.model.block import GOLD, Block
from spaneval.model.decode import Decoded, forms_of
from spaneval.model.errors import InputError, quoted
from spaneval.model.running_total import RunningTotal
from spaneval.model.schemes import FORM_COUNT, ILL_FORMED, NO_FORMS, Forms
from spaneval.model.settings import Settings
from spaneval.model.tags import TagTable

_SHOWN_TAGS = 20


class Repair:
    def __init__(self, table: TagTable, side: int, settings: Settings) -> None:
        self.forms = RunningTotal(NO_FORMS)
        self._table, self._scheme = table, settings.scheme[side]
        # Dropping gold's spans would raise recall.
        spared = side == GOLD and (settings.repair == "discard" or self._scheme == "auto")
        self._policy = "keep" if spared else settings.repair

    def dropped(self, decoded: Decoded, block: Block, layer: TagTable, kept: Ints | None) -> Bools | None:
        """Which of a block's spans to drop; None for none. `layer` is the table that decoded them."""
        shown = self.forms.value().examples if block.origin.is_file else ()
        self.forms.add(partial(_counted, self._table, decoded, block, layer, kept, shown), block.origin.is_file)
        if self._policy == "keep":
            return None
        faulty = ILL_FORMED[self._scheme].take(forms_of(decoded, block, layer, kept))
        if self._policy == "error" and faulty.any():
            span = int(faulty.argmax())
            raise InputError(
                f"{self._scheme.upper()} does not allow the span {_shown(self._table, decoded, span, block)}. "
                "To score it as it stands, use --repair keep; to drop such predictions, --repair discard",
                block.place(int(decoded.first[span])),
            )
        return faulty


def _counted(
    table: TagTable, decoded: Decoded, block: Block, layer: TagTable, kept: Ints | None, shown: Container[int]
) -> Forms:
    """With an example of each form that is not `shown` yet."""
    assert block.tags is not None
    forms = forms_of(decoded, block, layer, kept)
    counts = np.bincount(forms, minlength=FORM_COUNT)
    new = [] if block.lines is None else [form for form in where(counts).tolist() if form not in shown]
    firsts = sorted(int(np.argmax(forms == form)) for form in new)
    examples = {
        int(forms[span]): f"{block.place(int(decoded.first[span]))} has {_shown(table, decoded, span, block)}"
        for span in firsts
    }
    return Forms(counts, table.telling_letters(block.tags), examples)


def _shown(table: TagTable, decoded: Decoded, span: int, block: Block) -> str:
    assert block.tags is not None
    tags = block.tags[decoded.first[span] : decoded.stop[span]][:_SHOWN_TAGS]
    return quoted(" ".join(table.names[tag] for tag in tags.tolist()))
