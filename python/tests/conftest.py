import subprocess
import sys
from pathlib import Path

import pytest

pytest_plugins = ["pytester"]


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def soap(root):
    return root / "properties" / "soap"


@pytest.fixture(scope="session")
def command():
    """Runs the command that the package installs."""

    def run(*arguments):
        program = Path(sys.executable).with_name("tracecheck")
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)

    return run
