"""The tests run against the installed package, and compare it with the command of this checkout."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[3]
COMMAND = os.environ.get("UNDERCROFT_COMMAND", CHECKOUT / "target/debug/undercroft")
BRANCH = '[branch.my_cellar]\nfrom = "2-3"\ndepths = 2\nharder = 2\n'

Run = Callable[..., subprocess.CompletedProcess[str]]


@pytest.fixture
def command() -> Run:
    def run(*arguments: object) -> subprocess.CompletedProcess[str]:
        environment = os.environ | {"UNDERCROFT_DATA": str(CHECKOUT / "data"), "NO_COLOR": "1"}
        line = [str(word) for word in (COMMAND, *arguments)]
        return subprocess.run(line, capture_output=True, encoding="utf-8", env=environment)

    return run


@pytest.fixture
def branch_mod(tmp_path: Path) -> Path:
    path = tmp_path / "my_cellar.toml"
    path.write_text(BRANCH)
    return path
