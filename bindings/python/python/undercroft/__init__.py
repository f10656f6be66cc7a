"""Roguelike levels from TOML tables, each proved solvable.

    >>> import undercroft
    >>> level = undercroft.Dungeon(42).level(3)
    >>> x, y = level.up
    >>> bool(level.walkable[y, x])
    True

A position is `(x, y)` from the top left, and an array is indexed `[y, x]`.
"""

from . import types
from ._content import Content, Source
from ._dungeon import Dungeon
from ._game import Command, Game, Status
from ._level import Level, Picture, glyph, level_schema
from ._machinery import Machinery
from ._native import DUNGEON_VERSION, VERSION
from .errors import BuildError, ContentError, Error, Fault, ReadError, UsageError

__version__ = VERSION

__all__ = [
    "DUNGEON_VERSION",
    "BuildError",
    "Command",
    "Content",
    "ContentError",
    "Dungeon",
    "Error",
    "Fault",
    "Game",
    "Level",
    "Machinery",
    "Picture",
    "ReadError",
    "Source",
    "Status",
    "UsageError",
    "glyph",
    "level_schema",
    "types",
]
