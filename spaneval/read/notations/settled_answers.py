"""A field of answers as spans. A prediction's are settled once they are paired, since only gold may have the text.

An answer that cannot be read, is cut short or is about another text predicts nothing, and is counted. In gold, such
an answer is refused.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from spaneval.model.arrays import EMPTY, Bools, objects
from spaneval.model.block import GOLD
from spaneval.model.errors import Fault, InputError, quoted, shown
from spaneval.model.folding import are_versions, folded
from spaneval.model.remarks import ANSWERS, Remarks
from spaneval.model.spans import Spans
from spaneval.model.text import squeezed
from spaneval.read.notations.answer_readings import choose_readings, with_tags_decoded
from spaneval.read.notations.answers import Answer, body_of, has_literal, read_answer
from spaneval.read.notations.markup import STYLES, closed_names, commonest_style, parsed, style_of
from spaneval.read.notations.repeated_text import Settled, of_text, only_repeats, parts_with_markup
from spaneval.read.notations.span_keys import Given
from spaneval.read.objects.numbering import Numbering, flattened
from spaneval.read.objects.sequences import sentence_offsets
from spaneval.read.records import UNPLACED, Records, StatedSpans

# Among the keys of records, which no field can have.
_ANSWER, _OWN_TEXT, _ID = "\0answer", "\0text", "\0id"


class AnswerReader:
    def __init__(self, sample: list[Any], key: Any, given: Given, inclusive: bool, side: int) -> None:
        self.key, self.numbering = key, Numbering()
        self.has_own_texts = False
        self.only_strings = False  # gold lists strings, and neither side has a text
        self._given, self._inclusive = given, inclusive
        answers = [read_answer(value, None, set(), given) for value in sample]
        bodies = [_body(answer) for answer in answers if answer.needs_text and isinstance(answer.raw, str)]
        listings = [answer.spans for answer in answers if answer.spans]
        if side == GOLD:
            self.style = style_of(bodies, least_share=0 if len(bodies) == len(answers) else 0.2)
        else:  # no stray answer may decide how the others are read
            self.style = commonest_style(bodies, len(listings))
        self._names = closed_names(bodies, self.style) if self.style else set()
        by_offset = sum(spans[0][4] is None for spans in listings)
        self._mostly_offsets = 2 * by_offset > sum(answer.spans != [] for answer in answers)

    def unsettled(self, records: Records, values: list[Any], unpaired_ids: list[Any] | None) -> Records:
        """`records` have their own texts, if they have any. Their spans are left empty."""
        self.has_own_texts |= any(records.texts or ())
        if unpaired_ids is not None:
            records.keys[_ID] = objects(unpaired_ids)
        answers = [read_answer(value, self.style, self._names, self._given) for value in values]
        own = records.texts or [None] * len(values)
        records.keys |= {_ANSWER: objects(answers), _OWN_TEXT: objects(own)}
        if self.style:  # they show which record is which
            records.texts = [answer.text if text is None else text for answer, text in zip(answers, own, strict=True)]
        records.stated = StatedSpans(np.zeros(len(values) + 1, np.intp), Spans(EMPTY, EMPTY, EMPTY))
        return records

    def as_gold(self, records: Records, values: list[Any], keeps_texts: bool) -> Records:
        """Raises a Fault at an answer that cannot be read. With `keeps_texts`, no answer's text replaces a record's."""
        own = records.texts or [None] * len(values)
        answers = [read_answer(value, self.style, self._names, self._given) for value in values]
        choose_readings(answers, own)
        found = with_tags_decoded(answers, own, [True] * len(own))
        for at, (answer, text) in enumerate(zip(answers, own, strict=True)):
            if answer.tags is None and answer.spans is not None:
                found[at] = answer.text, answer.spans
            elif answer.tags is None and answer.text is not None and self._is_unmarked(answer.text, text):
                found[at] = answer.text, []
            elif at not in found:
                raise Fault(at, self._problem(answer))
            if keeps_texts and text is not None and found[at][0] not in (None, text):
                if not (moved := _moved_to(text, found[at] if answer.tags else self._written(answer, text))):
                    raise Fault(at, f"{quoted(self.key)} holds {_shown(answer)}, which is not this record's text")
                found[at] = moved
        return self._with_spans(records, [found[at] for at in range(len(answers))], own)

    def _is_unmarked(self, written: str, text: str | None) -> bool:
        """Whether gold's answer is its text with no spans. `text` may be a whole prompt."""
        if self.style and (text is None or folded(written) in folded(text) or are_versions(written, text)):
            return True
        return only_repeats(written, text or "")

    def settled(
        self, records: Records, opposite: Records | None, remarks: Remarks, ordered: bool
    ) -> tuple[Records, Bools]:
        """The records with their spans, and which are unparsed. `ordered` says that only their order paired them."""
        answers, own = records.keys[_ANSWER].tolist(), records.keys[_OWN_TEXT].tolist()
        texts, spaced = own, [text is not None for text in own]
        if opposite is not None and None in own:
            texts = [
                other if text is None else text for text, other in zip(own, opposite.texts_or_tokens(), strict=True)
            ]
            spaced = [has or other is not None for has, other in zip(spaced, opposite.texts or own, strict=True)]
        if ordered and _ID in records.keys and not self.style and not self.has_own_texts:
            _refuse_shuffled_ids(records)
        choose_readings(answers, texts)
        found = with_tags_decoded(answers, texts, spaced)
        settled: list[Settled | None] = []
        for at, answer in enumerate(answers):
            if answer is None or not answer.needs_text:  # None stands in for a missing record
                settled.append((None, answer.spans if answer else []))
            elif answer.tags is not None:
                settled.append(found.get(at))
            else:
                settled.append(self._against_text(answer, texts[at], spaced[at], records.place(at), remarks))
        if self.only_strings and opposite is not None:
            settled = list(map(_as_strings, settled, _strings_of(opposite)))
        failed = [at for at, one in enumerate(settled) if one is None]
        if ordered:
            _refuse_other_order(records, [at for at in failed if answers[at].text], texts)
        remarks.add(ANSWERS, len(answers) - answers.count(None))
        remarks.add("unparsed", len(failed), (f"{records.place(at)} has {_shown(answers[at])}" for at in failed))
        unparsed = np.zeros(len(answers), bool)
        unparsed[failed] = True
        if opposite is None:  # nothing else could stand for such a record's text
            own = [answer.text if text is None and answer else text for answer, text in zip(answers, own, strict=True)]
        return self._with_spans(records, [one or (None, []) for one in settled], own), unparsed

    def refuse_if_none_was_read(self, remarks: Remarks, place: str) -> None:
        unparsed = remarks.get("unparsed")
        if unparsed and unparsed.times == remarks[ANSWERS].times:
            raise InputError(
                f"no answer under {quoted(self.key)} can be read as JSON, as a Python literal, or as the text with "
                f"inline tags: {unparsed.examples[0]}. If the answers are under another key, name it with --column",
                place,
            )

    def _problem(self, answer: Answer) -> str:
        try:
            parsed(answer.raw, self.style or STYLES[0], self._names)
        except (ValueError, TypeError) as error:
            if isinstance(error, ValueError):
                return str(error)
        return (
            f"{quoted(self.key)} holds {_shown(answer)}, which is neither spans in JSON nor a text with inline tags. "
            "Mend it; if the spans are under another key, name it with --column"
        )

    def _with_spans(self, records: Records, settled: list[Settled], own: Sequence[str | None]) -> Records:
        texts = [text if written is None else written for (written, _), text in zip(settled, own, strict=True)]
        lists = [spans for _, spans in settled]
        starts, ends, labels, scores, strings = list(zip(*flattened(lists), strict=True)) or [()] * 5
        spans = Spans(np.array(starts, np.intp), np.array(ends, np.intp), self.numbering.numbers(labels))
        if self._inclusive:
            spans.end += np.repeat([written is None for written, _ in settled], list(map(len, lists))) & (
                spans.end != UNPLACED
            )
        spans.score = None if scores.count(None) == len(scores) else np.array(scores, float)
        stated = StatedSpans(
            sentence_offsets(lists), spans, None if strings.count(None) == len(strings) else objects(strings)
        )
        return replace(records, texts=None if texts.count(None) == len(texts) else texts, stated=stated)

    def _against_text(
        self, answer: Answer, text: str | None, spaced: bool, place: str, remarks: Remarks
    ) -> Settled | None:
        """An answer may have both markup and a literal. The markup counts if it is of the record's text."""
        if answer.text is None and answer.spans is not None:
            may_quote = text is not None and isinstance(answer.raw, str) and has_literal(text)
            return (self._written(answer, text) if may_quote else None) or self._placed(
                answer, text, spaced, place, remarks
            )
        written = self._written(answer, text)
        if answer.spans and (written is None or text is None) and not has_literal(text or ""):
            listed = read_answer(answer.raw, None, set(), self._given)  # the tags may only frame it
            if listed.spans is not None:
                return self._placed(listed, text, spaced, place, remarks)
        return written

    def _placed(self, answer: Answer, text: str | None, spaced: bool, place: str, remarks: Remarks) -> Settled | None:
        """Spans whose offsets do not fit their strings become those strings."""
        # Where most answers have only offsets, the text is what is lacking, and that is refused later.
        needs_strings = (self.only_strings or (text is not None and not spaced)) and not self._mostly_offsets
        spans = []
        for span in answer.spans or ():
            start, end, label, score, string = span
            stop = end + self._inclusive
            if (
                start != UNPLACED
                and string is None
                and (needs_strings or start == stop or (spaced and stop > len(text or "")))
            ):
                return None
            if start != UNPLACED and string is not None and text is not None:
                fits = spaced and start < stop <= len(text) and squeezed(text[start:stop]) == squeezed(string)
                if spaced and not fits:
                    remarks.add(
                        "misplaced", 1, [f"{place} has {quoted(string)} where the text is {quoted(text[start:stop])}"]
                    )
                span = span if fits else (UNPLACED, UNPLACED, label, score, string)
            elif start == stop != UNPLACED:
                span = UNPLACED, UNPLACED, label, score, string
            spans.append(span)
        return None, spans

    def _written(self, answer: Answer, text: str | None) -> Settled | None:
        """Of an answer that gives the text again. Marks that the text has itself are no markup."""
        if text is None or (answer.text is not None and squeezed(answer.text) == squeezed(text)):
            readable = answer.text is not None and (text is not None or self.style is not None)
            return (answer.text, answer.spans or []) if readable else None
        body = _body(answer)
        if only_repeats(body, text) and (body or not text.strip()):
            return None, []
        for style in dict.fromkeys(filter(None, (self.style, *STYLES))):
            with suppress(ValueError):
                for part in parts_with_markup(body, style):
                    written, spans = parsed(part, style, self._names if style is self.style else set(), squeezed(text))
                    if spans and (found := of_text(written, [(*span, None, None) for span in spans], text, style)):
                        return found
        return None


