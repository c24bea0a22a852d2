"""A game's options: declared once, then checked, parsed from text and documented from that."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np

from cardenvs.support.checks import integer, real_number, shown, whole_number


class Kind(ABC):
    """The values that an option takes."""

    accepts: str
    extremes: Sequence[str] = ()  # as text: the values at which a game may be at its largest

    @abstractmethod
    def clean(self, value: Any) -> Any:
        """The value in its one standard form; a TypeError or ValueError if it has none."""

    def parse(self, text: str) -> Any:
        """The value that `text` spells, for `clean` to judge."""
        words = {"true": True, "false": False, "none": None}
        try:
            return int(text)
        except ValueError:
            return words.get(text.lower(), text)


class Flag(Kind):
    """A bool."""

    accepts = "true or false"
    extremes = ("true", "false")

    def clean(self, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise TypeError
        return bool(value)


class Whole(Kind):
    """An integer from `low` to `high`."""

    def __init__(self, low: int, high: int, step: int = 1) -> None:
        self.numbers = range(low, high + 1, step)
        self.extremes = str(low), str(self.numbers[-1])
        self.accepts = f"{low:,} {'or' if len(self.numbers) == 2 else 'to'} {high:,}"

    def clean(self, value: Any) -> int:
        if (number := integer("value", value)) not in self.numbers:
            raise ValueError
        return number


class Number(Kind):
    """An `int` or a finite `float` of at least `low`, and of at most `high` if that is given."""

    def __init__(self, form: type[int] | type[float], low: int, high: int | None = None) -> None:
        self._check = whole_number if form is int else real_number
        self._bounds = low, high
        span = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
        self.accepts = f"a {'whole' if form is int else 'finite'} number {span}"

    def clean(self, value: Any) -> float:
        return self._check("value", value, *self._bounds)

    def parse(self, text: str) -> Any:
        with suppress(ValueError):
            return int(text) if self._check is whole_number else float(text)
        return text


class OneOf(Kind):
    """One of these names."""

    def __init__(self, *choices: str) -> None:
        self.choices = self.extremes = choices
        self.accepts = f"{', '.join(choices[:-1])} or {choices[-1]}"

    def clean(self, value: Any) -> str:
        if not isinstance(value, str):
            raise TypeError
        return self.choices[self.choices.index(value)]


class Several(Kind):
    """Values of another kind, which text joins with `+`."""

    def __init__(self, item: Kind, accepts: str) -> None:
        self.item, self.accepts = item, accepts

    def clean(self, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple | range | np.ndarray):
            raise TypeError
        return tuple(self.item.clean(item) for item in value)

    def parse(self, text: str) -> tuple[Any, ...]:
        return tuple(self.item.parse(item.strip()) for item in text.split("+"))


class SomeOf(Several):
    """A non-empty set of names."""

    def __init__(self, *names: str) -> None:
        super().__init__(OneOf(*names), f"one or more of {', '.join(names)} (a list; as text, a+b)")
        self.names = names

    def clean(self, value: Any) -> tuple[str, ...]:
        chosen = super().clean(list(value) if isinstance(value, set | frozenset) else value)
        if not chosen:
            raise ValueError
        return tuple(name for name in self.names if name in chosen)


class Either(Kind):
    """A value of one kind, or else several numbers."""

    def __init__(self, single: Kind, several: Several) -> None:
        self.single, self.several = single, several
        self.accepts = f"{single.accepts}; or {several.accepts}"

    def clean(self, value: Any) -> Any:
        is_single = value is None or isinstance(value, str)
        return (self.single if is_single else self.several).clean(value)

    def parse(self, text: str) -> Any:
        return (self.several if text[:1].isdigit() else self.single).parse(text)


class Nothing(Kind):
    accepts = "none"

    def clean(self, value: Any) -> None:
        if value is not None:
            raise ValueError


def option(default: Any, kind: "Kind | type[Options]", meaning: str) -> Any:
    """Declare a field of an `Options` dataclass. Another such class makes a group of options."""
    return dataclasses.field(default=default, metadata={"kind": kind, "meaning": meaning})


@dataclasses.dataclass(frozen=True)
class OptionInfo:
    """An option as text: `name` and `default` are as the command line takes them."""

    name: str
    default: str
    kind: Kind
    meaning: str


@dataclasses.dataclass(frozen=True, eq=False)
class Options(Mapping[str, Any]):
    """Checked, immutable options, to be read as a mapping or as attributes."""

    @classmethod
    def checked(cls, values: Mapping[str, Any], prefix: str = "") -> Self:
        kinds = {field.name: field.metadata["kind"] for field in dataclasses.fields(cls)}
        for name in values:
            _check_known(f"{prefix}{name}", [prefix + known for known in kinds])
        options = cls(
            **{name: cleaned(prefix + name, kinds[name], values[name]) for name in values}
        )
        options.check_together()
        return options

    def check_together(self) -> None:
        """Raise a ValueError for options that are each fine but do not go together."""

    @classmethod
    def describe(cls, prefix: str = "") -> Iterator[OptionInfo]:
        for field in dataclasses.fields(cls):
            name, kind = prefix + field.name, field.metadata["kind"]
            if isinstance(kind, Kind):
                yield OptionInfo(name, as_text(field.default), kind, field.metadata["meaning"])
            else:
                yield from kind.describe(f"{name}.")

    @classmethod
    def parse(cls, settings: Iterable[str]) -> dict[str, Any]:
        """Keyword arguments for `load`, from text such as `tariff.solo=60`."""
        kinds = {info.name: info.kind for info in cls.describe()}
        values: dict[str, Any] = {}
        for setting in settings:
            name, equals, text = (part.strip() for part in setting.partition("="))
            if not equals:
                raise ValueError(f"an option is written name=value, not {setting!r}")
            _check_known(name, list(kinds))
            group, _, key = name.rpartition(".")
            target = values.setdefault(group, {}) if group else values
            if key in target:
                raise ValueError(f"option {name!r} is set twice")
            target[key] = kinds[name].parse(text)
        return values

    def to_dict(self) -> dict[str, Any]:
        """The options as plain values that JSON can hold."""
        return dataclasses.asdict(self)

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def __hash__(self) -> int:
        return hash(tuple(self.values()))


def as_text(value: Any) -> str:
    return "+".join(map(as_text, value)) if isinstance(value, tuple) else str(value).lower()


def _check_known(name: str, known: list[str]) -> None:
    if name not in known:
        raise TypeError(f"unknown option {name!r}; the options are {', '.join(known)}")


def cleaned(name: str, kind: Kind | type[Options], value: Any) -> Any:
    if not isinstance(kind, Kind):
        if not isinstance(value, Mapping):
            keys = ", ".join(info.name for info in kind.describe())
            raise TypeError(
                f"option {name!r} accepts a mapping with any of {keys}, not {shown(value)}"
            )
        return kind.checked(value, f"{name}.")
    try:
        return kind.clean(value)
    except (TypeError, ValueError) as error:
        raise type(error)(f"option {name!r} accepts {kind.accepts}, not {shown(value)}") from None
