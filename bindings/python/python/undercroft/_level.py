"""A level: its arrays, and what stands on it."""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from . import _native, types
from ._content import Content
from ._saved import Saved
from .types import Pos


class Picture(NamedTuple):
    """The terrain as it is drawn, unlit. Each is indexed `[y, x]`."""

    glyphs: NDArray[np.int32]
    """Code points."""
    colors: NDArray[np.uint8]
    """The red, green and blue of each glyph."""
    backs: NDArray[np.uint8]
    """Those behind it."""


class Level(Saved[_native.Level]):
    """One level of a dungeon. It never changes; `changed` gives another.

    Its lists are those of its JSON, with a tuple for each position.
    """

    _native_type = _native.Level

    def __init__(self) -> None:
        raise TypeError("a level comes from Dungeon.level, Level.from_json or Level.load")

    @classmethod
    def from_json(cls, text: str, name: str = "the level") -> "Level":
        """A level from its JSON. It is not proved. `name` stands for the file in messages."""
        return cls._of(_native.Level.from_json(name, text))

    @property
    def seed(self) -> int:
        """The master seed of its dungeon."""
        return self._native.seed()

    @property
    def address(self) -> str:
        """Which level of its run it is: `"7"`, or `"warren:2"`."""
        return self._native.address()

    @property
    def depth(self) -> int:
        """How hard it is. On the trunk, that is its depth."""
        return self._native.depth()

    @property
    def profile(self) -> str:
        """The kind of level that it is."""
        return self._native.profile()

    @property
    def content(self) -> Content:
        """The tables that its names and numbers are of."""
        return Content._of(self._native.content())

    @property
    def width(self) -> int:
        """How many columns it has."""
        return self._native.shape()[1]

    @property
    def height(self) -> int:
        """How many rows it has."""
        return self._native.shape()[0]

    @property
    def up(self) -> Pos:
        """The stairs up."""
        return self._native.up()

    @property
    def down(self) -> Pos | None:
        """The stairs down; none on a last level."""
        return self._native.down()

    @cached_property
    def walkable(self) -> NDArray[np.bool_]:
        """Where someone on foot can stand: doors, stairs and traps, but no shut gate or hazard."""
        return np.ndarray(self._native.shape(), np.bool_, self._native.walkable())

    @cached_property
    def transparent(self) -> NDArray[np.bool_]:
        """Where sight passes."""
        return np.ndarray(self._native.shape(), np.bool_, self._native.transparent())

    def tiles(self, layer: types.Layer | None = None) -> NDArray[np.int32]:
        """Each cell's top tile, or a layer's: a place in `content.names("tile")`, or -1."""
        return np.ndarray(self._native.shape(), np.int32, self._native.tiles(layer))

    def picture(self) -> Picture:
        """The terrain as a player would take it to be, with its secrets in disguise."""
        shape = self._native.shape()
        glyphs, colors, backs = self._native.picture()
        return Picture(
            np.ndarray(shape, np.int32, glyphs),
            np.ndarray((*shape, 3), np.uint8, colors),
            np.ndarray((*shape, 3), np.uint8, backs),
        )

    @property
    def items(self) -> tuple[types.Item, ...]:
        """Its items. An item's id is its place here."""
        return self._list("items")

    @property
    def monsters(self) -> tuple[types.Monster, ...]:
        """Its monsters."""
        return self._list("monsters")

    @property
    def machines(self) -> tuple[types.Machine, ...]:
        """Its vaults, puzzles and landmarks."""
        return self._list("machines")

    @property
    def exits(self) -> tuple[types.Exit, ...]:
        """All its stairs, each with the address that it leads to."""
        return self._list("exits")

    @property
    def one_ways(self) -> tuple[types.OneWay, ...]:
        """The solid cells that can be passed in one direction."""
        return self._list("one_ways")

    @property
    def plot(self) -> types.Plot | None:
        """What its gates are for: named places, and the ways between them."""
        return cast(types.Plot | None, self._contents["plot"])

    @property
    def gates(self) -> tuple[types.Gate, ...]:
        """The cells that can become walkable, and how. Raises `Fault` unless the level is sound."""
        return self._list("gates")

    @property
    def openers(self) -> tuple[types.Opener, ...]:
        """The keys, levers and fights that gates need. Raises `Fault` unless the level is sound."""
        return self._list("openers")

    @property
    def walkthrough(self) -> tuple[types.Step, ...]:
        """The steps that get every key and prize, and leave. Raises `Fault` if none do."""
        return self._list("walkthrough")

    def json(self, *, definitions: bool = True, resolved: bool = False) -> str:
        """What `undercroft generate --format json` writes, with no line break at its end."""
        return self._native.json(definitions, resolved)

    def png(self) -> bytes:
        """A picture of the whole level."""
        return self._native.png()

    def changed(self, tiles: Mapping[Pos, str] | Iterable[tuple[Pos, str]]) -> "Level":
        """A copy with some tiles laid in it, each in its own layer. It is not proved."""
        pairs = tiles.items() if isinstance(tiles, Mapping) else tiles
        return Level._of(self._native.changed(list(pairs)))

    def prove(self) -> None:
        """Raises `Fault` unless the level keeps every guarantee."""
        self._native.prove()

    @cached_property
    def _contents(self) -> dict[str, Any]:
        return self._native.contents()

    def _list(self, field: str) -> tuple[Any, ...]:
        if field not in self._contents:
            # Only a sound level has it, and this raises the fault.
            self.json()
        return cast(tuple[Any, ...], self._contents[field])

    def _repr_png_(self) -> bytes:
        """For notebooks."""
        return self.png()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Level) and self._native == other._native

    def __hash__(self) -> int:
        return hash((self.seed, self.address))

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<undercroft.Level {self.address} of seed {self.seed}, {self.width}x{self.height}>"


def glyph(character: str) -> NDArray[np.bool_]:
    """A character of Undercroft's font, 9 by 14 pixels. The font has every glyph of any pack."""
    return np.array(_native.glyph(character), np.bool_)


def level_schema() -> dict[str, Any]:
    """A JSON Schema for what `Level.json` writes."""
    return cast(dict[str, Any], json.loads(_native.level_schema()))