def _strings_of(records: Records) -> Iterator[list[str | None]]:
    assert records.stated is not None
    strings = [] if records.stated.surfaces is None else records.stated.surfaces.tolist()
    return (strings[first:stop] for first, stop in pairwise(records.stated.bounds.tolist()))


def _as_strings(settled: Settled | None, gold_strings: list[str | None]) -> Settled | None:
    """With no text to go by, an answer with no marks is the text again if it has all of gold's strings."""
    if settled is None or (written := settled[0]) is None:
        return settled
    if not settled[1] and not all(folded(string or "") in folded(written) for string in gold_strings):
        return None
    return None, [(UNPLACED, UNPLACED, label, None, written[a:b]) for a, b, label, _, _ in settled[1]]


def _moved_to(text: str, settled: Settled | None) -> Settled | None:
    """The spans in the record's own text. In a reworded one, only strings with one place are sure of it."""
    if settled is None or (written := settled[0]) is None:
        return settled
    if squeezed(written) != squeezed(text):
        sure = all(text.count(written[span[0] : span[1]]) == 1 for span in settled[1])
        return _as_strings(settled, []) if sure else None
    ours, theirs = ([at for at, one in enumerate(own) if not one.isspace()] for own in (text, written))
    places = ((bisect_left(theirs, a), bisect_left(theirs, b), label) for a, b, label, _, _ in settled[1])
    return text, [(ours[first], ours[stop - 1] + 1, label, None, None) for first, stop, label in places if first < stop]


