"""What a reader of the numbers must know about them, in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from spaneval.model.block import GOLD, PRED, SIDES
from spaneval.model.errors import counted, listed, quoted
from spaneval.model.remarks import ANSWERS, CHANGED_HITS, STRINGS, Remark
from spaneval.model.settings import flag
from spaneval.scoring.tally import Tally

# By code: what is counted, and what happened to it.
_REMARKS = {
    "unparsed": ("answer", "that could not be read whole; each predicts nothing."),
    "misplaced": ("span", "with offsets that do not fit their strings; the strings were looked up."),
    "duplicates": ("span", "listed more than once on one side; each counts once."),
    "cut-words": ("span", "with a start or an end inside a word; check the offsets."),
    "not-found": ("predicted string", "not in the text; each is a false positive."),
    "rejected": ("record", "that annotators rejected, skipped or cancelled: left out on both sides."),
    "unannotated": ("record", "that gold's tool marks as not annotated: left out on both sides."),
    "missing": ("sentence", "with nothing opposite; the spans there count as missed or spurious."),
}
# The remarks that are told as a share of another.
_OUT_OF = {"unparsed": ANSWERS, "not-found": STRINGS}


@dataclass(frozen=True, slots=True)
class Note:
    code: str
    count: float
    message: str


def notes_of(tally: Tally, schemes: tuple[str | None, str | None]) -> Iterator[Note]:
    yield from _ill_formed(tally, schemes)
    if differences := tally.remarks.get("text-differs"):
        hits = tally.remarks.get(CHANGED_HITS, Remark()).times
        effect = (
            "A word whose characters differ is wrong."
            if tally.task == "words"
            else f"Of the true positives, {hits:,} {'differs' if hits == 1 else 'differ'} in text."
        )
        message = f"The texts differ in {counted(differences.times, 'place')} and were aligned. {effect}"
        yield Note("text-differs", differences.times, message + _examples(differences))
    for code, (noun, fate) in _REMARKS.items():
        if remark := tally.remarks.get(code):
            whole = tally.remarks.get(_OUT_OF.get(code, ""))
            share = f" ({remark.times / whole.times:.1%} of {whole.times:,})" if whole else ""
            yield Note(code, remark.times, f"{counted(remark.times, noun)}{share} {fate}{_examples(remark)}")
    yield from _label_case(tally)
    yield from _not_in_gold(tally)
    yield from _parts_of_speech(tally)
    yield from unknown_labels(tally)


def _examples(remark: Remark) -> str:
    return "".join(f"\n{example}" for example in remark.examples)


def _ill_formed(tally: Tally, schemes: tuple[str | None, str | None]) -> Iterator[Note]:
    total, parts, examples = 0, [], ""
    for side, (forms, scheme) in enumerate(zip(tally.forms, schemes, strict=True)):
        if forms and scheme and (faults := forms.faults(scheme)):
            total += faults
            fate = "discarded" if side != GOLD and tally.settings.repair == "discard" else "scored as decoded"
            parts.append(f"{counted(faults, 'span')} in the {SIDES[side]} broke {scheme.upper()}: {fate}.")
            if side != GOLD and tally.settings.repair == "keep":
                parts.append(f"To drop them, add --scheme {scheme} --repair discard.")
            if example := forms.first_fault(scheme):
                examples += f"\n{example}"
    if total:
        yield Note("ill-formed", total, " ".join(parts) + examples)


def _label_case(tally: Tally) -> Iterator[Note]:
    in_gold = {name.casefold(): name for name, counts in tally.labels.items() if counts.gold}
    respelled = {
        spelling: spans
        for spelling, spans in sorted((tally.spellings or {}).items())
        if in_gold.get(spelling.casefold(), spelling) != spelling
    }
    if respelled:
        pairs = listed(f"{quoted(spelling)} as {quoted(in_gold[spelling.casefold()])}" for spelling in respelled)
        message = f"Predicted labels were read as gold spells them: {pairs}. To tell them apart, add --exact-labels."
        yield Note("label-case", sum(respelled.values()), message)


def _not_in_gold(tally: Tally) -> Iterator[Note]:
    if tally.task not in ("spans", "labels") or tally.settings.unlabeled:
        return
    strange = {name: counts.pred for name, counts in sorted(tally.labels.items()) if not counts.gold}
    if strange:
        message = (
            f"Gold never uses {listed(map(quoted, strange))}, so every such prediction is a false positive. "
            "To leave a label out, add --ignore LABEL; to rename it, --map FROM=TO."
        )
        yield Note("label-not-in-gold", sum(strange.values()), message)


def _parts_of_speech(tally: Tally) -> Iterator[Note]:
    if not tally.by_tag:
        return
    words, tagged = tally.others["words"], tally.others["tagged"]
    if tally.settings.headline == "words" and not words.fp + words.fn and tagged.fn:
        message = (
            f"Every word is right, but the part of speech is wrong for {counted(tagged.fn, 'word')}. "
            "To score the words with their tags, add `--headline tagged`."
        )
        yield Note("tags-differ", tagged.fn, message)
    in_gold, in_pred = (
        Counter({tag: counts[side] for tag, counts in tally.by_tag.items() if counts[side] and not counts[1 - side]})
        for side in (GOLD, PRED)
    )
    if in_gold and 2 * in_pred.total() > tagged.pred:
        gold_tags, pred_tags = (listed(quoted(tag) for tag, _ in own.most_common(3)) for own in (in_gold, in_pred))
        message = (
            f"The tag sets barely meet: {in_pred.total() / tagged.pred:.0%} of the predicted words have a tag that "
            f"gold never uses, such as {pred_tags}, where gold has {gold_tags}. To rename a tag, add --map FROM=TO."
        )
        yield Note("tag-sets-differ", in_pred.total(), message)


def unknown_labels(tally: Tally, lead: str = "Neither side has") -> Iterator[Note]:
    settings = tally.settings
    met = set(map(tally.key, tally.met))
    positive = () if settings.positive is None else (settings.positive,)
    unknown = [
        f"{flag(option)} {quoted(name)}"
        for option, names in (("only", settings.only), ("ignore", settings.ignore), ("positive", positive))
        for name in names
        if tally.key(name) not in met
    ] + [f"--map {quoted(name)}" for name, _ in settings.label_map if name not in tally.met]
    if unknown:
        message = f"{lead} the label in {listed(unknown)}. Check its spelling."
        yield Note("unknown-label", len(unknown), message)
