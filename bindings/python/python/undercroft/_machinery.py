"""A level's wires, for a game with its own rules."""

from typing import Any

from . import _native
from ._level import Level
from ._saved import Saved
from .types import Cue, Happening, Pos


class Machinery(Saved[_native.Machinery]):
    """A level whose levers, locks, plates and traps answer just as they do in Undercroft's game.

    Tell it what happens, and call `advance` once a turn. Each call gives what came of it. The
    terrain is changed for you, and all else is yours to carry out. With `by_player=False` the doer
    is a creature or a missile, which some wires ignore.
    """

    _native_type = _native.Machinery

    def __init__(self, level: Level) -> None:
        self._native = _native.Machinery.of(level._native)

    @property
    def level(self) -> Level:
        """A copy of the level as it now is. Its items and monsters are as they started."""
        return Level._of(self._native.level())

    @property
    def turn(self) -> int:
        """How many turns have ended."""
        return self._native.turn()

    @property
    def is_busy(self) -> bool:
        """Whether anything that has been set off is yet to happen."""
        return self._native.is_busy()

    def cue(self, cue: Cue, at: Pos, *, by_player: bool = True) -> tuple[Happening, ...]:
        """Something happens at a cell. `"found"` also takes off its disguise."""
        return self._native.cue(cue, at, by_player)

    def foresee(self, cue: Cue, at: Pos, *, by_player: bool = True) -> tuple[Happening, ...]:
        """All that would come of a cue, now and on later turns. Nothing changes."""
        return self._native.foresee(cue, at, by_player)

    def step_on(self, at: Pos, *, by_player: bool = True) -> tuple[Happening, ...]:
        """Someone steps into a cell on foot: it is `"entered"`, and then `"pressed"`."""
        return self._native.step_on(at, by_player)

    def bump(self, at: Pos, standing: Pos) -> tuple[Happening, ...]:
        """The player walks into a solid cell from one beside it: a lever, or the back of a gate."""
        return self._native.bump(at, standing)

    def keys_for(self, at: Pos) -> list[int]:
        """The ids of the items, any one of which would now unlock a cell."""
        return self._native.keys_for(at)

    def unlock(self, key: int, at: Pos) -> tuple[Happening, ...]:
        """The player uses an item on a cell. Nothing follows unless it is one of `keys_for`."""
        return self._native.unlock(key, at)

    def burn(self, at: Pos) -> tuple[Happening, ...]:
        """Fire consumes a cell, which becomes what its tiles leave."""
        return self._native.burn(at)

    def lay(self, at: Pos, tile: str) -> tuple[Happening, ...]:
        """Lays a tile by your own rules."""
        return self._native.lay(at, tile)

    def advance(self, turns: int = 1) -> tuple[Happening, ...]:
        """Ends some turns, and gives what fell due: timers, slow changes and clockwork."""
        return self._native.advance(turns)

    def __copy__(self) -> "Machinery":
        return Machinery._of(self._native.copy())

    def __deepcopy__(self, memo: dict[int, Any]) -> "Machinery":
        return self.__copy__()