def _body(answer: Answer) -> str:
    try:
        return body_of(answer.raw) if isinstance(answer.raw, str) else ""
    except ValueError:
        return ""


def _shown(answer: Answer) -> str:
    return (
        "no answer" if answer.raw is None else quoted(answer.raw) if isinstance(answer.raw, str) else shown(answer.raw)
    )


def _refuse_shuffled_ids(records: Records) -> None:
    """Ids that differ only in their numbers show their order, and a batch's output comes in any."""
    ids = [str(own) for own in records.keys[_ID].tolist() if own is not None]
    if len(set(ids)) < len(records) or len({re.sub(r"\d+", "0", own) for own in ids}) > 1:
        return
    numbers = [[(len(digits), digits) for digits in re.findall(r"[1-9]\d*|0(?!\d)", own)] for own in ids]
    for at in (at for at in range(1, len(ids)) if numbers[at] < numbers[at - 1]):
        raise InputError(
            f"the id {quoted(ids[at])} comes after {quoted(ids[at - 1])}, and gold has no ids to pair these answers "
            "by. Sort them into gold's order, or give gold their ids; if they are in its order, add `--id order`",
            records.place(at),
        )


def _refuse_other_order(records: Records, strangers: list[int], texts: Sequence[str | None]) -> None:
    """`strangers` are the answers that give a text, but not their own record's."""
    known = {squeezed(text) for text in texts if text} if len(strangers) > 1 else set()
    elsewhere = [at for at in strangers if squeezed(records.keys[_ANSWER][at].text) in known]
    if len(elsewhere) > 1:
        raise InputError(
            "this answer, and others, give the text of another record, so they are in another order. To pair them by "
            "their text, add `--id text`; if they are just wrong, add `--id order`",
            records.place(elsewhere[0]),
        )
