"""Speed limits, retiming, and what a roboticist hands to a controller."""

import pickle

import numpy as np
import pytest

import rigcast
from support import EXAMPLES, TOOL_DOWN, assert_near, where, write

ARM_JOINTS = ["waist", "shoulder", "elbow", "forearm_roll", "wrist_pitch", "wrist_roll"]

URDF = """<robot name="r"><link name="base"/><link name="a"/><link name="b"/>
  <joint name="fast" type="revolute"><parent link="base"/><child link="a"/>
    <limit lower="-3" upper="3" velocity="2.5" effort="1"/></joint>
  <joint name="unknown" type="revolute"><parent link="a"/><child link="b"/>
    <limit lower="-3" upper="3" velocity="0" effort="1"/></joint></robot>"""


def circle(count=200):
    angles = np.linspace(0, 2 * np.pi, count)
    return [0.4, 0, 0.2] + 0.12 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])


def speed_limits(rig, names):
    return np.array([rig.joints()[name].max_speed for name in names])


def assert_within_bounds(times, values, limits, acceleration):
    steps = np.diff(times)
    speeds = np.diff(values, axis=0) / steps[:, None]
    assert (np.abs(speeds) <= limits).all()
    spans = np.convolve(steps, [0.5, 0.5])
    changes = np.diff(speeds, axis=0, prepend=0, append=0)
    assert (np.abs(changes) / spans[:, None]).max() == pytest.approx(acceleration, rel=1e-3)


def test_speed_limits_come_from_urdf_and_survive_edits_exports_and_restarts(
    client, rigcast_server, tmp_path
):
    rig = client.load(write(tmp_path / "r.urdf", URDF))
    assert list(speed_limits(rig, ["fast", "unknown"])) == [2.5, np.inf]
    with pytest.warns(rigcast.RigWarning, match="'unknown'.*--max-speed"):
        rig.solve_ik({"b": rigcast.PoseGoal(rotation=[1, 0, 0, 1])}, time_step=0.01)
    with rig.edit() as edit:
        edit.change_joint("unknown", max_speed=4)
    rigcast_server.restart()
    again = client.load(rig.export(tmp_path / "again.rig")[-1])
    assert list(speed_limits(again, ["fast", "unknown"])) == [2.5, 4]


@pytest.mark.parametrize("time_step", [0, -1, np.nan, np.inf])
def test_a_bad_time_step_changes_nothing(arm, time_step):
    with pytest.raises(rigcast.InvalidArgumentError, match="time"):
        arm.apply_ik({"tool": [0.4, 0.1, 0.3]}, time_step=time_step)
    assert arm.info().revision == 1


def test_a_batch_keeps_the_time_step_in_every_row(arm):
    answers = arm.solve_ik_batch({"tool": circle(20)}, time_step=0.02)
    moved = np.abs(answers.values - arm.pose().vector[:6]) / 0.02
    assert (moved / speed_limits(arm, ARM_JOINTS)).max() == pytest.approx(1, abs=1e-9)


def test_a_path_is_true_only_if_every_step_reached_and_a_batch_is_as_it_was(arm):
    targets = circle(20)
    assert arm.solve_ik_path({"tool": targets})
    targets[7] = [5, 0, 0]
    assert not arm.solve_ik_path({"tool": targets})
    assert arm.solve_ik_batch({"tool": targets})


def test_a_path_reports_its_peak_speed_and_is_retimed_to_fit(arm):
    goals = {"tool": rigcast.PoseGoal(circle(), TOOL_DOWN)}
    times, limits = np.linspace(0, 0.2, 200), speed_limits(arm, ARM_JOINTS)
    with pytest.warns(rigcast.RigWarning, match="over its speed limit"):
        fast = arm.solve_ik_path(goals, times=times)
    shares = np.abs(np.diff(fast.values, axis=0)).max(axis=0) / times[1] / limits
    assert fast.peak_speed.joint == ARM_JOINTS[shares.argmax()]
    assert fast.peak_speed.speed / fast.peak_speed.limit == pytest.approx(shares.max())
    assert fast.min_time_step == pytest.approx(shares.max() * times[1])

    slow = arm.solve_ik_path(goals, times=times, retime=30)
    assert (slow.values == fast.values).all()
    assert_within_bounds(slow.times, slow.values, limits, 30)
    with pytest.raises(rigcast.InvalidArgumentError, match="200 steps and 2 times"):
        arm.solve_ik_path(goals, times=[0, 1])


def test_a_bake_is_retimed_in_its_keys(arm):
    goals = {"tool": rigcast.PoseGoal(circle(), TOOL_DOWN)}
    with pytest.warns(rigcast.RigWarning, match="over its speed limit"):
        arm.clips.bake_path("fast", np.linspace(0, 0.2, 200), goals)
    retiming = rigcast.Retiming(30, speed_share=0.5)
    reply = arm.clips.bake("fast", "slow", fps=1000, retime=retiming)
    assert reply.peak_speed.speed == pytest.approx(0.5 * reply.peak_speed.limit)
    tracks, times = arm.clips.tracks("slow"), arm.clips.keys("slow")
    values = np.column_stack([np.interp(times, each.times, each.values) for each in tracks])
    limits = speed_limits(arm, [each.joint for each in tracks])
    assert_within_bounds(times, values, 0.5 * limits, 30)


