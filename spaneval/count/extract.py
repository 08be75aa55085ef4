"""One side's spans in an aligned stretch, on the shared axis and with the shared labels."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from spaneval.align.axis import Placement
from spaneval.align.feed import Feed
from spaneval.core.arrays import Array, Bools, Floats, Ints, ranges, where
from spaneval.core.block import GOLD, Block
from spaneval.core.decode import Decoded, decode
from spaneval.core.errors import InputError, quoted
from spaneval.core.labels import Labels
from spaneval.core.schemes import FORM_COUNT, ILL_FORMED, OUTSIDE, Forms
from spaneval.core.settings import Settings
from spaneval.core.spans import Spans
from spaneval.core.tags import TagTable
from spaneval.count.tokens import unskipped


def first_tags(feed: Feed) -> set[str]:
    """The tags that a side starts with, in capitals."""
    tags = feed.block.tags
    return set() if tags is None else {feed.source.names[tag].upper() for tag in where(np.bincount(tags)).tolist()}


def marks_words(feed: Feed) -> bool:
    """Whether tags segment the text, as B M E S do. If they mark entities among O, the tokens are the words."""
    tags = first_tags(feed)
    return OUTSIDE not in tags or not tags.isdisjoint("BMES") or feed.block.text is None


class Extractor:
    def __init__(
        self, feed: Feed, side: int, task: str, labels: Labels, settings: Settings, table: TagTable | None = None
    ) -> None:
        source = feed.source
        self.side = side
        self.decodes = source.kind == "tags" and task != "labels" and (task != "words" or marks_words(feed))
        self.table = table or TagTable(source.names, side, labels, settings, prefixed=self.decodes)
        self.forms = Forms(np.zeros(FORM_COUNT, np.intp)) if self.decodes else None
        self.spellings: dict[str, int] = {}  # in files: how many predicted spans had each spelling
        self._lowest_positive, self._highest_negative = np.inf, -np.inf
        self._task = task
        self._labels = labels
        self._settings = settings
        self._named = self.decodes or source.kind == "spans" or task == "labels"
        if self.decodes:
            feed.table = self.table

    def update(self) -> None:
        if self._named:
            self.table.update()

    def alone(self, feed: Feed) -> Iterator[tuple[Block, Spans]]:
        """Each block and its spans, where there is no other side."""
        for block in feed.alone():
            self.update()
            yield block, self.spans(Placement(block), unskipped(block, self.table))

    def spans(self, placement: Placement, kept: Ints | None) -> Spans:
        """The spans of the `kept` positions, on the axis."""
        block = placement.block
        if self.decodes:
            spans = self._from_tags(placement, kept)
        elif block.spans is not None:
            spans = replace(block.spans)
            self.table.check(spans.label, block, spans.start)
        else:
            spans = self._from_tokens(placement, kept)
        if self._named:
            spans = self._labelled(spans)
        if self.side != GOLD and self._settings.threshold is not None:
            confident = _confident(spans, self._settings.threshold, block)
            if self._task == "labels":
                spans.label = self._decided(spans, confident, block)
            else:
                spans = spans[confident]
        if placement.offsets is None:
            spans.first, spans.stop = spans.start, spans.end
            return spans
        spans = _placed(spans, placement)
        blank = spans.start == spans.end
        if blank.any():
            spans.flat = False
            return spans[~blank] if self._task == "words" else spans
        return spans

    def _from_tags(self, placement: Placement, kept: Ints | None) -> Spans:
        block = placement.block
        decoded = decode(block, self.table, kept)
        self._count_forms(decoded, block)
        first, stop, name, form = decoded
        score = None if block.scores is None else _mean_scores(block.scores, first, stop, kept)
        spans = Spans(first, _past_pieces(stop, placement.pieces), name, score, flat=True)
        scheme, repair = self._settings.scheme[self.side], self._settings.repair
        if repair == "keep" or (self.side == GOLD and (repair == "discard" or scheme == "auto")):
            return spans
        faulty = ILL_FORMED[scheme].take(form)
        if repair == "error" and faulty.any():
            span = int(faulty.argmax())
            raise InputError(
                f"{scheme.upper()} does not allow the span {self._shown(decoded, span, block)}. "
                "To score it as it stands, use --repair keep; to drop such predictions, --repair discard",
                block.place(int(first[span])),
            )
        return spans[~faulty]

    def _count_forms(self, decoded: Decoded, block: Block) -> None:
        assert self.forms is not None
        counts = np.bincount(decoded.form, minlength=FORM_COUNT)
        if block.lines is not None:
            new = where((counts > 0) & (self.forms.counts == 0))
            for span in sorted(int(np.argmax(decoded.form == form)) for form in new):
                example = f"{block.place(int(decoded.first[span]))} has {self._shown(decoded, span, block)}"
                self.forms.examples[int(decoded.form[span])] = example
        self.forms.counts += counts
        if self.table.telling and block.tags is not None:
            self.forms.letters |= self.table.letters(block.tags)

    def _shown(self, decoded: Decoded, span: int, block: Block) -> str:
        assert block.tags is not None
        tags = block.tags[decoded.first[span] : decoded.stop[span]][:20]
        return quoted(" ".join(self.table.names[tag] for tag in tags.tolist()))

    def _from_tokens(self, placement: Placement, kept: Ints | None) -> Spans:
        """Each token is a word, or an item with a class."""
        block = placement.block
        bounds = _counting(block.size.bit_length())[: block.size + 1]
        first, stop = (bounds[:-1], bounds[1:]) if kept is None else (kept, kept + 1)
        stop = _past_pieces(stop, placement.pieces)
        if not self._named:
            return Spans(first, stop, np.full(len(first), self.table.number(""), np.int8), flat=True)
        assert block.tags is not None
        names = block.tags if kept is None else block.tags[kept]
        self.table.check(names, block, kept)
        return Spans(first, stop, names, None if block.scores is None else block.scores[first], flat=True)

    def _decided(self, items: Spans, confident: Bools, block: Block) -> Ints:
        """The classes that a threshold gives. Scores that would not give the predictions are of something else."""
        assert items.score is not None
        name = str(self._settings.positive)
        positive = self.table.number(name)
        predicted = items.label == positive
        self._lowest_positive = items.score.min(where=predicted, initial=self._lowest_positive)
        self._highest_negative = items.score.max(where=~predicted, initial=self._highest_negative)
        if self._highest_negative >= self._lowest_positive:
            raise InputError(
                f"no threshold on these scores gives the predictions: an item predicted {quoted(name)} scores "
                f"{self._lowest_positive:g}, and one that is not scores {self._highest_negative:g}. Give each "
                f"item's score for {quoted(name)}, not for the class that was predicted",
                block.origin.name,
            )
        return np.where(confident, positive, self.table.number(f"not {name}"))

    def _labelled(self, spans: Spans) -> Spans:
        if self.side != GOLD and self._labels.fold_case:
            uses = np.bincount(spans.label)
            for name in where(uses).tolist():
                spelling = self.table.spellings[name]
                self.spellings[spelling] = self.spellings.get(spelling, 0) + int(uses[name])
        spans.label = self.table.label.take(spans.label)
        return spans if self.decodes or not self.table.outside else spans[spans.label >= 0]


@lru_cache(maxsize=2)
def _counting(bits: int) -> Ints:
    """0, 1, 2 and so on, shared by the stretches that a result keeps."""
    numbers = np.arange(1 << bits)
    numbers.flags.writeable = False
    return numbers


def _past_pieces(stop: Ints, pieces: Ints) -> Ints:
    """Move ends past the word pieces that follow them."""
    if not len(pieces):
        return stop
    words_before = pieces - np.arange(len(pieces))
    earlier = pieces.searchsorted(stop)
    return stop + words_before.searchsorted(stop - earlier, "right") - earlier


def _mean_scores(scores: Floats, first: Ints, stop: Ints, kept: Ints | None) -> Floats:
    """A span's confidence is the mean of its tags'."""
    if kept is not None:
        scores, first, stop = scores[kept], kept.searchsorted(first), kept.searchsorted(stop)
    lengths = stop - first
    leading = scores[first]  # summing differences from one score keeps equal scores exact
    spread = scores[ranges(first, stop)] - np.repeat(leading, lengths)
    means: Floats = leading + np.bincount(np.repeat(np.arange(len(first)), lengths), spread, len(first)) / lengths
    return means


def _confident(spans: Spans, threshold: float, block: Block) -> Bools:
    scores = np.full(len(spans), np.nan) if spans.score is None else spans.score
    if (unscored := np.isnan(scores)).any():
        place = block.place(int(spans.start[unscored.argmax()]))
        raise InputError("this prediction has no confidence score, which --threshold needs", place)
    return scores >= threshold


def _placed(spans: Spans, placement: Placement) -> Spans:
    block, offsets = placement.block, placement.offsets
    each_token = block.spans is None and len(spans) == block.size
    if each_token and offsets is not None and placement.warp is None:
        start, end = offsets[:-1], offsets[1:]  # no copies, as words are many
    else:
        start, end = placement.extents(spans.start, spans.end)
    shape: Array | None = None
    if spans.shape is not None:
        shape = spans.shape.copy()
        for span in where(shape.astype(bool)).tolist():
            if isinstance(shape[span], tuple):
                hole_starts, hole_ends = np.array(shape[span]).T + spans.start[span]
                # A hole runs from where one fragment ends to where the next starts.
                starts, ends = placement.ends(hole_starts), placement.starts(hole_ends)
                holes = zip((starts - start[span]).tolist(), (ends - start[span]).tolist(), strict=True)
                shape[span] = tuple(hole for hole in holes if hole[0] < hole[1]) or None
    return replace(spans, start=start, end=end, shape=shape, first=spans.start, stop=spans.end)
