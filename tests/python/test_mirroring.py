"""Streams of joint states, and markers."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest

import rigcast
from support import PATIENCE, assert_near


def watch_until(rig, condition):
    return next(pose for pose in rig.watch(seconds=PATIENCE, wait=True) if condition(pose))


def test_a_ros_state_is_shown_as_it_is_and_nothing_is_stored(arm):
    state = SimpleNamespace(
        name=["elbow", "grip", "right_finger", "caster"], position=(2.9, 0.01, -0.0102, 7)
    )
    with pytest.warns(rigcast.RigWarning, match="passing over caster") as caught:
        with arm.stream() as stream:
            for _ in range(2000):
                stream.send(state)
            pose = watch_until(arm, lambda pose: pose["elbow"] == 2.9)
    assert len(caught) == 1
    assert pose["grip"] == 0.01
    assert [list(each.joints_beyond_limits) for each in pose.streams] == [["elbow"]]
    assert (arm.pose()["elbow"], arm.info().revision) == (1.6, 1)


def test_a_source_goes_quiet_and_comes_back(arm):
    with arm.stream() as stream:
        stream.send(["waist"], [1])
        assert watch_until(arm, lambda pose: pose.streams[0].quiet)["waist"] == 1
        poses = arm.watch(seconds=PATIENCE)
        next(poses)
        stream.send({"waist": 2})
        assert not next(pose for pose in poses if pose["waist"] == 2).streams[0].quiet


def test_keeping_stores_one_change_within_the_limits(arm):
    with arm.stream() as stream:
        stream.send({"elbow": 2.9})
        stream.send({"waist": 1})
        assert stream.keep() == 2
        stream.send({"waist": 2})
    assert (arm.pose()["elbow"], arm.pose()["waist"]) == (2.5, 1)


def test_a_robot_is_driven_from_where_it_is_mirrored(arm):
    with arm.stream() as stream:
        stream.send({"waist": 1.5, "grip": 0.01})
        watch_until(arm, lambda pose: pose["waist"] == 1.5)
        goals = {"tool": arm.fk()["tool"]}
        with arm.drag(time_step=0.01, with_joints=True) as drag:
            drag.move(goals)
            assert drag.wait().joints["waist"] == pytest.approx(1.5)
            drag.cancel()
        assert arm.apply_ik(goals, time_step=0.01).joints["waist"] == pytest.approx(1.5)


def test_a_stream_survives_a_restart_with_every_joint(rigcast_server, arm):
    with arm.stream() as stream:
        stream.send({"elbow": 1})
        rigcast_server.kill()
        stream.send({"waist": 2})
        rigcast_server.restart()
        assert watch_until(arm, lambda pose: pose["waist"] == 2)["elbow"] == 1
        assert stream.keep() == 2


@pytest.mark.parametrize(
    "state",
    [(["waist"], [1, 2]), (["a", "a"], [1, 2]), ({"waist": np.nan},), ("waist", [1]), ([1], [1]),
     ({"waist": 1e300},), ({"wai\nst": 1},), (["waist"],)],
)
def test_a_bad_state_raises_and_the_stream_goes_on(arm, state):
    with arm.stream() as stream:
        stream.send({"waist": 0.5})
        with pytest.raises(rigcast.InvalidArgumentError):
            stream.send(*state)
        stream.keep()
    assert arm.pose()["waist"] == 0.5


def test_a_stream_needs_its_rig_and_leaves_no_thread(client, arm):
    with pytest.raises(rigcast.NotFoundError):
        with client.rig("leg").stream():
            pass
    with pytest.raises(rigcast.FailedPreconditionError, match="with"):
        arm.stream().send({"waist": 1})
    for thread in threading.enumerate():
        if thread.name == "rigcast stream":
            thread.join(PATIENCE)
            assert not thread.is_alive()


def test_a_reachability_map_reaches_watchers_without_a_revision(arm):
    points = np.random.default_rng(3).random((100_000, 3))
    arm.markers.points("reach", points, color=points)
    info = watch_until(arm, lambda pose: pose.markers).markers["reach"]
    assert (info.kind, info.count, arm.info().revision) == ("points", 100_000, 1)
    kept = arm.markers.get("reach").points
    assert_near(kept.positions[-3:], points[-1], 1e-7)
    assert list(kept.colors[-1].to_bytes(4, "big")) == [*np.round(255 * points[-1]), 255]


def test_markers_of_each_kind_are_replaced_and_removed(arm):
    tool = arm.fk()["tool"]
    arm.markers.frames("a", tool)
    arm.markers.frames("b", [tool.matrix, np.eye(4)], size=0.1)
    first, second = (np.abs(arm.markers.get(name).frames.poses[:7]) for name in "ab")
    assert_near(first, second)
    arm.markers.lines("a", [[0, 0, 0], [1, 1, 1]], color=[1, 0, 0])
    arm.markers.label("c", "grasp here", node="tool")
    assert [each.kind for each in arm.markers.list()] == ["lines", "frames", "label"]
    arm.markers.remove("a", "never there")
    assert [each.name for each in arm.markers.list()] == ["b", "c"]
    arm.markers.clear()
    assert not arm.markers.list()


def test_a_bad_marker_changes_nothing(arm):
    arm.markers.points("a", [1, 2, 3])
    for error, change in [
        (rigcast.InvalidArgumentError, lambda: arm.markers.points("a", [1, 2, np.nan])),
        (rigcast.InvalidArgumentError, lambda: arm.markers.points("a", [1, 2, 3], color=np.eye(3))),
        (rigcast.InvalidArgumentError, lambda: arm.markers.lines("a", np.eye(3), in_pairs=True)),
        (rigcast.InvalidArgumentError, lambda: arm.markers.frames("a", np.zeros(7))),
        (rigcast.InvalidArgumentError, lambda: arm.markers.label("a", "two\nlines")),
        (rigcast.NotFoundError, lambda: arm.markers.label("a", "text", node="tol")),
        (rigcast.ResourceExhaustedError, lambda: arm.markers.points("a", np.ones((200_001, 3)))),
    ]:
        with pytest.raises(error):
            change()
    assert list(arm.markers.get("a").points.positions) == [1, 2, 3]
