"""The answer within a chat transcript, or within a response or a line of batch output of OpenAI's or Anthropic's."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from spaneval.read.containers.by_column import Record
from spaneval.read.names import Role, meaning_of
from spaneval.read.records import NoAnswer

_CUT_SHORT = ("length", "max_tokens", "model_context_window_exceeded", "content_filter", "refusal", "incomplete")
_MODEL_ROLES = ("assistant", "gpt", "model")
_PART_KEYS = ("tool_calls", "function", "content", "text", "value")
_RESPONSES = ("chat.completion", "text_completion", "response")


def is_batch_line(line: Record) -> bool:
    openai = isinstance(line.get("response"), dict) and "status_code" in line["response"]
    failed = "error" in line and line.get("response", "") is None and "id" in line
    return openai or failed or line["result"]["type"] in ("succeeded", "errored", "canceled", "expired")


def batch_line(line: Record) -> Iterator[Record]:
    if "result" in line:
        answer = _answer(line["result"]["message"]) if line["result"]["type"] == "succeeded" else None
        cause = line["result"]["type"]
    else:
        response = line.get("response") or {}
        answer = _answer(response["body"]) if response.get("status_code") == 200 else None
        cause = (line.get("error") or {}).get("code") or f"status {response.get('status_code')}"
    yield {"custom_id": line["custom_id"], "response": NoAnswer(f"(failed: {cause})") if answer is None else answer}


def is_response(response: Record) -> bool:
    if "choices" in response:
        return "finish_reason" in response["choices"][0]
    return "stop_reason" in response or response["object"] == "response"


def one_response(response: Record) -> Iterator[Record]:
    """Its id is the service's own, and pairs with nothing."""
    beside = {key: value for key, value in response.items() if meaning_of(key).is_id and key != "id"}
    yield beside | {"response": NoAnswer("(failed)") if response.get("error") else _answer(response)}


def answers_in(values: list[Any]) -> list[Any]:
    """A field's values, with each whole response among them replaced by its answer."""
    return list(map(_answer_within, values)) if dict in set(map(type, values)) else values


def _answer_within(value: Any) -> Any:
    if isinstance(value, dict) and ("object" in value or "choices" in value or "stop_reason" in value):
        with suppress(TypeError, LookupError, AttributeError, ValueError):
            if value.get("object") in _RESPONSES or is_response(value):
                return _answer(value)
    return value


def _answer(body: Record) -> str:
    if "choices" in body:  # chat completions, and plain ones
        if not body["choices"]:
            return NoAnswer("(no answer)")
        choice, *others = body["choices"]
        if others:
            raise ValueError
        stop, parts = choice.get("finish_reason"), [choice.get("message") or choice]
    elif "output" in body:  # OpenAI's responses
        stop, parts = body.get("status"), [item for item in body["output"] if item["type"] != "reasoning"]
    else:
        stop, parts = body.get("stop_reason"), [body]
    return NoAnswer(f"(stopped: {stop})") if stop in _CUT_SHORT else _said(parts)


def _said(message: Any) -> str:
    """Its calls to tools, which together are one answer in JSON; with none, its text."""
    parts = list(_parts(message))
    calls = [part for part, is_call in parts if is_call]
    return f"[{','.join(calls)}]" if len(calls) > 1 else calls[0] if calls else "\n".join(part for part, _ in parts)


def _parts(content: Any) -> Iterator[tuple[str, bool]]:
    """Each text, and whether it is the arguments of a call."""
    import json

    if isinstance(content, list):
        for part in content:
            yield from _parts(part)
    elif not isinstance(content, dict):
        if content:
            yield content + "", False  # a TypeError for what is not text
    elif (key := "input" if content.get("type") == "tool_use" else "arguments") in content:
        yield content[key] if isinstance(content[key], str) else json.dumps(content[key]), True
    else:
        yield from _parts(next(filter(None, map(content.get, _PART_KEYS)), None))


def _messages_key(record: Record) -> str:
    return "messages" if "messages" in record else "conversations"


def is_transcript(record: Record) -> bool:
    last = record[_messages_key(record)][-1]
    has_prediction = any(meaning_of(key)[:2] == (Role.PRED, True) for key in record)
    return last.get("role", last.get("from")) in _MODEL_ROLES and not has_prediction


def transcript(record: Record) -> Iterator[Record]:
    key = _messages_key(record)
    last = record[key][-1] if record[key] else {}
    answered = last.get("role", last.get("from")) in _MODEL_ROLES
    rest = {name: value for name, value in record.items() if name != key}
    yield rest | {"response": _said(last) if answered else NoAnswer("(no answer)")}
