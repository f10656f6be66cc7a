"""Packs, mods, and the content that they make."""

import functools
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from . import _native
from ._saved import Saved

AnyPath: TypeAlias = str | os.PathLike[str]


class Source:
    """A pack or a mod that is held in memory: one text, or texts by their paths.

    `name` stands for it in messages.
    """

    def __init__(self, toml: str | Mapping[str, str], name: str = "mod.toml") -> None:
        files = [(name, toml)] if isinstance(toml, str) else list(toml.items())
        self._native = _native.Source.from_files(name, files)


class Content(Saved[_native.Content]):
    """A pack with mods laid over it, in order. Load it once, and share it among dungeons.

    `pack` is the name of a built-in pack, or a folder; the default is `dungeon`. A mod is a file or
    a folder. Either may be a `Source` instead. Mistakes raise `ContentError`.
    """

    _native_type = _native.Content

    def __init__(
        self, pack: AnyPath | Source | None = None, mods: Iterable[AnyPath | Source] = ()
    ) -> None:
        if isinstance(mods, str | os.PathLike | Source):
            raise TypeError("`mods` is a list; write mods=[...]")
        self._native = _native.Content.of(_pack(pack), [_mod(one) for one in mods])
        for problem in self._native.warnings():
            warnings.warn(f"{problem['message']}; {problem['mend']}", stacklevel=2)

    @property
    def digest(self) -> str:
        """A digest of every row, as a level's JSON has it in `content`."""
        return self._native.digest()

    @property
    def depths(self) -> range:
        """Every depth of the trunk."""
        return range(1, self._native.depths() + 1)

    def names(self, table: str) -> list[str]:
        """The rows of a table such as `"tile"`, each at the number that arrays have for it."""
        return self._native.names(table)

    def row(self, table: str, name: str, depth: int = 1) -> dict[str, Any]:
        """A row with every field, as it is at a depth. An amount has a `least` and a `most`."""
        return self._native.row(table, name, depth)

    def __repr__(self) -> str:
        return f"<undercroft.Content {self.digest}>"


def _pack(pack: AnyPath | Source | None) -> _native.Source:
    if pack is None:
        return _native.Source.builtin("dungeon")
    return pack._native if isinstance(pack, Source) else _native.Source.pack(pack)


def _mod(mod: AnyPath | Source) -> _native.Source:
    return mod._native if isinstance(mod, Source) else _native.Source.read(mod)


@functools.cache
def default_content() -> Content:
    return Content()
