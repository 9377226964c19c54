import numpy as np
import pytest

import rigcast
from rigcast import Layer, Track
from support import QUARTER_TURN_Z, assert_near, where


def test_tracks_come_back_as_they_went(every_joint):
    turns = [[0, 0, 0, 1], QUARTER_TURN_Z]
    every_joint.clips.create("a", [
        Track("n0", [0, 1], [0, 1], None, "cubic", in_tangents=[0, 2], out_tangents=[3, 0]),
        Track("n2", [0, 2], turns, "rotation", "step"),
    ])
    scalar, ball = every_joint.clips.tracks("a")
    assert (scalar.channel, scalar.interpolation) == (None, "cubic")
    assert_near(scalar.out_tangents, [3, 0])
    assert (ball.joint, ball.channel, ball.interpolation) == ("n2", "rotation", "step")
    assert_near(ball.values, turns)
    assert every_joint.clips.create("b", [scalar, ball]).hash == every_joint.clips.info("a").hash
    with pytest.raises(rigcast.NotFoundError, match="no clip 'c'; there are: a, b"):
        every_joint.clips.tracks("c")


def test_a_long_clip_is_uploaded(arm):
    times = np.arange(600_000) / 100
    assert arm.clips.create("long", [Track("waist", times, np.sin(times))]).key_count == len(times)
    assert_near(arm.clips.keys("long"), times, 0)
    assert_near(arm.clips.tracks("long")[0].values, np.sin(times), 0)


def test_keys_are_set_moved_and_deleted(arm):
    clips = arm.clips
    clips.create("turn")
    for time in range(4):
        arm.set_pose({"waist": time / 4})
        clips.set_key("turn", time, "waist", interpolation="linear")
    assert_near(arm.fk(clip="turn", time=2)["tool"].position, where(arm, "tool", {"waist": 0.5}))
    with pytest.raises(rigcast.InvalidArgumentError, match="give `clip` too"):
        arm.fk(time=2)
    clips.move_key("turn", 3, 5)
    clips.delete_key("turn", 1)
    assert clips.keys("turn").tolist() == [0, 2, 5]
    clips.copy("turn", "copy")
    assert clips.trim("copy", 1, 3).end_time == 2
    clips.rename("copy", "short")
    clips.delete("turn")
    assert [clip.name for clip in clips.list()] == ["short"]


def test_a_block_is_recorded_unless_it_fails(arm):
    with arm.clips.record("take"):
        arm.set_pose({"waist": 1})
    assert arm.clips.tracks("take")[0].values[-1] == 1
    with pytest.raises(ZeroDivisionError), arm.clips.record("spoilt"):
        arm.set_pose({"waist": 1 / 0})
    arm.clips.start_recording("again")
    arm.reset()
    arm.clips.stop_recording("renamed")
    assert [clip.name for clip in arm.clips.list()] == ["take", "renamed"]


def test_a_path_is_baked(arm):
    seen = []
    line = [[0.4, -0.2, 0.3], [0.4, 0.2, 0.3]]
    baked = arm.clips.bake_path(
        "line", [0, 1], {"tool": line}, fps=20, progress=lambda *counts: seen.append(counts)
    )
    assert (baked.frames_missed, baked.clip.name, seen[-1]) == (0, "line", (21, 21))
    assert_near(arm.fk(clip="line", time=0.5)["tool"].position, [0.4, 0, 0.3])


def test_playback_and_baking_show_the_same_layers(humanoid):
    playback, layers = humanoid.playback, [Layer("wave", subtree="right_upper_arm")]
    assert playback.state() is None
    assert not playback.play("walk", paused=True, layers=layers).playing
    assert playback.seek(0.5).time == 0.5
    humanoid.clips.bake("walk", "both", layers=layers, fps=20)
    baked = humanoid.fk(clip="both", time=0.5)["right_hand"].position
    assert_near(where(humanoid, "right_hand"), baked, 1e-3)

    changed = playback.change(speed=2, loop=True)
    assert (changed.speed, changed.loop, len(changed.layers)) == (2, True, 1)
    assert not playback.change(layers=[]).layers
    assert playback.resume().playing and not playback.pause().playing
    playback.stop()
    assert playback.state() is None
