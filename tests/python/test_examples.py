import json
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


def test_teleoperate(arm, tmp_path):
    """The tracker jumps at once, leaves the arm's reach, and comes back."""
    start = arm.pose()
    out_and_back = [*np.linspace(0.4, 1.2, 150), *np.linspace(1.2, 0.4, 150), *[0.4] * 50]
    lines = "".join(f"{x} 0.2 0.2\n" for x in out_and_back)
    printed = run(EXAMPLES / "python/teleoperate.py", folder=tmp_path, text=lines)
    commands = [json.loads(line) for line in printed.splitlines()]
    names = commands[0]["name"]
    assert names == start.names[:6] and len(commands) == len(out_and_back)
    speeds = np.diff([start.vector[:6], *(each["position"] for each in commands)], axis=0) / 0.01
    shares = np.abs(speeds) / [arm.joints()[name].max_speed for name in names]
    assert shares.max() == pytest.approx(1, abs=1e-9)
    assert_near(where(arm, "tool"), [0.4, 0.2, 0.2])


def manual_code(page):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    assert len(blocks) > 5
    return "\n".join(blocks)


@pytest.mark.parametrize("page", ["robots", "collisions", "humanoids"])
def test_a_page_runs_from_top_to_bottom(rigcast_server, tmp_path, page):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    run("-c", manual_code(f"docs/{page}.md"), folder=tmp_path)


def test_fixtures_of_wider_scope_are_shared(tmp_path):
    test = """
def test_first(rigcast_module_client, rigcast_session_client):
    assert not rigcast_module_client.rigs()
    rigcast_module_client.load(ARM)
    rigcast_session_client.load(ARM, __name__)

def test_second(rigcast_module_client, rigcast_session_client):
    assert len(rigcast_module_client.rigs()) == 1
    assert len(rigcast_session_client.rigs()) == int(__name__[-1])
"""
    for name in ("test_1.py", "test_2.py"):
        (tmp_path / name).write_text(f"ARM = {str(EXAMPLES / 'arm.rig')!r}\n{test}")
    assert "4 passed" in run("-m", "pytest", "-p", "rigcast.testing", folder=tmp_path)


def test_the_manual_runs_from_top_to_bottom(rigcast_server, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    code = manual_code("docs/python.md")
    run("-c", f"{code}\ntest_reach(rigcast.connect())", folder=tmp_path)
