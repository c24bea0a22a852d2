"""A game's options: declared once, then checked, parsed from text and documented from that."""

from __future__ import annotations

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np

from cardenvs.support.checks import integer, real_number, shown, whole_number


class Kind(ABC):
    """The values that an option takes. For a kind of your own, set `accepts` and write `clean`.

    Attributes:
        accepts: The values in words, for error messages and for tables of options.
        extremes: The values at which a game may be at its largest, as text. `GameSpec` tries them
            to size its records.
    """

    accepts: str
    extremes: Sequence[str] = ()

    @abstractmethod
    def clean(self, value: Any) -> Any:
        """Check a value, and bring it into its one standard form.

        Args:
            value: What the caller gave.

        Returns:
            The value in a form that can be hashed, and that JSON can hold.

        Raises:
            TypeError: If it has the wrong type.
            ValueError: If it is not among the values. Neither error needs a message.
        """

    def parse(self, text: str) -> Any:
        """Read a value as the command line spells it.

        Args:
            text: The spelling, such as `3`, `true` or `wenz+solo`.

        Returns:
            The value, not yet checked by `clean`. Text that spells nothing else stays text.
        """
        words = {"true": True, "false": False, "none": None}
        try:
            return int(text)
        except ValueError:
            return words.get(text.lower(), text)


