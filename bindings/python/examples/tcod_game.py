"""A small roguelike on python-tcod, with its own rules for sight, fighting and monsters.

Undercroft gives it the levels, and works their locks and levers. Arrows or `hjklyubn` move, `s`
searches, `.` waits and Escape quits. Give a seed to play that one: `python tcod_game.py 42`.
"""

import random
import sys
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import tcod
from numpy.typing import NDArray
from tcod.event import KeySym

import undercroft
from undercroft.types import Happening, Pos

# The levels ask nothing of the player but what this game has rules for.
RULES = undercroft.Source(
    'patch.pack.mechanics = ["keys", "switches", "searching", "creatures", "one_ways"]'
)
FULL_HEALTH = 60
SIGHT = 12
MOVES = {
    **dict.fromkeys([KeySym.UP, KeySym.K], (0, -1)),
    **dict.fromkeys([KeySym.DOWN, KeySym.J], (0, 1)),
    **dict.fromkeys([KeySym.LEFT, KeySym.H], (-1, 0)),
    **dict.fromkeys([KeySym.RIGHT, KeySym.L], (1, 0)),
    KeySym.Y: (-1, -1),
    KeySym.U: (1, -1),
    KeySym.B: (-1, 1),
    KeySym.N: (1, 1),
}


@dataclass
class Monster:
    kind: str
    at: Pos
    health: int
    post: Pos | None
    is_dormant: bool


