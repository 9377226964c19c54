import math
import pickle

import numpy as np
import pytest

import rigcast
from rigcast import AimGoal, AlignGoal, CenterOfMassGoal, JointValue, PoleGoal, PoseGoal
from support import QUARTER_TURN_Z, TOOL_DOWN, assert_near, real_model, where


def test_a_real_robot_reaches(client):
    panda = real_model("urdf/**/panda.urdf")
    with pytest.warns(rigcast.RigWarning, match="overlap at rest"):
        client.load(panda)

    rig = rigcast.connect().rig("panda")
    answer = rig.solve_ik({"panda_hand": [0.4, 0.1, 0.5]})
    assert answer.reached
    position = rig.fk(answer.joints)["panda_hand"].position

    assert isinstance(position, np.ndarray)
    assert_near(position, [0.4, 0.1, 0.5])


def test_frames_are_arrays_in_the_usual_conventions(every_joint):
    frames = every_joint.fk({"n0": math.pi / 2}, ["n1", "n0"], point=[0, 2, 0])
    assert list(frames) == ["n0", "n1"]
    assert_near(frames["n1"].position, [-1, 1, 0])
    assert_near(frames["n1"].rotation, QUARTER_TURN_Z)
    assert_near(frames["n1"].matrix @ [0, 2, 0, 1], [-1, 1, 0, 1])
    assert_near(every_joint.fk(nodes="n3", relative_to="n1")["n3"].position, [2, 0, 0])
    with pytest.raises(KeyError):
        frames["n2"]
    assert len(frames) == 2


def test_the_jacobian_has_a_column_for_each_joint(arm):
    frame = arm.fk(nodes="tool", jacobian=True)["tool"]
    pose = arm.pose()
    assert frame.jacobian.shape == (6, 6)
    for joint, column in zip(frame.jacobian_joints, frame.jacobian.T):
        moved = where(arm, "tool", {joint: pose[joint] + 1e-6})
        assert_near((moved - frame.position) / 1e-6, column[:3])


def test_every_kind_of_joint_is_set_and_read(every_joint):
    given = {
        "n0": np.float32(0.5),
        "n1": (0.1, 0.2),
        "n2": QUARTER_TURN_Z,
        "n3": np.array([1, 2, 3]),
        "n4": [1, 2, 3, 0, 0, 0, 1],
        "n5": JointValue(scale=[2, 2, 2]),
    }
    revision = every_joint.set_pose(given)
    pose = every_joint.pose()
    assert pose.revision == revision
    assert list(pose) == list(given)
    assert pose["n0"] == 0.5
    assert_near(pose["n1"], [0.1, 0.2])
    assert_near(pose["n2"].rotation, QUARTER_TURN_Z)
    assert_near(pose["n3"], [1, 2, 3])
    assert pose["n4"] == JointValue([1, 2, 3], [0, 0, 0, 1])
    assert pose["n5"] == JointValue([0, 0, 0], [0, 0, 0, 1], [2, 2, 2])

    posed = where(every_joint, "n6")
    every_joint.reset()
    assert_near(where(every_joint, "n6"), [7, 0, 0])
    assert_near(where(every_joint, "n6", pose), posed)


def test_joints_give_their_kinds_columns_and_limits(arm, every_joint):
    joints = arm.joints()
    assert "right_finger" not in joints
    assert (joints["elbow"].node, joints["elbow"].kind) == ("upper_arm", "revolute")
    assert (joints["elbow"].lower, joints["elbow"].upper) == (-2.5, 2.5)
    assert joints["wrist_roll"].upper == math.inf
    assert every_joint.joints()["n2"].columns == slice(3, 7)


def test_limits_are_kept(arm):
    with pytest.raises(rigcast.InvalidArgumentError, match="elbow"):
        arm.set_pose({"elbow": 9})
    arm.set_pose({"elbow": 9, "waist": 1}, clamp=True)
    arm.reset("waist")
    assert (arm.pose()["elbow"], arm.pose()["waist"]) == (2.5, 0)


@pytest.mark.parametrize("goal", [
    [0.4, 0.1, 0.2, *TOOL_DOWN],
    PoseGoal(np.array([0.4, 0.1, 0.2]), TOOL_DOWN),
    [PoseGoal((0.4, 0.1, 0.2)), AlignGoal([0, 0, -1])],
    [PoseGoal((0.4, 0.1, 0.2)), AimGoal([0.4, 0.1, -5], priority=1)],
])
def test_forms_of_a_goal(arm, goal):
    before = arm.pose()
    answer = arm.solve_ik({"tool": goal})
    assert answer and answer.outcome == "reached" and not answer.applied
    frame = arm.fk(answer.joints)["tool"]
    assert_near(frame.position, [0.4, 0.1, 0.2])
    assert_near(frame.matrix[:3, 2], [0, 0, -1])
    assert arm.pose() == before