def test_names_and_vector_are_in_the_rigs_order_while_iteration_is_alphabetical(arm):
    pose = arm.pose()
    assert list(pose) == sorted(pose.names)
    assert pose.names == [*ARM_JOINTS, "grip"] == next(arm.watch()).names
    assert list(pose.vector) == [0, -0.25, 1.6, 0, 0.9, 0, 0.03]
    joints = pickle.loads(pickle.dumps(arm.solve_ik({"tool": [0.4, 0.1, 0.3]}).joints))
    assert joints.names == ARM_JOINTS
    assert list(joints.vector) == [joints[name] for name in ARM_JOINTS]


def test_a_vector_stands_for_a_pose_with_every_kind_of_joint(every_joint):
    every_joint.set_pose({"n0": 1, "n1": [1, 2], "n2": [0, 1, 0, 0], "n4": [1, 2, 3, 1, 0, 0, 0]})
    vector, place = every_joint.pose().vector, where(every_joint, "n6")
    every_joint.reset()
    assert_near(where(every_joint, "n6", vector), place)
    every_joint.set_pose(list(vector))
    assert_near(next(every_joint.watch()).vector, vector)
    with pytest.raises(rigcast.InvalidArgumentError, match=f"{len(vector)} numbers"):
        every_joint.set_pose(vector[1:])


def test_a_seed_may_be_the_whole_pose_or_the_joints_of_an_answer(arm):
    goals = {"tool": [0.3, 0.3, 0.2]}
    found = arm.solve_ik(goals, seed={"forearm_roll": 1}).joints.vector
    for seed in (found, [*found, 0.01]):
        assert_near(arm.solve_ik(goals, seed=seed).joints.vector, found)
    with pytest.raises(rigcast.InvalidArgumentError, match="7 numbers .* or 6 numbers"):
        arm.solve_ik(goals, seed=[0, 1])


def test_matrices_are_goals(arm):
    rows = np.random.default_rng(1).uniform(-1.5, 1.5, (20, 6))
    matrices = np.array([arm.fk([*row, 0], "tool")["tool"].matrix for row in rows])
    answers = arm.solve_ik_batch({"tool": matrices})
    for row, matrix in enumerate(matrices):
        assert_near(arm.fk(answers.pose(row), "tool")["tool"].matrix, matrix)
    turned = arm.solve_ik({"tool": rigcast.PoseGoal(rotation=matrices[0, :3, :3])})
    assert_near(arm.fk(turned.joints, "tool")["tool"].matrix[:3, :3], matrices[0, :3, :3])
    with pytest.raises(rigcast.InvalidArgumentError, match="transposed"):
        arm.solve_ik({"tool": matrices[0].T})
    with pytest.raises(rigcast.InvalidArgumentError, match="mirrors"):
        arm.solve_ik({"tool": np.diag([1, 1, -1, 1])})


def test_followers_are_accepted_where_they_agree(arm):
    state = {"grip": 0.01, "right_finger": -0.01}
    arm.set_pose(state)
    assert_near(where(arm, "right_finger", state), where(arm, "right_finger"))
    rows = arm.fk_batch({"right_finger": [-0.02, -0.01], "grip": [0.02, 0.01]}, "right_finger")
    assert_near(rows["right_finger"].position[1], where(arm, "right_finger"))
    with pytest.raises(rigcast.InvalidArgumentError, match="row 1: .* is a mimic"):
        arm.fk_batch({"right_finger": [-0.02, 0.01], "grip": [0.02, 0.01]})


def test_the_centre_of_mass_follows_the_pose_and_the_reference(arm):
    with arm.edit() as edit:
        edit.change_node("base", mass=3)
        edit.change_node("tool", mass=1)
    frames = arm.fk({"waist": 1}, "tool", center_of_mass=True)
    assert frames.mass == 4
    assert_near(frames.center_of_mass, frames["tool"].position / 4)
    from_tool = arm.fk(nodes="base", relative_to="tool", center_of_mass=True)
    assert_near(from_tool.center_of_mass, 0.75 * from_tool["base"].position)


def test_a_robot_on_a_bench_keeps_its_colours_in_an_export(client, tmp_path):
    cell = client.load(EXAMPLES / "workcell.rig")
    with cell.edit() as edit:
        edit.change_node("block", keep_materials=True)
        edit.change_node("bench", shapes=[])

    def exports_oak():
        with pytest.warns(rigcast.RigWarning):
            return b'"oak"' in cell.export(tmp_path / "cell.glb")[-1].read_bytes()

    assert not exports_oak()
    with cell.edit() as edit:
        edit.change_node("block", keep_materials=False)
    assert exports_oak()


def test_a_seed_beyond_its_limits_cannot_pass_a_speed_limit(arm):
    goals = {"tool": where(arm, "tool", {"elbow": 2})}
    answer = arm.solve_ik(goals, seed={"elbow": 2.52}, time_step=0.01)
    assert answer.joints["elbow"] == pytest.approx(2.49)
    with pytest.raises(rigcast.InvalidArgumentError, match="'elbow' starts 0.1 beyond"):
        arm.solve_ik(goals, seed={"elbow": 2.6}, time_step=0.01)


def test_a_bake_with_a_time_step_is_held_back_by_its_frames_and_says_what_it_missed(arm):
    start = where(arm, "tool")
    goals = {"tool": [start, start + [0, 0.3, 0]]}
    assert not arm.clips.bake_path("slow", [0, 0.6], goals, fps=30, time_step=0.001).frames_missed
    with pytest.warns(rigcast.RigWarning, match="not reached in") as caught:
        reply = arm.clips.bake_path("fast", [0, 0.05], goals, fps=1000, time_step=1)
    assert len(caught) == 1
    assert reply.peak_speed.speed == pytest.approx(reply.peak_speed.limit)
