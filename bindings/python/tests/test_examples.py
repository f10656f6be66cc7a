"""The examples run, and so does the manual's code."""

import os
import re
import subprocess
import sys
from pathlib import Path

import gymnasium_env
import pytest
import tcod
import tcod_game
from conftest import CHECKOUT


def test_the_environment_passes_its_checker(capsys):
    gymnasium_env.main(steps=3000)
    assert "3000 random steps" in capsys.readouterr().out


def walk_to(delve, goal):
    """Fights whatever is in the way. Gives False if no way leads there."""
    for _ in range(2000):
        if delve.at == goal:
            return True
        cost = delve.walkable.astype(int)
        for x, y in (exit["at"] for exit in delve.level.exits):
            cost[y, x] = 0
        finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=cost, cardinal=1, diagonal=0))
        finder.add_root(delve.at[::-1])
        path = finder.path_to(goal[::-1]).tolist()
        if len(path) < 2:
            delve.search()
            return False
        delve.move(path[1][1] - delve.at[0], path[1][0] - delve.at[1])
    return False


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_tcod_game_is_finished_by_the_walkthrough(seed):
    delve = tcod_game.Delve(seed)
    for depth in range(1, 6):
        assert delve.level.depth == depth
        for step in delve.level.walkthrough:
            while delve.machinery.is_busy:
                delve.end_turn()
            for number in [n for n, it in delve.monsters.items() if it.post == step["at"]]:
                while number in delve.monsters:
                    delve.strike(number)
            if step["action"] == "lure":
                assert walk_to(delve, step["at"]), (depth, step)
                continue
            assert walk_to(delve, step["from"]), (depth, step)
            while delve.monster_at(step["at"]) is not None:
                delve.strike(delve.monster_at(step["at"]))
            if step["action"] == "search":
                delve.search()
            else:
                delve.move(step["at"][0] - delve.at[0], step["at"][1] - delve.at[1])
    assert delve.level.depth == 6
    assert "@" in str(delve.draw())


def test_the_tcod_game_opens_its_window_and_takes_keys():
    script = """
import tcod, tcod_game
keys = iter([tcod.event.KeySym.S, tcod.event.KeySym.ESCAPE])
tcod.event.wait = lambda: [tcod.event.KeyDown(scancode=0, sym=next(keys), mod=0)]
tcod_game.Delve.search = lambda _: print("searched")
tcod_game.main()"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script, "42"],
        cwd=Path(tcod_game.__file__).parent,
        env=os.environ | {"SDL_VIDEO_DRIVER": "dummy", "SDL_RENDER_DRIVER": "software"},
    )
    assert printed.split() == [b"searched"]


@pytest.mark.parametrize("page", ["docs/python.md", "bindings/python/README.md"])
def test_the_manuals_code_runs(page):
    blocks = re.findall(r"```python\n(.*?)```", (CHECKOUT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})
