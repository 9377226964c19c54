"""The build scripts on systems that they do not support."""

import subprocess
from pathlib import Path

import pytest

PACKAGES = Path(__file__).parents[2] / "scripts" / "packages.sh"


@pytest.mark.parametrize("system, version, accepted", [
    ("debian", "11", False), ("ubuntu", "22.04", False), ("debian", "12", True),
    ("debian", "13", True), ("debian", None, True), ("fedora", "9", True),
])
def test_a_system_that_is_too_old_is_named(tmp_path, system, version, accepted):
    release = tmp_path / "os-release"
    release.write_text(f'PRETTY_NAME="Some {system}"\nID={system}\n'
                       + (f'VERSION_ID="{version}"\n' if version else ""))
    run = subprocess.run(
        ["bash", "-euc", 'source "$1"; require_recent_system "$2"', "-", PACKAGES, release],
        capture_output=True, text=True)
    assert (run.returncode == 0) == accepted
    assert (f"Some {system} is too old" in run.stderr) != accepted
