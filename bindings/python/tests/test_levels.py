"""Arrays, lists, changes and saves."""

import json
import pickle
import subprocess
import sys
import threading
import typing

import jsonschema
import numpy as np
import pytest
from typeguard import CollectionCheckStrategy, check_type

import undercroft
from undercroft import Content, Dungeon, Level, Machinery, Source


def some_levels(content=None):
    return [Dungeon(seed, content).level(seed) for seed in range(1, 41, 2)]


def assert_is(value, hint):
    check_type(value, hint, collection_check_strategy=CollectionCheckStrategy.ALL_ITEMS)


def test_arrays_are_indexed_by_row_and_agree_with_the_json():
    for level in some_levels():
        document = json.loads(level.json())
        walk, sight = (
            np.array([list(row) for row in document[grid]]) for grid in ("walk", "sight")
        )
        assert level.walkable.shape == (level.height, level.width)
        is_plain = walk != "G"
        assert (level.walkable == np.isin(walk, list(".=+<>^")))[is_plain].all()
        assert (level.transparent == (sight == ".")).all()
        names = level.content.names("tile")
        ground = [[document["stacks"][n]["ground"] for n in row] for row in document["cells"]]
        assert np.array(names)[level.tiles("ground")].tolist() == ground
        assert level.picture().colors.shape == (level.height, level.width, 3)


def test_a_levels_arrays_cannot_be_changed_by_mistake():
    with pytest.raises(ValueError, match="read-only"):
        Dungeon(42).level(3).walkable[0, 0] = True


def test_lists_are_what_their_types_say(branch_mod):
    names = ["items", "monsters", "machines", "exits", "one_ways", "plot", "gates", "openers"]
    for level in some_levels(Content(mods=[branch_mod])):
        for name in [*names, "walkthrough"]:
            hint = typing.get_type_hints(getattr(Level, name).fget)["return"]
            assert_is(getattr(level, name), hint)


def test_json_follows_its_schema(branch_mod):
    schema = undercroft.level_schema()
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    levels = some_levels() + [Dungeon(1, Content("station")).level(3)]
    levels += [Dungeon(1, Content(mods=[branch_mod])).level(at) for at in (2, 3, "my_cellar:2")]
    for nth, level in enumerate(levels):
        document = json.loads(level.json(definitions=nth % 2 == 0, resolved=nth % 3 == 0))
        validator.validate(document)
        assert set(document) <= set(schema["properties"])
    for damage in ({"up": [1]}, {"sight": ["#x"]}, {"gates": [{}]}, {"wiring": [{"when": 1}]}):
        assert not validator.is_valid(document | damage)


def test_rows_are_resolved_for_a_depth():
    mod = '[monster.imp_]\nglyph = "i"\ncolor = "#ff0000"\ndamage = { 1 = "1-3", 11 = "2d6+9" }'
    content = Content(mods=[Source(mod)])
    imp = content.row("monster", "imp_", depth=6)
    assert (imp["damage"], imp["speed"], imp["does"]) == ({"least": 6, "most": 12}, 100, ())
    with pytest.raises(undercroft.UsageError, match="`imp_`"):
        content.row("monster", "imp__")


def test_a_changed_level_is_proved_again():
    level = Dungeon(42).level(3)
    x, y = level.down
    sides = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
    walled = level.changed({(x, y): "wall" for x, y in sides if level.walkable[y, x]})
    assert walled != level and walled.walkable.sum() < level.walkable.sum()
    for call in (walled.prove, lambda: walled.gates, walled.json):
        with pytest.raises(undercroft.Fault) as caught:
            call()
        assert f"at {list(caught.value.at)}" in str(caught.value)
    assert len(walled.items) == len(level.items)
    level.prove()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda level: level.changed({(-1, 0): "wall"}), "off the map"),
        (lambda level: level.changed({(1, 1): "wal"}), "`wall`"),
        (lambda level: level.tiles("roof"), "`surface`"),
        (lambda level: level.content.names("tiles"), "tile"),
        (lambda level: Machinery(level).cue("kicked", (1, 1)), "`bumped`"),
        (lambda level: Machinery(level).step_on((1, 10**6)), "off the map"),
        (lambda level: Dungeon(1).level(0), "names no level"),
        (lambda level: Dungeon(1, layout="maze"), "`bsp`"),
    ],
)
def test_a_wrong_name_or_cell_is_refused_with_its_mend(call, words):
    with pytest.raises(undercroft.UsageError, match=words):
        call(Dungeon(42).level(3))


def test_a_lever_opens_its_gate_when_the_json_says():
    pulled = 0
    for level in some_levels():
        for gate in level.gates:
            if [step["action"] for step in gate["how"]] != ["pull"]:
                continue
            lever = gate["how"][0]["at"]
            machinery = Machinery(level)
            foreseen = machinery.foresee("bumped", lever)
            assert_is(foreseen, tuple[undercroft.types.Happening, ...])
            if not any(it["kind"] == "changed" and it["at"] in gate["cells"] for it in foreseen):
                continue  # It waits on some logic, or on a fire.
            assert machinery.level == level
            machinery.cue("bumped", lever)
            machinery = pickle.loads(pickle.dumps(machinery))
            machinery.advance(gate["turns"] + 1)
            tiles = np.array(level.content.names("tile"))[machinery.level.tiles()]
            assert tuple(tiles[y, x] for x, y in gate["cells"]) == gate["becomes"]
            pulled += 1
    assert pulled >= 5


def test_all_can_be_pickled_with_their_mods():
    content = Content(mods=[Source("patch.monster.rat.health = 77")])
    dungeon = Dungeon(5, content)
    level = dungeon.level(4)
    script = """
import pickle, sys
content, dungeon, level = pickle.load(sys.stdin.buffer)
assert content.row("monster", "rat")["health"] == 77 and dungeon.level(4) == level
print(level.json())"""
    saved = pickle.dumps((content, dungeon, level))
    printed = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script], input=saved)
    assert printed.decode().strip() == level.json()
    assert Level.from_json(level.json()) == level
    for text in ("", "{}", level.save()[:-200]):
        with pytest.raises(undercroft.ReadError):
            Level.load(text)


def test_other_threads_run_while_a_level_is_built():
    dungeon = Dungeon(1, size=(400, 400))
    built = []
    builder = threading.Thread(target=lambda: built.append(dungeon.level(1)))
    usual = sys.getswitchinterval()
    # A thread now gives up the GIL only of its own accord.
    sys.setswitchinterval(1000)
    try:
        builder.start()
        ran_meanwhile = not built
        builder.join()
    finally:
        sys.setswitchinterval(usual)
    assert ran_meanwhile and built[0].width == 400
