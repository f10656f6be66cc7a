"""Stepping the game."""

import copy
import pickle

import numpy as np
import pytest
from test_levels import assert_is

import undercroft
from undercroft import Command, Dungeon, Game


def let_the_bot_play(game, commands):
    for _ in range(commands):
        if (command := game.bot_command()) is None:
            return
        if not game.step(command):
            command = Command.rest()
            game.step(command)
        yield command


def test_a_copy_and_a_save_go_on_as_the_game_does():
    game = Dungeon(42).play()
    for _ in let_the_bot_play(game, 3000):
        if game.status.depth == 2:
            break
    assert game.state()["address"] == "2"
    others = [copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
    for command in let_the_bot_play(game, 200):
        assert_is(game.state(), undercroft.types.State)
        for other in others:
            assert other.step(command.data)
            assert other.state() == game.state()
            assert (other.view() == game.view()).all()


def test_a_view_has_only_what_the_player_knows():
    level = Dungeon(42).level(3)
    game = Game(level)
    tiles, _, monsters, in_sight = game.view()
    x, y = game.status[:2]
    assert in_sight[y, x] and ((tiles >= 0) == in_sight).all() and not in_sight.all()
    assert (monsters >= 0).sum() == len(game.state()["creatures"]) < len(level.monsters)
    padded = np.pad(tiles, 50, constant_values=-1)
    assert (game.view(50)[0] == padded[y : y + 101, x : x + 101]).all()


def test_every_kind_of_command_is_one_that_the_game_knows():
    at = (np.int64(1), 2)
    commands = [Command.step(9, 9), Command.buy(at), Command.drop(99), Command.apply(99)]
    commands += [
        Command.apply(0, 99),
        Command.equip(99),
        Command.throw(99, at),
        Command.zap(99, at),
    ]
    game = Dungeon(1).play()
    assert not any(game.step(command) for command in [*commands, Command.take()])
    assert game.step(Command.search()) and game.step("rest") and game.status.turn == 2
    for wrong in ("dance", {"step": 1}, {"drop": -1}, {"cheat": "reveal"}):
        with pytest.raises(undercroft.UsageError):
            game.step(wrong)


def test_a_command_aimed_far_off_the_map_does_no_harm():
    far = (2**15 - 1, -(2**15))
    game = Dungeon(1).play()
    for slot in range(len(game.state()["pack"])):
        for command in (Command.throw(slot, far), Command.zap(slot, far), Command.buy(far)):
            game.step(command)
    assert game.step("rest")
