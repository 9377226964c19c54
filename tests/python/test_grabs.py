import pytest

import rigcast
from support import assert_near


def test_only_a_humanoid_has_grips(humanoid, arm):
    grips = {grip.node: grip for grip in humanoid.grabs.grips()}
    bones = humanoid.body.bones()
    roles = ("hips", "head", "left_hand", "right_hand", "left_foot", "right_foot")
    assert set(grips) == {bones[role] for role in roles}
    assert not grips[bones["hips"]].HasField("detail_length")
    assert 0 < grips[bones["left_hand"]].detail_length < bones.leg_length / 100
    assert arm.grabs.grips() == []


def test_a_pull_holds_the_point_where_it_is_and_a_turn_leads_with_the_rotation(arm):
    pull = arm.grabs.plan("tool", [0, 0, 0.1])
    [goal] = pull.step.problem.goals
    place = goal.pose.position
    assert (pull.step.rig, goal.node, goal.pose.HasField("rotation")) == ("arm", "tool", False)
    assert_near([place.x, place.y, place.z], (arm.fk()["tool"].matrix @ [0, 0, 0.1, 1])[:3])

    turn = arm.grabs.plan("tool", motion="turn")
    assert turn.step.problem.goals[turn.leading_goal].pose.HasField("rotation")


def test_a_limb_leaves_the_root_and_the_root_carries_the_body(humanoid):
    hand = humanoid.grabs.plan("left_hand").step.problem
    assert not hand.root_motion
    assert any(setting.stiffness > 1 for setting in hand.joint_settings.values())
    assert humanoid.grabs.plan(humanoid.body.bones()["hips"]).step.problem.root_motion


def test_natural_posing_and_the_floor_apply_only_to_a_humanoid(humanoid, arm):
    person = humanoid.grabs.plan("left_hand", [0.05, 0, 0], natural=True, on_floor=True)
    assert person.step.problem.natural and person.step.problem.HasField("floor")
    assert person.step.problem.goals[0].pose.point.x == pytest.approx(0, abs=1e-12)
    robot = arm.grabs.plan("tool", natural=True, on_floor=True).step.problem
    assert not robot.natural and not robot.HasField("floor")


def test_a_pin_in_the_way_is_moved_instead(arm):
    arm.pins.set("tool", name="hold")
    for plan in (arm.grabs.plan("tool"), arm.grabs.plan(pin="hold")):
        assert [pin.name for pin in plan.step.pins] == ["hold"]
        assert not plan.step.problem.goals


def test_what_cannot_be_grabbed_is_refused(arm):
    with pytest.raises(rigcast.FailedPreconditionError, match="no joint moves node 'base'"):
        arm.grabs.plan("base")
    with pytest.raises(rigcast.NotFoundError, match="no pin named 'hold'"):
        arm.grabs.plan(pin="hold")
    with pytest.raises(rigcast.InvalidArgumentError, match="give the node or the pin"):
        arm.grabs.plan()
