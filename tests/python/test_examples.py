import re
import subprocess
import sys

import numpy as np
import pytest

import rigcast
from support import EXAMPLES, ROOT, assert_near, python_environment, where


def run(*arguments, folder, text=""):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=python_environment(),
        input=text,
        text=True,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout


def test_trace_circle(arm, tmp_path):
    run(EXAMPLES / "python/trace_circle.py", folder=tmp_path)
    assert arm.playback.state().playing
    assert np.linalg.norm(where(arm, "tool") - [0.42, 0, 0.15]) == pytest.approx(0.12, abs=1e-3)


def test_reachable_space(arm, tmp_path):
    pytest.importorskip("matplotlib")
    printed = run(EXAMPLES / "python/reachable_space.py", folder=tmp_path)
    reached, total = map(int, re.match(r"(\d+) of (\d+)", printed).groups())
    assert 0.2 < reached / total < 0.7
    assert (tmp_path / "reachable_space.png").read_bytes().startswith(b"\x89PNG")


def test_follow_targets(arm, tmp_path):
    arm.clips.create("sway", [rigcast.Track("waist", [0, 1], [-1, -2])])
    arm.playback.play("sway", loop=True)
    lines = "".join(f"0.4 {y} 0.3\r\n\n" for y in np.linspace(0, 0.2, 50))
    run(EXAMPLES / "python/follow_targets.py", folder=tmp_path, text=lines)
    assert_near(where(arm, "tool"), [0.4, 0.2, 0.3])
    assert len(arm.history()) == 3


def test_the_manual_runs_from_top_to_bottom(rigcast_server, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    page = (ROOT / "docs/python.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    assert len(blocks) > 5
    run("-c", "\n".join([*blocks, "test_reach(rigcast.connect())"]), folder=tmp_path)
