#!/usr/bin/env python3
"""Finishes each level on standard input, knowing only of keys and switches.

    undercroft generate --mod examples/keys_and_switches.toml --seeds 1-25 --depth 1-40 \\
        --format json | python3 examples/finish_levels.py

docs/formats.md describes the fields that it reads.
"""

import json
import sys


def beside(cell):
    x, y = cell
    return {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}


def flood(start, ground):
    """The ground that can be walked to from some cells."""
    reached, edge = set(), start & ground
    while edge:
        reached |= edge
        edge = {step for cell in edge for step in beside(cell) if step in ground} - reached
    return reached


def finish(level):
    """Gives the number of openers used, or None if the level cannot be finished."""
    rows = enumerate(level["walk"])
    ground = {(x, y) for y, row in rows for x, sign in enumerate(row) if sign in ".+"}
    openers = [opener for opener in level["openers"] if opener["kind"] in ("key", "lock", "switch")]
    reached, used = beside(level["up"]), set()
    while True:
        reached = flood(reached, ground)
        ready = {
            opener["id"]
            for opener in openers
            if tuple(opener["from"]) in reached and used.issuperset(opener["needs"])
        }
        if ready <= used:
            break
        used |= ready
        for gate in level["gates"]:
            if used.issuperset(gate["needs"]):
                ground.update(map(tuple, gate["cells"]))
    # The last depth has no stairs down, and is left by the way in.
    way_out = level["down"] or level["up"]
    all_open = all(used.issuperset(gate["needs"]) for gate in level["gates"])
    return len(used) if all_open and beside(way_out) & reached else None


def main():
    total = finished = openers = 0
    for level in map(json.loads, sys.stdin):
        total += 1
        used = finish(level)
        if used is None:
            print(f"stuck on seed {level['seed']}, depth {level['depth']}", file=sys.stderr)
        else:
            finished += 1
            openers += used
    print(f"finished {finished} of {total} levels, using {openers} keys and switches")
    return 0 if finished == total > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
