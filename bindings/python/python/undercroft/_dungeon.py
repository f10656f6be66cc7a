"""The dungeon that a seed names."""

from collections.abc import Iterator

from . import _native
from ._content import Content, default_content
from ._game import Game
from ._level import Level
from ._saved import Saved


class Dungeon(Saved[_native.Dungeon]):
    """The levels of one seed, or of a share code such as `"42@9f3a1c"`.

    They can be built in any order, on any thread. The keywords are the command's options: `size` is
    `(width, height)` or `"120x40"`, and each of the others forces a row onto every level.
    """

    _native_type = _native.Dungeon

    def __init__(
        self,
        seed: int | str,
        content: Content | None = None,
        *,
        size: tuple[int, int] | str | None = None,
        layout: str | None = None,
        machine: str | None = None,
        plot: str | None = None,
        profile: str | None = None,
    ) -> None:
        if content is None:
            content = default_content()
        elif not isinstance(content, Content):
            raise TypeError(f"`content` is a Content; write undercroft.Content({content!r})")
        if size is not None and not isinstance(size, str):
            width, height = size
            size = f"{width}x{height}"
        forced = (size, layout, machine, plot, profile)
        self._native = _native.Dungeon.of(content._native, str(seed), forced)

    @property
    def seed(self) -> int:
        """Its master seed."""
        return self._native.seed()

    @property
    def share_code(self) -> str:
        """Its seed, with a digest of all else that decides its levels."""
        return self._native.share_code()

    @property
    def content(self) -> Content:
        """The tables that it is built from."""
        return Content._of(self._native.content())

    @property
    def addresses(self) -> list[str]:
        """Every level of its run: `"1"`, `"2"` and so on, and then any such as `"warren:1"`."""
        return self._native.addresses()

    def level(self, address: int | str) -> Level:
        """Builds and proves one level: a depth of the trunk, or any of `addresses`."""
        return Level._of(self._native.level(str(address)))

    def levels(self) -> Iterator[Level]:
        """The level at each of `addresses`, built when it is asked for."""
        return map(self.level, self.addresses)

    def play(self, address: int | str = 1) -> Game:
        """A new game, at the stairs up of one level."""
        return Game._of(_native.Game.in_dungeon(self._native, str(address)))

    def __repr__(self) -> str:
        return f"<undercroft.Dungeon {self.share_code}>"