class Delve:
    """One player, on their way down a dungeon."""

    def __init__(self, seed: int) -> None:
        self.content = undercroft.Content(mods=[RULES])
        self.dungeon = undercroft.Dungeon(seed, self.content)
        self.dice = random.Random(seed)
        self.message = "Find the stairs down."
        self.enter(1)

    def enter(self, depth: int) -> None:
        self.level = self.dungeon.level(depth)
        self.machinery = undercroft.Machinery(self.level)
        self.take_terrain_from(self.level)
        self.at = self.level.up
        self.health = FULL_HEALTH
        self.held: set[int] = set()
        self.items = {item["id"]: item["at"] for item in self.level.items}
        self.monsters: dict[int, Monster] = {}
        for number, placed in enumerate(self.level.monsters):
            health = self.content.row("monster", placed["kind"], depth)["health"]
            monster = Monster(
                placed["kind"], placed["at"], health, placed["post"], placed["dormant"]
            )
            self.monsters[number] = monster
        self.explored = np.zeros_like(self.walkable)
        self.look()

    def take_terrain_from(self, level: undercroft.Level) -> None:
        self.walkable = level.walkable
        self.transparent = level.transparent
        self.picture = level.picture()

    def look(self) -> None:
        x, y = self.at
        self.visible: NDArray[np.bool_] = tcod.map.compute_fov(self.transparent, (y, x), SIGHT)
        self.explored |= self.visible

    def carry_out(self, happenings: Iterable[Happening]) -> None:
        has_changed = False
        for happening in happenings:
            if happening["kind"] == "changed":
                has_changed = True
            elif happening["kind"] == "say":
                self.message = happening["text"]
            elif happening["kind"] == "wake":
                for number in self.monsters.keys() & happening["monsters"]:
                    self.monsters[number].is_dormant = False
        if has_changed:
            self.take_terrain_from(self.machinery.level)

    def monster_at(self, at: Pos) -> int | None:
        there = (n for n, it in self.monsters.items() if it.at == at and not it.is_dormant)
        return next(there, None)

    def move(self, dx: int, dy: int) -> None:
        x, y = to = (self.at[0] + dx, self.at[1] + dy)
        if not (0 <= x < self.level.width and 0 <= y < self.level.height):
            return
        if to == self.level.down:
            self.enter(self.level.depth + 1)
            self.message = "You go down, and catch your breath."
            return
        if (number := self.monster_at(to)) is not None:
            self.strike(number)
        elif self.walkable[y, x]:
            self.arrive(to)
        elif dx == 0 or dy == 0:
            self.bump(to)
        self.end_turn()

    def arrive(self, to: Pos) -> None:
        self.at = to
        self.carry_out(self.machinery.step_on(to))
        # This game has no guardians to lead, so the player is heavy enough for their plates.
        self.carry_out(self.machinery.cue("weighed", to))
        self.check_post(to)
        self.take(to)

    def bump(self, at: Pos) -> None:
        for way in self.level.one_ways:
            if (way["from"], way["at"]) == (self.at, at):
                self.arrive(way["to"])
                return
        keys = self.machinery.keys_for(at)
        if key := self.held.intersection(keys):
            self.message = "The key turns."
            self.carry_out(self.machinery.unlock(key.pop(), at))
        elif keys:
            self.message = "It is locked."
        elif "stand" in self.content.row("tile", self.tile_at(at))["is"]:
            self.take(at)
        self.carry_out(self.machinery.bump(at, self.at))

    def tile_at(self, at: Pos) -> str:
        number: int = self.machinery.level.tiles()[at[1], at[0]]
        return self.content.names("tile")[number]

    def take(self, at: Pos) -> None:
        for number in [number for number, place in self.items.items() if place == at]:
            del self.items[number]
            self.held.add(number)
            name = self.content.row("item", self.level.items[number]["kind"])["name"]
            self.message = f"You take the {name}."
            self.carry_out(self.machinery.cue("taken_from", at))

    def search(self) -> None:
        self.message = "You search."
        x, y = self.at
        for near_y in range(max(y - 2, 0), min(y + 3, self.level.height)):
            for near_x in range(max(x - 2, 0), min(x + 3, self.level.width)):
                self.carry_out(self.machinery.cue("found", (near_x, near_y)))
        self.end_turn()

    def strike(self, number: int) -> None:
        monster = self.monsters[number]
        monster.health -= self.dice.randint(3, 6) + self.level.depth
        self.message = f"You hit the {self.content.row('monster', monster.kind)['name']}."
        if monster.health <= 0:
            del self.monsters[number]
            self.message += " It dies."
            if monster.post is not None:
                self.check_post(monster.post)

    def check_post(self, post: Pos) -> None:
        if not any(monster.post == post for monster in self.monsters.values()):
            self.carry_out(self.machinery.cue("defeated", post))

    def end_turn(self) -> None:
        for monster in self.monsters.values():
            if not monster.is_dormant and self.visible[monster.at[1], monster.at[0]]:
                self.hunt(monster)
        self.carry_out(self.machinery.advance())
        self.look()

    def hunt(self, monster: Monster) -> None:
        x, y = monster.at
        x, y = to = (x + int(np.sign(self.at[0] - x)), y + int(np.sign(self.at[1] - y)))
        if to == self.at:
            damage = self.content.row("monster", monster.kind, self.level.depth)["damage"]
            if damage is not None and self.dice.random() < 0.5:
                self.health -= self.dice.randint(damage["least"], damage["most"])
        elif self.walkable[y, x] and self.monster_at(to) is None:
            monster.at = to

    def draw(self) -> tcod.console.Console:
        console = tcod.console.Console(self.level.width, self.level.height + 2)
        cells = console.rgb[: self.level.height]
        light = np.select([self.visible, self.explored], [1.0, 0.5])[..., np.newaxis]
        cells["ch"] = self.picture.glyphs
        cells["fg"] = self.picture.colors * light
        cells["bg"] = self.picture.backs * light
        sprites = [("item", self.level.items[n]["kind"], at) for n, at in self.items.items()]
        sprites += [
            ("monster", it.kind, it.at) for it in self.monsters.values() if not it.is_dormant
        ]
        for table, kind, (x, y) in sprites:
            if self.visible[y, x]:
                row = self.content.row(table, kind)
                cells["ch"][y, x] = ord(row["glyph"])
                cells["fg"][y, x] = tuple(bytes.fromhex(row["color"][1:]))
        console.print(*self.at, text="@", fg=(255, 255, 255))
        status = (
            f"Depth {self.level.depth}  Health {self.health}" if self.health > 0 else "You die."
        )
        console.print(0, self.level.height, text=f"{status}\n{self.message}")
        return console

    def press(self, key: KeySym) -> None:
        if self.health <= 0:
            return
        if key in MOVES:
            self.move(*MOVES[key])
        elif key == KeySym.S:
            self.search()
        elif key == KeySym.PERIOD:
            self.end_turn()


def font() -> tcod.tileset.Tileset:
    tileset = tcod.tileset.Tileset(9, 14)
    for code in tcod.tileset.CHARMAP_CP437:
        tileset[code] = undercroft.glyph(chr(code)) * np.uint8(255)
    return tileset


def main() -> None:
    delve = Delve(int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(1_000_000))
    title = f"Seed {delve.dungeon.seed}"
    with tcod.context.new(console=delve.draw(), tileset=font(), title=title) as context:
        while True:
            context.present(delve.draw(), keep_aspect=True)
            for event in tcod.event.wait():
                if isinstance(event, tcod.event.Quit):
                    return
                if isinstance(event, tcod.event.KeyDown):
                    if event.sym == KeySym.ESCAPE:
                        return
                    delve.press(event.sym)


if __name__ == "__main__":
    main()