def test_a_frame_is_a_goal(arm):
    target = arm.fk({"waist": 1, "elbow": 1})["tool"]
    answer = arm.solve_ik({"tool": target})
    assert_near(arm.fk(answer.joints)["tool"].matrix, target.matrix)


def test_a_goal_out_of_reach_is_an_answer(arm):
    answer = arm.solve_ik({"tool": [5, 0, 0]})
    assert not answer and answer.outcome == answer.goals[0].outcome == "out_of_reach"
    left = np.linalg.norm(where(arm, "tool", answer.joints) - [5, 0, 0])
    assert answer.goals[0].position_error == pytest.approx(left)
    assert not arm.apply_ik({"tool": [5, 0, 0]}, only_if_reached=True).applied


def test_slack_frees_an_axis(arm):
    answer = arm.solve_ik({"tool": PoseGoal([0.4, 0.1, 9], position_slack=[0, 0, math.inf])})
    assert answer.reached
    assert_near(where(arm, "tool", answer.joints)[:2], [0.4, 0.1])
    assert arm.solve_ik({"tool": PoseGoal([1, 0, 0], position_slack=1)}).reached


def test_a_pole_turns_the_elbow(humanoid):
    hand = PoseGoal(where(humanoid, "left_upper_arm") + [0.3, 0, 0], stop_at="chest")
    heights = []
    for z in (-3, 0.9):
        pole = PoleGoal([0, 1, z], stop_at="chest", priority=1)
        answer = humanoid.solve_ik({"left_hand": hand, "left_forearm": pole})
        heights.append(where(humanoid, "left_forearm", answer.joints)[2])
    assert heights[0] < heights[1] - 0.05


def test_a_centre_of_mass_is_placed(arm):
    with arm.edit() as edit:
        edit.change_node("tool", mass=1)
    answer = arm.solve_ik({"": CenterOfMassGoal([0.3, 0.2, 0.4])})
    assert_near(where(arm, "tool", answer.joints), [0.3, 0.2, 0.4])


def test_options_reach_the_solver(arm):
    goals = {"tool": [0.3, 0.3, 0.3]}
    assert arm.solve_ik(goals, seed={"waist": 0.7}, lock="waist").joints.get("waist", 0.7) == 0.7
    capped = arm.solve_ik(goals, max_turn={"waist": 0.01, "forearm_roll": 0.01}, search="local")
    assert not capped.reached and "waist" in capped.blocking_joints
    assert not arm.solve_ik(goals, max_turn=0.01).reached
    many = arm.solve_ik({"tool": [0.4, 0.2, 0.3, 0, 1, 0.3, 0]}, max_solutions=4, with_trace=True)
    assert len(many.solutions) > 1 and many.solutions[0] == many.joints and len(many.trace)
    stiff, plain = (arm.solve_ik(goals, stiffness=each) for each in ({"elbow": 1e4}, None))
    assert abs(stiff.joints["elbow"] - 1.6) < abs(plain.joints["elbow"] - 1.6)


@pytest.mark.parametrize("goals, options, complaint", [
    ({"tool": [1, 2]}, {}, r"goal of 'tool' has the shape \(2,\)"),
    ({"tool": "1,2,3"}, {}, "goal of 'tool' takes numbers"),
    ({"tool": [1, None, 3]}, {}, "goal of 'tool' takes numbers"),
    ({"tool": np.zeros((2, 3))}, {}, "goal of 'tool': 'position' takes 3 numbers"),
    ({"tool": PoseGoal(rotation=[0, 0, 1])}, {}, "'rotation' takes 4 numbers"),
    ({"tool": [1, 2, math.nan]}, {}, "position"),
    ([1, 2, 3], {}, "a dict by node name"),
    ({"tool": [1, 2, 3]}, {"search": "fastes"}, "did you mean 'fastest'"),
    ({"tool": [1, 2, 3]}, {"max_iterations": -1}, "'max_iterations' cannot be -1"),
    ({"tool": [1, 2, 3]}, {"seed": {"elbow": [1] * 5}}, "joint 'elbow': no joint takes"),
])
def test_bad_input_is_named(arm, goals, options, complaint):
    with pytest.raises(rigcast.InvalidArgumentError, match=complaint):
        arm.solve_ik(goals, **options)


def test_an_unknown_option_is_a_type_error(arm):
    with pytest.raises(TypeError, match="did you mean 'seed'"):
        arm.solve_ik({"tool": [1, 2, 3]}, seeed={})


def test_joints_that_are_not_a_dict_are_refused_plainly(arm):
    with pytest.raises(rigcast.InvalidArgumentError, match="'joints' takes a dict by name"):
        arm.fk("tool")


def test_results_can_be_sent_to_another_process(humanoid):
    watched = next(humanoid.watch())
    results = humanoid.pose(), humanoid.fk(), watched
    pose, frames, seen = pickle.loads(pickle.dumps(results))
    assert pose["neck"] == seen["neck"] == watched["neck"]
    assert_near(frames["head"].position, where(humanoid, "head"))
