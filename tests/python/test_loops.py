"""Every way of moving a rig keeps its loops closed. The gaps are worked out here, by geometry."""

import numpy as np
import pytest

import rigcast
from support import EXAMPLES, assert_near, where, write


@pytest.fixture
def linkage(client):
    return client.load(EXAMPLES / "linkage.rig")


@pytest.fixture
def delta(client):
    return client.load(EXAMPLES / "delta.rig")


def assert_closed(joints):
    """And assembled as at rest, with the pin above the line between the other two."""

    def up(angle, length):
        return length * np.array([np.sin(angle), np.cos(angle)])

    elbow = [0, 0.2] + up(joints["crank"], 0.1)
    pin = elbow + up(joints["crank"] + joints["coupler"] + np.pi / 2, 0.4)
    assert_near(pin, [0.4, 0.05] + up(joints["rocker"], 0.25), 2e-5)
    assert abs(joints["rocker"]) < 1


def test_pose_changes_undo_named_poses_and_reset(linkage):
    linkage.poses.save("motor only", "crank")
    for change in [
        lambda: linkage.set_pose({"crank": 3}),
        lambda: linkage.set_pose({"crank": -20}),
        linkage.undo,
        lambda: linkage.poses.apply("motor only"),
        lambda: linkage.set_pose({"rocker": 0.2}),
        lambda: linkage.reset("crank"),
        lambda: linkage.apply_ik({"frame": [0, 0, 0]}, seed={"crank": 2}),
        linkage.reset,
    ]:
        before = linkage.pose().vector
        change()
        assert (linkage.pose().vector != before).any()
        assert_closed(linkage.pose())


def test_what_cannot_close_is_refused_and_changes_nothing(linkage):
    with pytest.raises(rigcast.FailedPreconditionError, match="loop 'pin' cannot close"):
        linkage.set_pose({"rocker": 1.2})
    with pytest.raises(rigcast.InvalidArgumentError, match="'pin' cannot close at rest"):
        with linkage.edit() as edit:
            edit.change_node("rocker", transform={"translation": [2, 0, 0]})
    with pytest.raises(rigcast.Error, match="nowhere"):
        with linkage.edit() as edit:
            edit.set_loop("nowhere")
    assert linkage.info().revision == 1


def test_a_file_whose_loop_cannot_close_is_not_loaded(client, tmp_path):
    text = (EXAMPLES / "linkage.rig").read_text()
    (tmp_path / "bad.rig").write_text(text.replace("point { x: 0.4 }", "point { x: 4 }"))
    with pytest.raises(rigcast.InvalidArgumentError, match="cannot close at rest"):
        client.load(tmp_path / "bad.rig")
    assert not client.rigs()


def test_playback_bakes_streams_and_sliders_move_the_passive_joints(linkage):
    linkage.playback.play("turn", time=0.7, paused=True)
    assert linkage.pose()["crank"] == pytest.approx(0.7 * np.pi)
    assert_closed(linkage.pose())
    linkage.clips.bake("turn", "baked", fps=10, retime=100)
    assert {each.joint for each in linkage.clips.tracks("baked")} == set(linkage.joints())
    linkage.playback.play("baked", time=1.234, paused=True)
    assert_closed(linkage.pose())
    linkage.playback.stop()

    with linkage.stream() as stream:
        stream.send({"crank": 2.5})
        assert_closed(next(pose for pose in linkage.watch() if pose["crank"] == 2.5))
    with linkage.drag(with_joints=True) as drag:
        drag.move(joints={"crank": -2})
        assert_closed(drag.wait().joints)


def test_a_delta_robots_motors_and_tool_agree_both_ways(delta):
    targets = np.random.default_rng(2).uniform([-0.15, -0.15, 0.1], [0.15, 0.15, 0.25], (50, 3))
    answers = delta.solve_ik_batch({"tool": targets})
    assert answers.reached.all()
    motors = {name: answers.joints[name] for name in ("a/motor", "b/motor", "c/motor")}
    assert_near(delta.fk_batch(motors, "tool")["tool"].position, targets)
    for turn, angles in zip(np.radians([0, 120, 240]), motors.values()):
        radius = 0.15 + 0.25 * np.cos(angles) - 0.04
        height = 0.8 - 0.25 * np.sin(angles) - 0.06
        elbows = np.column_stack([radius * np.cos(turn), radius * np.sin(turn), height])
        assert_near(np.linalg.norm(elbows - targets, axis=1), np.full(50, 0.6))
    assert_near(where(delta, "tool", {name: each[0] for name, each in motors.items()}), targets[0])


