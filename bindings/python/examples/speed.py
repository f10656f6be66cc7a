"""Times a level with its two arrays, beside `undercroft verify` on the same levels.

Give the path of an optimised command: `python speed.py target/release/undercroft`.
"""

import os
import subprocess
import sys
import time

import undercroft

SEEDS = 200
ROUNDS = 3


def in_python(content: undercroft.Content) -> float:
    start = time.process_time()
    for seed in range(1, SEEDS + 1):
        dungeon = undercroft.Dungeon(seed, content)
        for depth in content.depths:
            level = dungeon.level(depth)
            assert level.walkable.shape == level.transparent.shape
    return time.process_time() - start


def by_command(command: str, content: undercroft.Content) -> float:
    levels = ["--seeds", f"1-{SEEDS}", "--depth", f"1-{content.depths[-1]}"]
    before = os.times()
    subprocess.run([command, "verify", "--threads", "1", *levels], check=True, capture_output=True)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def main() -> None:
    content = undercroft.Content()
    count = SEEDS * len(content.depths)
    rounds = [(in_python(content), by_command(sys.argv[1], content)) for _ in range(ROUNDS)]
    python, command = (min(seconds) / count * 1000 for seconds in zip(*rounds, strict=True))
    print(f"Python {python:.3f} ms, the command {command:.3f} ms: {python / command:.2f} times")


if __name__ == "__main__":
    main()
