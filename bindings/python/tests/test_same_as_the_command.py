"""The package gives what the command gives: levels, maps and errors."""

import json
import os
import subprocess
import sys

import pytest

import undercroft
from undercroft import Content, Dungeon


def test_a_thousand_levels_have_the_same_json(command):
    lines = command("generate", "--seeds", "1-25", "--depth", "all", "--format", "json").stdout
    ours = [level.json() for seed in range(1, 26) for level in Dungeon(seed).levels()]
    assert len(ours) >= 1000
    for own, theirs in zip(ours, lines.splitlines(), strict=True):
        assert own == theirs


def test_mods_options_and_branches_mean_the_same(command, branch_mod):
    dungeon = Dungeon(7, Content("dungeon", [branch_mod]), size=(90, 35), layout="bsp")
    assert {"1", "my_cellar:1", "my_cellar:2"} <= set(dungeon.addresses)
    options = ["--mod", branch_mod, "--size", "90x35", "--layout", "bsp", "--depth", "my_cellar:2"]
    options += ["--format", "json", "--no-definitions", "--resolved"]
    theirs = command("generate", "--seed", dungeon.share_code, *options)
    level = dungeon.level("my_cellar:2")
    assert level.json(definitions=False, resolved=True) + "\n" == theirs.stdout
    assert (level.address, level.depth) == ("my_cellar:2", json.loads(theirs.stdout)["difficulty"])


def test_a_level_prints_as_its_map(command):
    theirs = command("generate", "--pack", "station", "--seed", 3, "--depth", 2).stdout
    assert str(Dungeon(3, Content("station")).level(2)) in theirs


@pytest.mark.parametrize(
    ("call", "options"),
    [
        (lambda: Dungeon(1).level(200), "--seed 1 --depth 200"),
        (lambda: Dungeon(1).level("nowhere:1"), "--seed 1 --depth nowhere:1"),
        (lambda: Dungeon(1, plot="key_cycel"), "--seed 1 --plot key_cycel"),
        (lambda: Dungeon(1, size="5x5"), "--seed 1 --size 5x5"),
        (lambda: Dungeon("1@000000"), "--seed 1@000000"),
        (lambda: Dungeon("one"), "--seed one"),
    ],
)
def test_a_wrong_call_is_worded_alike(command, call, options):
    with pytest.raises(undercroft.UsageError) as caught:
        call()
    assert f": {caught.value}\n" in command("generate", *options.split()).stderr


def test_a_mistake_in_a_mod_is_worded_alike(command, tmp_path):
    path = tmp_path / "typo.toml"
    path.write_text('\npatch.monster.rat = { name = "é", helth = 5 }\n', encoding="utf-8")
    with pytest.raises(undercroft.ContentError) as caught:
        Content(mods=[path])
    assert str(caught.value) == command("generate", "--mod", path).stderr.strip()
    (problem,) = caught.value.problems
    assert (problem["file"], problem["line"]) == (str(path), 2)
    assert problem["excerpt"][problem["start"] : problem["end"]] == "helth"
    assert "health" in problem["mend"]


def test_no_folder_stands_in_for_the_built_in_packs(tmp_path):
    (tmp_path / "dungeon").mkdir()
    (tmp_path / "dungeon/pack.toml").write_text("this is not TOML")
    script = "import undercroft; print(undercroft.Content().digest)"
    environment = os.environ | {"UNDERCROFT_DATA": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=tmp_path)
    assert printed.decode().strip() == Content().digest
