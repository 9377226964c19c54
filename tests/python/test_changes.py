import math

import numpy as np
import pytest

import rigcast
from rigcast import v1
from support import EXAMPLES, assert_near, where


def test_edits_are_one_change(arm):
    before = arm.info().revision
    with arm.edit() as edit:
        edit.set_material("red", color=[0.8, 0.1, 0.1], alpha_mode="opaque")
        edit.add_node(
            "lid",
            "base",
            transform={"translation": np.array([1, 0, 0])},
            joint={"revolute": {"axis": [0, 1, 0], "limits": (0, math.inf)}},
            shapes=[{"box": {"size": [0.1, 0.1, 0.01]}}],
            material="red",
        )
        edit.set_limits("elbow", (-1, 1))
        edit.remove_node("right_finger")
    assert edit.revision == before + 1
    joints = arm.joints()
    assert (joints["lid"].lower, joints["lid"].upper, joints["elbow"].upper) == (0, math.inf, 1)
    assert "right_finger" not in arm.nodes()
    assert_near(where(arm, "lid"), [1, 0, 0])

    matrix = np.eye(4)
    matrix[:3, 3] = [1, 2, 3]
    with arm.edit() as edit:
        edit.change_node("lid", transform=matrix, shapes=[], material="", remove_joint=True)
        edit.reparent_node("lid", "tool", keep_world=True)
        edit.remove_material("red")
    assert_near(where(arm, "lid"), [1, 2, 3])
    assert (arm.nodes()["lid"].parent, arm.nodes()["lid"].shape_count) == ("tool", 0)


def test_parts_come_from_files_and_are_edited_for_all_instances(arm):
    with arm.edit() as edit:
        edit.set_part("hand", EXAMPLES / "hand.rig")
        edit.set_part("spare", nodes={"name": "a"})
        edit.remove_part("spare")
        edit.add_node("left", part="hand")
        edit.add_node("right", part="hand")
    with arm.edit(part="hand") as edit:
        edit.add_node("watch")
    assert {"left/watch", "right/watch"} <= arm.nodes().keys()


def test_rotation_limits_are_set(humanoid):
    with humanoid.edit() as edit:
        edit.set_limits("neck", swing=0.1, twist=(-0.2, 0.3), twist_axis=[0, 0, 1])
    limits = humanoid.nodes()["head"].joint.ball.limits
    assert (limits.swing, limits.twist.upper) == (0.1, 0.3)


def test_edits_that_fail_change_nothing(arm):
    before = arm.info()
    with pytest.raises(rigcast.NotFoundError, match="absent"), arm.edit() as edit:
        edit.add_node("pen", "tool")
        edit.remove_node("absent")
    with pytest.raises(ValueError, match="did you mean 'transform'"), arm.edit() as edit:
        edit.add_node("pen", "tool")
        edit.add_node("cap", transfrom={})
    with pytest.raises(rigcast.FailedPreconditionError, match="with rig.edit"):
        arm.edit().add_node("pen")
    assert arm.info() == before


def test_a_description_loads_back(client, humanoid):
    copy = client.load(humanoid.description(), "copy")
    assert copy.nodes() == humanoid.nodes()
    assert [rig.name for rig in client.rigs()] == ["copy", "humanoid"]


def test_pins_hold_through_an_applied_solve(humanoid):
    foot = where(humanoid, "left_foot")
    humanoid.pins.set("left_foot")
    humanoid.pins.set("head", rigcast.AimGoal([2, 0, 1.6], [1, 0, 0]), name="gaze", yielding=True)
    assert [pin.name for pin in humanoid.pins.list()] == ["gaze", "left_foot"]
    answer = humanoid.apply_ik({"pelvis": where(humanoid, "pelvis") - [0, 0, 0.1]})
    assert answer.applied and answer.revision == humanoid.info().revision
    assert len(answer.goals) == 1 and answer.goals[0].reached and answer.pins["left_foot"].reached
    assert_near(where(humanoid, "left_foot"), foot)
    humanoid.pins.remove("gaze")
    assert len(humanoid.pins.list()) == 1
    humanoid.pins.clear()
    assert humanoid.pins.list() == []


def test_a_pin_can_move_the_rig(arm):
    arm.pins.set("tool", [0.4, 0.1, 0.3], solve=True)
    assert_near(where(arm, "tool"), [0.4, 0.1, 0.3])


def test_named_poses(arm):
    arm.set_pose({"waist": 1, "elbow": 1})
    arm.poses.save("turned", "waist")
    arm.reset()
    assert arm.poses.get("turned")["waist"] == 1
    assert [(each.name, each.joint_count) for each in arm.poses.list()] == [("turned", 1)]
    arm.poses.apply("turned")
    assert (arm.pose()["waist"], arm.pose()["elbow"]) == (1, 1.6)
    arm.poses.delete("turned")
    assert arm.poses.list() == []


def test_undo_takes_back_the_callers_own_change(rigcast_server, arm):
    ann = rigcast_server.connect(user="Ånn").rig("arm")
    first = ann.set_pose({"waist": 1})
    arm.set_pose({"elbow": 1})
    assert ann.undo().target_revision == first
    assert (arm.pose()["waist"], arm.pose()["elbow"]) == (0, 1)
    ann.redo()
    [last] = arm.history(1)
    assert (last.user, last.kind) == ("Ånn", v1.CHANGE_KIND_REDO)
    with pytest.raises(rigcast.FailedPreconditionError):
        ann.redo()
    arm.restore(first)
    assert (arm.pose()["waist"], arm.pose()["elbow"]) == (1, 1.6)
    assert [change.revision for change in arm.history()] == [6, 5, 4, 3, 2, 1]


def test_a_stale_revision_is_refused(arm):
    revision = arm.pose().revision
    arm.expecting(revision).set_pose({"waist": 1})
    for change in (lambda rig: rig.set_pose({"waist": 2}), lambda rig: rig.poses.save("a")):
        with pytest.raises(rigcast.AbortedError):
            change(arm.expecting(revision))
    with pytest.raises(rigcast.InvalidArgumentError, match="a drag takes neither"):
        arm.expecting(revision).drag()


def test_a_request_id_applies_once(arm):
    assert arm.once("job-1").set_pose({"waist": 1}) == arm.once("job-1").set_pose({"waist": 1})
    assert len(arm.history()) == 2


def test_any_call_is_made_and_its_pages_merged(client, arm):
    reply = client.call(v1.DescribeRigRequest(rig="arm", page_size=3), v1.DescribeRigResponse)
    assert [node.name for node in reply.nodes] == list(arm.nodes())
    assert not reply.next_page_token
    with pytest.raises(TypeError, match="no call takes"):
        client.call(v1.GetPoseRequest(), v1.UndoResponse)


def test_pages_come_from_one_state(client, arm, monkeypatch):
    call, changes = client._connection.call, [{"waist": 1, "wrist_roll": 1, "elbow": 1}]

    def change_between_pages(request, response):
        if getattr(request, "page_token", "") and changes:
            arm.set_pose(changes.pop())
        return call(request, response)

    monkeypatch.setattr(client._connection, "call", change_between_pages)
    reply = client.call(v1.GetPoseRequest(rig="arm", page_size=3), v1.GetPoseResponse)
    assert {reply.joints[name].value for name in ("waist", "wrist_roll", "elbow")} == {1}
