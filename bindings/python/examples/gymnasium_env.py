"""Undercroft's game as a Gymnasium environment. Run this to check it, and to time it.

The agent sees the square round the player. It is rewarded by the game's score, which grows with
depth, treasure and kills.
"""

import time
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env
from numpy.typing import NDArray

import undercroft
from undercroft import Command

Observation = dict[str, NDArray[np.int32]]

STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)]
ACTIONS = [Command.step(*step) for step in STEPS]
ACTIONS += [Command.rest(), Command.search(), Command.take()]


class UndercroftEnv(gymnasium.Env[Observation, np.int64]):
    """Each episode is a new dungeon. An action that the game refuses takes no turn."""

    metadata = {"render_modes": ["ansi"], "render_fps": 10}

    def __init__(
        self,
        content: undercroft.Content | None = None,
        radius: int = 7,
        render_mode: str | None = None,
    ) -> None:
        self.content = content or undercroft.Content()
        self.radius = radius
        self.render_mode = render_mode
        tables = [self.content.names(table) for table in ("tile", "category", "monster")]
        side = 2 * radius + 1
        most = np.iinfo(np.int32).max
        self.action_space = spaces.Discrete(len(ACTIONS))
        observations: spaces.Space[Any] = spaces.Dict(
            {
                "view": spaces.Box(-1, max(map(len, tables)), (4, side, side), np.int32),
                "status": spaces.Box(-most, most, (4,), np.int32),
            }
        )
        self.observation_space = observations

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        dungeon = undercroft.Dungeon(int(self.np_random.integers(2**63)), self.content)
        self.game = dungeon.play()
        self.status = self.game.status
        return self.observe(), {"share_code": dungeon.share_code}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        score = self.status.score
        self.game.step(ACTIONS[action])
        self.status = self.game.status
        has_ended = self.status.ending is not None
        return self.observe(), float(self.status.score - score), has_ended, False, {}

    def observe(self) -> Observation:
        status = self.status
        numbers = (status.health, status.full_health, status.nutrition, status.depth)
        return {"view": self.game.view(self.radius), "status": np.array(numbers, np.int32)}

    def render(self) -> Any:
        """What the player knows, as text."""
        tiles, items, monsters, _ = self.game.view(self.radius)
        screen = np.full(tiles.shape, " ")
        for table, plane in (("tile", tiles), ("category", items), ("monster", monsters)):
            names = self.content.names(table)
            for number in np.unique(plane[plane >= 0]):
                screen[plane == number] = self.content.row(table, names[number])["glyph"] or "·"
        screen[self.radius, self.radius] = "@"
        return "\n".join("".join(row) for row in screen)


gymnasium.register("Undercroft-v0", f"{__name__}:UndercroftEnv", max_episode_steps=2000)


def main(steps: int = 200_000) -> None:
    env = gymnasium.make("Undercroft-v0", render_mode="ansi")
    check_env(env.unwrapped)
    env.reset(seed=1)
    actions = np.random.default_rng(1).integers(len(ACTIONS), size=steps)
    episodes = 1
    start = time.process_time()
    for action in actions:
        _, _, has_ended, is_cut_short, _ = env.step(action)
        if has_ended or is_cut_short:
            env.reset()
            episodes += 1
    seconds = time.process_time() - start
    print(env.render())
    print(f"{steps} random steps in {episodes} episodes: {steps / seconds:,.0f} a second")


if __name__ == "__main__":
    main()
