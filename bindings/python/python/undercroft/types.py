"""The plain data that the package gives. `docs/formats.md` says what each field means."""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

Pos: TypeAlias = tuple[int, int]
"""A cell, as `(x, y)` from the top left."""
Cells: TypeAlias = tuple[Pos, ...]

Layer: TypeAlias = Literal["ground", "liquid", "surface", "gas"]
Ending: TypeAlias = Literal["died", "won", "left"]
Cue: TypeAlias = Literal[
    "entered",
    "pressed",
    "bumped",
    "taken_from",
    "returned_to",
    "unlocked",
    "burned",
    "found",
    "defeated",
    "weighed",
]
CommandData: TypeAlias = str | Mapping[str, Any]
"""A command as run files have it: `"rest"`, or `{"step": (1, 0)}`."""


class Problem(TypedDict):
    """One mistake in the tables. `excerpt[start:end]` is at fault."""

    severity: Literal["error", "warning"]
    message: str
    mend: str
    file: str | None
    line: int | None
    excerpt: str | None
    start: int | None
    end: int | None


# `from` is a keyword, so it cannot be declared in a class.
_From = TypedDict("_From", {"from": Pos})
_MaybeFrom = TypedDict("_MaybeFrom", {"from": Pos | None})
_FromPlace = TypedDict("_FromPlace", {"from": str})
_Is = TypedDict("_Is", {"is": str})


class Item(_MaybeFrom):
    """An item in its place. `from` is where to stand to take it."""

    id: int
    kind: str
    category: str
    at: Pos
    quantity: int
    enchantment: int
    rune: str | None
    cursed: bool
    price: NotRequired[int]
    source: str
    choice: int | None
    machine: int | None
    carrier: int | None


class Monster(TypedDict):
    """A monster in its place."""

    kind: str
    at: Pos
    horde: int | None
    horde_kind: str | None
    captive: bool
    dormant: bool
    post: Pos | None
    machine: int | None
    mutation: str | None


class Machine(TypedDict):
    """A vault, a puzzle or a landmark."""

    id: int
    name: str
    kind: str
    parent: int | None
    cells: Cells


class StairGate(TypedDict):
    """What keeps some stairs shut: `count` of the tokens that it `needs`."""

    needs: tuple[str, ...]
    count: int
    pits: bool
    tile: str | None


class Exit(TypedDict):
    """Some stairs, and the address that they lead to."""

    at: Pos
    to: str | None
    kind: Literal["up", "down", "entrance", "portal"]
    tile: str
    gates: NotRequired[tuple[StairGate, ...]]
    closed: NotRequired[bool]


class OneWay(_From):
    """Walking into the solid cell `at` from `from` carries the player to `to`."""

    at: Pos
    to: Pos


class Step(_From):
    """One step of a walkthrough: an `action` that is done to `at`, standing at `from`."""

    action: str
    at: Pos
    item: int | None
    text: str


class Gate(TypedDict):
    """Cells that become walkable once each opener that it `needs` is used."""

    id: int
    role: Literal["scenario", "machine"]
    cells: Cells
    needs: tuple[int, ...]
    behind: Pos | None
    machine: int | None
    zone: int | None
    far_side: Cells
    passing: bool
    how: tuple[Step, ...]
    turns: int
    becomes: tuple[str, ...]


class Opener(_From):
    """A key, a lever, a fight or the like. It is had by standing at `from`."""

    id: int
    kind: str
    at: Pos
    needs: tuple[int, ...]
    blocks: Cells
    retreat: Pos
    machine: int | None
    item: int | None


class Place(TypedDict):
    """A part of a plot."""

    name: str
    sectors: tuple[int, ...]


class Way(_FromPlace):
    """What joins two places."""

    to: str
    cells: Cells
    tunnel: Cells
    needs: tuple[str, ...]
    unless: tuple[str, ...]
    one_way: bool
    shortcut: bool
    hidden: bool
    danger: bool
    window: bool


class Token(_Is):
    """What opens a way."""

    name: str
    place: str
    at: Pos
    guarded: bool


class Plot(TypedDict):
    """A level's plot, as it was built."""

    name: str
    places: tuple[Place, ...]
    ways: tuple[Way, ...]
    tokens: tuple[Token, ...]


class Fired(TypedDict):
    """A wire fired."""

    kind: Literal["fired"]
    turn: int
    wire: int


class Changed(TypedDict):
    """A cell changed. `cell` has its tiles by layer."""

    kind: Literal["changed"]
    turn: int
    at: Pos
    cell: dict[Layer, str]
    walkable: bool
    transparent: bool


class Say(TypedDict):
    """The player is to be told something."""

    kind: Literal["say"]
    turn: int
    text: str


class Ignite(TypedDict):
    """Some cells are set alight. All that it `reaches` must burn, for the puzzles to work."""

    kind: Literal["ignite"]
    turn: int
    cells: Cells
    reaches: Cells


class Gas(TypedDict):
    """Gas is let out, enough for about `volume` cells from each vent."""

    kind: Literal["gas"]
    turn: int
    tile: str
    volume: int
    cells: Cells


class Rouse(TypedDict):
    """Some of the level's monsters wake, or some guardians step toward the player."""

    kind: Literal["wake", "march"]
    turn: int
    monsters: tuple[int, ...]


class Effect(TypedDict):
    """An effect, as in the tables, falls on whoever set it off."""

    kind: Literal["effect"]
    turn: int
    at: Pos
    effect: str | dict[str, Any]


Happening: TypeAlias = Fired | Changed | Say | Ignite | Gas | Rouse | Effect
"""One thing that came of a cue, or of time passing. Tell them apart by `kind`."""


class Thing(TypedDict):
    """An item as the player knows it. Its `kind` is none until they have learnt that."""

    name: str
    kind: str | None
    category: str
    quantity: int


class CarriedThing(Thing):
    """One in the player's pack."""

    slot: int
    worn: bool


class LyingThing(Thing):
    """One on the map."""

    at: Pos


class Creature(TypedDict):
    """A creature that the player sees."""

    id: int
    kind: str
    name: str
    at: Pos
    health: int
    full_health: int
    side: Literal["wild", "captive", "ally"]
    mood: str


class State(TypedDict):
    """All that the player knows but the map."""

    x: int
    y: int
    health: int
    full_health: int
    strength: int
    nutrition: int
    depth: int
    turn: int
    score: int
    ending: Ending | None
    address: str
    states: tuple[str, ...]
    pack: tuple[CarriedThing, ...]
    things: tuple[LyingThing, ...]
    creatures: tuple[Creature, ...]
    messages: tuple[str, ...]
