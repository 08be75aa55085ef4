"""Words from memory: lists of words or of a segmenter's tokens, or segmented text as one string."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from os.path import isfile
from typing import Any

from spaneval.model.block import IN_MEMORY, SIDES, Block, Form, Origin, Source
from spaneval.model.errors import InputError, quoted
from spaneval.model.settings import Settings
from spaneval.model.text import code_points
from spaneval.read.notations.words import (
    WHITESPACE,
    choose_separator,
    cut_words,
    split_words,
    with_visible_spaces,
    words_block,
)
from spaneval.read.objects import sequences
from spaneval.read.objects.numbering import Numbering
from spaneval.read.objects.sequences import as_sentences, sentence_offsets
from spaneval.read.objects.tagged_words import Library, as_it_stands, as_token_lists, tag_of

_JOINT = "\x00"  # between words, which may hold any whitespace
_SAMPLED, _SEARCHED = 20_000, 500  # characters or words
_SAMPLED_SENTENCES = 256
# A tab, two words in a row with a joint, or a first line of one word and a tag.
_MAYBE_TAGGED = re.compile(r"\t|[/_#|]\S*+ ++\S+[/_#|]|\A\s*[^\s/]+/[^\s/]++\s*$", re.MULTILINE)


def word_source(value: Any, side: int, settings: Settings) -> Source:
    origin = IN_MEMORY[side]
    if isinstance(value, str):
        if re.fullmatch(r"\S{1,300}\.\w+", value) and isfile(value):  # noqa: PTH113 (it never raises)
            raise InputError(
                f"{quoted(value)} is a file, and score_words takes the text; call score_files", origin.name
            )
        value = value if "\n" in value else value.replace("\r", "\n")
        if _MAYBE_TAGGED.search(value, 0, _SEARCHED) and (tagged := _tagged_text(value, side, settings)):
            return tagged
        lines = [line for line in with_visible_spaces(value[:_SAMPLED]).split("\n") if line.strip()]
        separator = choose_separator(settings.separator[side], lines)
        return Source(origin, "words", _from_text(value, separator, origin), [], Form(options=("separator",)))
    items, library = as_token_lists(value, origin.name)
    if library:
        return _token_source(items, as_it_stands(library, items), origin, settings.features)
    sentences, flat = as_sentences(items, origin.name, "word")
    if flat:
        _refuse_sentences(sentences[0], origin)
    return Source(origin, "words", _from_lists(sentences, origin), [])


def _tagged_text(text: str, side: int, settings: Settings) -> Source | None:
    """Tagged words or an analyser's output, read as a file of them is."""
    from spaneval.read.formats import analyses, tagged_words
    from spaneval.read.request import Request
    from spaneval.read.stream import InputFile

    file = InputFile(SIDES[side], "utf-8", ExitStack(), text.encode(errors="surrogatepass"))
    file.origin.is_file = False
    request = Request(SIDES[side], replace(settings, task="words"), (side,))
    for module in (analyses, tagged_words):
        if (found := next(module.candidates(file, request, False), None)) and found.task == "words":
            (source,) = found.open(None)
            options = tuple(name for name in source.form.options if name in ("separator", "features"))
            blocks = (records.block for records in source.batches if records.block)
            return Source(
                source.origin, source.notation.kind, blocks, source.names, source.form._replace(options=options)
            )
    return None


def _token_source(sentences: Sequence[Any], library: Library, origin: Origin, features: int) -> Source:
    numbering = Numbering()
    words: list[list[str]] = []
    tags: list[str] = []
    for number, sentence in enumerate(sentences, 1):
        try:
            tokens = [token for token in sentence if str.strip(library.word(token))]
            words.append(list(map(library.word, tokens)))
            tags += (tag_of(token, library, features) for token in tokens) if library.features else ()
        except (AttributeError, TypeError, ValueError):
            raise InputError(
                f"expected {library.description}, as at the start, not {quoted(sentence)}",
                f"{origin.name}, sentence {number}",
            ) from None
    numbers = numbering.numbers(tags)

    def with_tags(blocks: Iterator[Block]) -> Iterator[Block]:
        done = 0
        for block in blocks:
            block.tags = numbers[done : (done := done + block.size)]
            yield block

    blocks = _from_lists(words, origin)
    form = Form("", library.description, ("features",) * library.analyser, tagged=bool(library.features))
    return Source(origin, "words", with_tags(blocks) if form.tagged else blocks, numbering.names, form)


def _from_text(text: str, separator: str, origin: Origin) -> Iterator[Block]:
    start = 0
    while True:
        end = text.find("\n", start + 2 * sequences.BLOCK_SIZE) + 1 or len(text)
        yield words_block(origin, *split_words(text[start:end].removeprefix("\ufeff") + "\n", separator))
        if (start := end) == len(text):
            return


def _from_lists(sentences: Sequence[Sequence[Any]], origin: Origin) -> Iterator[Block]:
    sample = sentences[:: len(sentences) // _SAMPLED_SENTENCES + 1]
    # A power of two, so that both sides nearly always end their blocks with the same sentence.
    step = 1 << (len(sample) * sequences.BLOCK_SIZE // max(4 * sum(map(len, sample)), 1)).bit_length()
    for first in range(0, len(sentences) or 1, step):
        batch = sentences[first : first + step]
        starts = sentence_offsets(batch)
        try:
            joined = _JOINT.join([*map(_JOINT.join, filter(None, batch)), ""])
        except TypeError:
            raise _not_a_word(batch, first, origin) from None
        text, cuts, empty = cut_words(code_points(joined), _JOINT)
        if len(cuts) != starts[-1]:
            raise _not_a_word(batch, first, origin)
        yield Block(origin, len(text), (starts - empty.searchsorted(starts))[:-1], text)


def _not_a_word(batch: Sequence[Sequence[Any]], before: int, origin: Origin) -> InputError:
    return next(
        InputError(
            f"{quoted(word)} is not a word: words are strings, without the character U+0000",
            f"{origin.name}, sentence {number}, token {position}",
        )
        for number, sentence in enumerate(batch, before + 1)
        for position, word in enumerate(sentence, 1)
        if not isinstance(word, str) or _JOINT in word
    )


def _refuse_sentences(words: Sequence[Any], origin: Origin) -> None:
    """A flat list is one sentence's words, but the same list could be sentences that are already segmented."""
    strings = [word for word in words if isinstance(word, str)]
    long = [word for word in strings[:_SAMPLED] if len(word) > 2]
    mostly_long = len(long) > 1 and 2 * len(long) > len(strings[:_SAMPLED])
    mark = choose_separator("auto", long) if mostly_long else WHITESPACE
    marked = mark != WHITESPACE and 2 * sum(mark in word for word in long) > len(long)
    spaced = (word for word in strings if len(word.split()) > 1)
    if suspect := next(spaced, long[0] if marked else None):
        raise InputError(
            f"{quoted(suspect)} may be a whole sentence, and a flat list is one sentence's words. "
            'For segmented sentences pass "\\n".join(sentences); if it is one word, pass [words]',
            origin.name,
        )
