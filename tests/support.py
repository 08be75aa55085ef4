"""Small helpers that many tests use."""

import pytest

from spaneval import InputError


def counts(result):
    return result.tp, result.fp, result.fn


def codes(result):
    return {note.code for note in result.notes}


def refusal(function, *arguments, **options):
    """The message with which a call is refused, as the command line words it."""
    with pytest.raises(InputError) as caught:
        function(*arguments, **options)
    return caught.value.for_command_line()


def conll(sentences, delimiter=" "):
    """Sentences of rows, such as (token, tag), as a column file."""
    return "".join("".join(delimiter.join(row) + "\n" for row in sentence) + "\n" for sentence in sentences)
