"""What a language model puts around its move: thoughts, a box, tags, JSON or a label."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_THOUGHT = r"(?:think|thinking|thought|thoughts|reasoning|analysis|scratchpad)"
_THOUGHT_TAG = re.compile(rf"[<\[](/?){_THOUGHT}[>\]]", re.IGNORECASE)
_MOVE = (
    r"(?:(?:my|the|final|best|chosen|selected|next)[ _]?){0,3}"
    r"(?:answer|move|action|choice|decision|play|cards?|response|output|zug|antwort)"
)
_KEY = re.compile(rf"{_MOVE}|bid|suit|rank|name|type", re.IGNORECASE)
_LABELLED = re.compile(
    r"(?:^|(?<=[.!] ))[ \t>#*_`{'\"-]{0,9}"
    r"(?:(?:my|the|final|best|chosen)[ _]){0,3}(?:answer|move|action|choice|decision|zug|antwort)"
    r"[ *_`'\"]{0,9}[:=][\s*_]{0,9}(.+)",
    re.IGNORECASE | re.MULTILINE,
)
_TAGGED = re.compile(rf"<({_MOVE})>([^<]*)</\1>", re.IGNORECASE)
_BOXED = re.compile(r"\\?(?:boxed|fbox) ?\{([^{}]*)\}")
_STYLED = re.compile(r"\\(?:text|math|operatorname)[a-z]* ?\{([^{}]*)\}")
_TEX = {r"\heartsuit": "♥", r"\diamondsuit": "♦", r"\clubsuit": "♣", r"\spadesuit": "♠"}
_TEX |= {r"\times": "x", r"\,": " ", r"\;": " ", "\\ ": " "}
_MARKUP = re.compile(r"</?(?:b|i|s|p|u|em|strong|code|span)>|<\|\w+\|>")
_OBJECT = re.compile(r'\{\s*"')
_MOST_OBJECTS = 100


class Unwrapped(NamedTuple):
    marked: list[str]  # the parts that are set off as the answer
    rest: str  # the text around them


def without_thoughts(answer: str) -> str:
    """A chat template may open them itself, and an answer that is cut short never closes them."""
    said: list[str] = []
    start: int | None = 0
    for tag in _THOUGHT_TAG.finditer(answer):
        if tag[1]:
            said, start = said if start is None else [], tag.end()
        elif start is not None:
            said.append(answer[start : tag.start()])
            start = None
    return "\n".join(said if start is None else [*said, answer[start:]])


def unwrapped(text: str) -> Unwrapped:
    marked, text = _without_json(text)
    for command, sign in _TEX.items():
        text = text.replace(command, sign)
    text = _STYLED.sub(r"\1", _STYLED.sub(r"\1", _MARKUP.sub(" ", text)))
    marked += [match[2] for match in _TAGGED.finditer(text)] + _BOXED.findall(text)
    text = _BOXED.sub(r"[\1]", _TAGGED.sub(r"[\2]", text))
    return Unwrapped(marked + _LABELLED.findall(text), text)


def _without_json(text: str) -> Unwrapped:
    """An object's other fields, such as its reasons, count no more than thoughts."""
    decoder, marked, at = json.JSONDecoder(object_pairs_hook=tuple, strict=False), list[str](), 0
    for _ in range(_MOST_OBJECTS):
        if not (opening := _OBJECT.search(text, at)):
            return Unwrapped(marked, text)
        try:
            fields, end = decoder.raw_decode(text, opening.start())
            marked.append(" ".join(_words(fields)))
        except (ValueError, RecursionError):
            at = opening.end()
        else:
            text, at = f"{text[: opening.start()]}\n{text[end:]}", opening.start()
    return Unwrapped([], "")


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, tuple):  # an object
        for key, member in value:
            if _KEY.fullmatch(key):
                yield from _words(member)
    elif isinstance(value, list):
        for member in value:
            yield from _words(member)
    elif value is not None:
        yield str(value)
