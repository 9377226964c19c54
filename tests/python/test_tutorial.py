import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from rigcast.testing import Server
from support import EXAMPLES, ROOT, python_environment

PROGRAMS = Path(os.environ["RIGCAST_SERVER_PROGRAM"]).parent

# A viewer that the reader leaves open takes one picture instead, from the same arguments.
PRELUDE = f"""
python3() {{ {shlex.quote(sys.executable)} "$@"; }}
rigcast-viewer() {{
  [[ $* == *--screenshot* ]] || set -- "$@" --screenshot "window-$1.png"
  command rigcast-viewer "$@" --size 160x120
}}
"""


def run(commands, folder, address):
    return subprocess.run(
        ["bash", "-euo", "pipefail", "-c", PRELUDE + commands.replace(" &\n", "\n")],
        cwd=folder,
        env=python_environment() | {
            "PATH": f"{PROGRAMS}:{os.environ['PATH']}", "RIGCAST_SERVER": address},
        text=True,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout


def assert_shows(printed, shown):
    for line in shown.splitlines():
        pattern = ".*".join(map(re.escape, line.split(" ...")))
        assert re.search(f"^{pattern}$", printed, re.M), f"no '{line}' in:\n{printed}"


def test_the_tutorial_runs_and_prints_what_it_shows(tmp_path, monkeypatch):
    if not (PROGRAMS / "rigcast-viewer").exists():
        pytest.skip("the viewer is not built")
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/tutorial.md").read_text()
    (_, start), *blocks = re.findall(r"^```(sh|text)\n(.*?)^```", page, re.M | re.S)

    # The server gets a port and a data folder of the test's own.
    program, flag, _, *files = shlex.split(start)
    assert (program, flag) == ("rigcast-server", "--data")
    with Server(*files) as server:
        for language, text in blocks:
            if language == "sh":
                printed = run(text, tmp_path, server.address)
            else:
                assert_shows(printed, text)

        server.restart()
        assert_shows(run("rigcast clip list arm", tmp_path, server.address), "swing ...")
        assert_shows(run("rigcast style list humanoid", tmp_path, server.address), "walking ...")

    assert (tmp_path / "swing.glb").read_bytes().startswith(b"glTF")
    assert {path.stem for path in tmp_path.glob("*.png")} == {
        "swing", "window-arm", "window-humanoid", "window-tentacle", "window-workcell"}
