"""The build scripts, and what they install."""

import json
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


def test_the_pages_lock_file_names_no_registry():
    lock = json.loads((PACKAGES.parents[1] / "viewer/web/package-lock.json").read_text())
    locked = {name: package for name, package in lock["packages"].items() if name}
    assert locked
    assert [name for name, package in locked.items() if "resolved" in package] == []
    assert [name for name, package in locked.items() if "integrity" not in package] == []