def test_a_goal_that_the_slides_could_meet_but_the_rods_cannot_is_not_reached(delta):
    answer = delta.apply_ik({"tool": [0, 0, -1]})
    assert not answer
    assert -0.2 < where(delta, "tool")[2] < 0
    assert_near(where(delta, "a/left_end"), where(delta, "platform") + [0.04, 0.04, 0])


def test_loops_survive_a_restart_and_an_export(client, rigcast_server, linkage, tmp_path):
    linkage.set_pose({"crank": 2})
    rigcast_server.restart()
    again = client.load(linkage.export(tmp_path / "again.rig")[-1])
    assert again.loops() == linkage.loops() != {}
    assert again.joints()["rocker"].passive
    assert_near(again.pose().vector, linkage.pose().vector)
    with pytest.warns(rigcast.RigWarning) as caught:
        linkage.export(tmp_path / "linkage.glb")
    assert any("closed loops" in str(each.message) for each in caught)


def test_a_slider_keeps_the_speed_limit_of_the_motor_that_it_pulls_along(linkage):
    with linkage.drag(time_step=0.01, with_joints=True) as drag:
        drag.move(joints={"rocker": 0.3})
        answer = drag.wait()
    assert (answer.outcome, answer.blocking_joints) == ("blocked_by_limits", ["crank"])
    assert 0.05 < answer.joints["crank"] <= 0.06
    assert_closed(answer.joints)


def test_a_slider_does_not_leap_a_stretch_in_which_the_loop_is_open(linkage):
    linkage.set_pose({"crank": 1})
    with linkage.edit() as edit:
        edit.set_limits("rocker", (-0.2, 0.2))
    assert 0.4 < linkage.pose()["crank"] < 0.55
    with linkage.drag() as drag:
        drag.move(joints={"crank": 2.9})
        assert drag.wait().open_loops == ["pin"]


def test_without_passive_joints_every_value_that_is_given_is_meant(linkage):
    with linkage.edit() as edit:
        edit.change_joint("rocker", passive=False)
        edit.change_joint("coupler", passive=False)
    with pytest.raises(rigcast.FailedPreconditionError):
        linkage.set_pose({"crank": 1, "rocker": 0})
    linkage.set_pose({**linkage.pose(), "crank": 1})
    assert_closed(linkage.pose())


def test_one_rods_passive_joint_moves_the_whole_delta(delta):
    delta.set_pose({"slide_z": -0.05})
    assert delta.pose()["b/motor"] > 0.1


def test_motors_that_lag_are_named_and_no_goal_is_blamed(delta):
    answer = delta.solve_ik({"tool": [0.1, 0, 0.2]}, time_step=0.01)
    assert answer.outcome == "blocked_by_limits"
    assert "b/motor" in answer.blocking_joints


FIVE_BAR = """
nodes { name: "a" transform { translation { x: -0.2 } } joint { continuous {} } }
nodes { name: "b" transform { translation { x: 0.2 } } joint { continuous {} } }
nodes { name: "a2" parent: "a" transform { translation { y: 0.3 } }
        joint { continuous {} passive: true } }
nodes { name: "b2" parent: "b" transform { translation { y: 0.3 } }
        joint { continuous {} passive: true } }
nodes { name: "pen" parent: "a2" transform { translation { x: 0.2 y: 0.25 } } }
loops { node: "pen" other_node: "b2" points { other_point { x: -0.2 y: 0.25 } } }
"""


def test_what_is_reached_is_where_the_motors_alone_would_put_it(client, tmp_path):
    rig = client.load(write(tmp_path / "five.rig", FIVE_BAR))
    targets = np.linspace([0, 0.55, 0], [0, 0.1, 0], 91)
    for answers in (rig.solve_ik_path({"pen": targets}), rig.solve_ik_batch({"pen": targets})):
        assert 20 < answers.reached.sum() < 91
        motors = {name: answers.joints[name][answers.reached] for name in "ab"}
        assert_near(rig.fk_batch(motors, "pen")["pen"].position, targets[answers.reached], 2e-3)
