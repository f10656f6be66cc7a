"""Undercroft's own game, a command at a time."""

import json
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._level import Level
from ._saved import Saved
from .types import CommandData, Ending, Pos, State


class Command:
    """One thing that the player does. A `slot` is a place in the player's pack.

    Make one with a method below, or as run files have it: `Command({"step": (1, 0)})`.
    """

    def __init__(self, data: CommandData) -> None:
        # The default lets numpy's integers through.
        self._native = _native.Command.from_json(json.dumps(data, default=operator.index))

    @property
    def data(self) -> CommandData:
        """The command as run files have it."""
        return self._native.data()

    @staticmethod
    def step(dx: int, dy: int) -> "Command":
        """Steps to a neighbour. Into something, this strikes, pulls, unlocks or takes."""
        return Command({"step": (dx, dy)})

    @staticmethod
    def rest() -> "Command":
        """Lets a turn pass."""
        return Command("rest")

    @staticmethod
    def search() -> "Command":
        """Looks for hidden things nearby."""
        return Command("search")

    @staticmethod
    def take() -> "Command":
        """Picks up what lies underfoot."""
        return Command("take")

    @staticmethod
    def buy(at: Pos) -> "Command":
        """Pays for what lies underfoot, or on a stand beside the player, and takes it."""
        return Command({"buy": at})

    @staticmethod
    def drop(slot: int) -> "Command":
        """Puts an item down."""
        return Command({"drop": slot})

    @staticmethod
    def apply(slot: int, to: int | None = None) -> "Command":
        """Eats, drinks, reads or otherwise uses an item, perhaps on the one in another slot."""
        return Command({"apply": slot} if to is None else {"apply_to": (slot, to)})

    @staticmethod
    def equip(slot: int) -> "Command":
        """Puts an item on, or takes it off."""
        return Command({"equip": slot})

    @staticmethod
    def throw(slot: int, at: Pos) -> "Command":
        """Throws an item at a cell."""
        return Command({"throw": (slot, at)})

    @staticmethod
    def zap(slot: int, at: Pos) -> "Command":
        """Aims an item's power at a cell."""
        return Command({"zap": (slot, at)})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Command) and self.data == other.data

    def __hash__(self) -> int:
        return hash(repr(self))

    def __reduce__(self) -> tuple[Callable[[CommandData], "Command"], tuple[CommandData]]:
        return Command, (self.data,)

    def __repr__(self) -> str:
        return f"Command({self.data!r})"


class Status(NamedTuple):
    """The player's numbers."""

    x: int
    y: int
    health: int
    full_health: int
    strength: int
    nutrition: int
    depth: int
    """How hard their level is. On the trunk, that is its depth."""
    turn: int
    score: int
    ending: Ending | None


class Game(Saved[_native.Game]):
    """A game in progress. `Game(level)` is on one level alone, and `Dungeon.play` begins a run.

    The same seed and commands give the same game, and `copy.copy` gives a game of its own.
    """

    _native_type = _native.Game

    def __init__(self, level: Level) -> None:
        self._native = _native.Game.on_level(level._native)

    def step(self, command: Command | CommandData) -> bool:
        """Carries out a command, and lets the world take its turn. False if it cannot be done."""
        if not isinstance(command, Command):
            command = Command(command)
        return self._native.step(command._native)

    @property
    def status(self) -> Status:
        """The player's numbers."""
        return Status._make(self._native.status())

    @property
    def messages(self) -> list[str]:
        """What the player was told of the last command and its turn."""
        return self._native.messages()

    @property
    def level(self) -> Level:
        """A copy of the player's level as it now is, with nothing hidden."""
        return Level._of(self._native.level())

    def state(self) -> State:
        """All that the player knows but the map: their pack, and the creatures and things about."""
        return self._native.state()

    def view(self, radius: int | None = None) -> NDArray[np.int32]:
        """What the player knows of the map, or of the square round them, as `[plane, y, x]`.

        The planes are the uppermost tile, the category of any item and the kind of any monster,
        each a place in `Content.names` or -1; and 1 for a cell that is in sight, or else 0.
        """
        cells, shape = self._native.view(radius)
        return np.ndarray(shape, np.int32, cells)

    def bot_command(self) -> Command | None:
        """What the built-in bot would do now; none once it has stalled, or the run has ended."""
        data = self._native.bot_command()
        return None if data is None else Command(data)

    def __copy__(self) -> "Game":
        return Game._of(self._native.copy())

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self.__copy__()

    def __repr__(self) -> str:
        return f"<undercroft.Game at depth {self.status.depth}, turn {self.status.turn}>"