class Flag(Kind):
    """True or false. The numbers 0 and 1 are refused."""

    accepts = "true or false"
    extremes = ("true", "false")

    def clean(self, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise TypeError
        return bool(value)


class Whole(Kind):
    """An integer from a range.

    Args:
        low: The least.
        high: The greatest, which is included.
        step: The distance from one to the next.
    """

    def __init__(self, low: int, high: int, step: int = 1) -> None:
        self.numbers = range(low, high + 1, step)
        self.extremes = str(low), str(self.numbers[-1])
        self.accepts = f"{low:,} {'or' if len(self.numbers) == 2 else 'to'} {high:,}"

    def clean(self, value: Any) -> int:
        if (number := integer("value", value)) not in self.numbers:
            raise ValueError
        return number


class Number(Kind):
    """A number within bounds. Unlike `Whole`, it has no `extremes`, so it should size nothing.

    Args:
        form: `int` for whole numbers, or `float` for finite ones.
        low: The least.
        high: The greatest, or `None` for no limit.
    """

    def __init__(self, form: type[int] | type[float], low: int, high: int | None = None) -> None:
        self._check = whole_number if form is int else real_number
        self._bounds = low, high
        span = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
        self.accepts = f"a {'whole' if form is int else 'finite'} number {span}"

    def clean(self, value: Any, name: str = "value") -> float:
        """`value` as a plain number. An error calls it `name`."""
        return self._check(name, value, *self._bounds)

    def parse(self, text: str) -> Any:
        with suppress(ValueError):
            return int(text) if self._check is whole_number else float(text)
        return text


class OneOf(Kind):
    """One of several names.

    Args:
        *choices: The names.
    """

    def __init__(self, *choices: str) -> None:
        self.choices = self.extremes = choices
        self.accepts = f"{', '.join(choices[:-1])} or {choices[-1]}"

    def clean(self, value: Any) -> str:
        if not isinstance(value, str):
            raise TypeError
        return self.choices[self.choices.index(value)]


class Several(Kind):
    """A list of values of another kind, kept as a tuple. Text joins them with `+`.

    Args:
        item: The kind of each value.
        accepts: The values in words, for error messages.
    """

    def __init__(self, item: Kind, accepts: str) -> None:
        self.item, self.accepts = item, accepts

    def clean(self, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple | range | np.ndarray):
            raise TypeError
        return tuple(self.item.clean(item) for item in value)

    def parse(self, text: str) -> tuple[Any, ...]:
        return tuple(self.item.parse(item.strip()) for item in text.split("+"))


class SomeOf(Several):
    """A non-empty set of names, kept as a tuple without repeats.

    Args:
        *names: The names to choose from, in the order in which they are kept.
    """

    def __init__(self, *names: str) -> None:
        super().__init__(OneOf(*names), f"one or more of {', '.join(names)} (a list; as text, a+b)")
        self.names = names

    def clean(self, value: Any) -> tuple[str, ...]:
        chosen = super().clean(list(value) if isinstance(value, set | frozenset) else value)
        if not chosen:
            raise ValueError
        return tuple(name for name in self.names if name in chosen)


class Either(Kind):
    """A name or `None`, or else a number or a list of numbers.

    Args:
        single: The kind that judges a name or `None`.
        several: The kind that judges all other values, and text that begins with a digit.
    """

    def __init__(self, single: Kind, several: Kind) -> None:
        self.single, self.several = single, several
        self.accepts = f"{single.accepts}; or {several.accepts}"

    def clean(self, value: Any) -> Any:
        is_single = value is None or isinstance(value, str)
        return (self.single if is_single else self.several).clean(value)

    def parse(self, text: str) -> Any:
        return (self.several if text[:1].isdigit() else self.single).parse(text)


class Nothing(Kind):
    """Only `None`. It serves as the `single` of an `Either`."""

    accepts = "none"

    def clean(self, value: Any) -> None:
        if value is not None:
            raise ValueError


def option(default: Any, kind: Kind | type[Options], meaning: str) -> Any:
    """Declare an option, as a field of an `Options` dataclass.

    Args:
        default: Its value unless another is given. It is not checked, so write it in the kind's
            standard form, such as a tuple and not a list.
        kind: The values that it takes, such as `Whole(2, 4)`. A subclass of `Options` makes a
            group of options, whose default is an instance of that class.
        meaning: What it does, in words, for the command line and for tables of options.

    Returns:
        A dataclass field.
    """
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
    """A game's options, checked and immutable, to be read as a mapping or as attributes.

    `game.rules` is one, and `cardenvs.load(game.id, **game.rules)` gives the same game again.

    A game declares its options as a subclass with `@dataclass(frozen=True, eq=False)` and an
    `option` for each field. Calling that class checks nothing: `checked` does.
    """

    @classmethod
    def checked(cls, values: Mapping[str, Any], prefix: str = "") -> Self:
        """Make options from a caller's values.

        Args:
            values: Values by name, with a mapping for a group. The rest keep their defaults.
            prefix: What error messages put before a name, such as `"tariff."`.

        Returns:
            The options, each in its standard form.

        Raises:
            TypeError: If a name is unknown, or a value has the wrong type.
            ValueError: If a value is out of range, or `check_together` refuses them.
        """
        kinds = {field.name: field.metadata["kind"] for field in dataclasses.fields(cls)}
        for name in values:
            _check_known(f"{prefix}{name}", [prefix + known for known in kinds])
        options = cls(**{name: _clean(prefix + name, kinds[name], values[name]) for name in values})
        options.check_together()
        return options

    def check_together(self) -> None:
        """Refuse options that are each fine, but do not go together. By default it refuses none.

        Raises:
            ValueError: From a game's own version, with a message that names the options.
        """

    @classmethod
    def describe(cls, prefix: str = "") -> Iterator[OptionInfo]:
        """List the options, with those of a group under names such as `tariff.solo`.

        Args:
            prefix: Text to put before each name.

        Yields:
            For each option its `name`, its `default` as text, its `kind` and its `meaning`.
        """
        for field in dataclasses.fields(cls):
            name, kind = prefix + field.name, field.metadata["kind"]
            if isinstance(kind, Kind):
                yield OptionInfo(name, as_text(field.default), kind, field.metadata["meaning"])
            else:
                yield from kind.describe(f"{name}.")

    @classmethod
    def parse(cls, settings: Iterable[str]) -> dict[str, Any]:
        """Read options as the command line spells them.

        Args:
            settings: Texts such as `"players=4"` or `"tariff.solo=60"`.

        Returns:
            Keyword arguments for `cardenvs.load`, which is what checks their values.

        Raises:
            ValueError: If a text has no `=`, or an option is set twice.
            TypeError: If a name is unknown.
        """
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
        """Return the options as plain values that JSON can hold."""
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
    if isinstance(value, tuple):
        return "+".join(map(as_text, value))
    return value if isinstance(value, str) else str(value).lower()


def _check_known(name: str, known: list[str]) -> None:
    if name not in known:
        raise TypeError(f"unknown option {name!r}; the options are {', '.join(known)}")


def _clean(name: str, kind: Kind | type[Options], value: Any) -> Any:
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
