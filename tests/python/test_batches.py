import numpy as np
import pytest

import rigcast
from rigcast import AlignGoal, PoseGoal
from support import TOOL_DOWN, assert_near, chain, where


def random_poses(rig, rows):
    random = np.random.default_rng(1)
    return {
        name: random.uniform(max(joint.lower[0], -3), min(joint.upper[0], 3), rows)
        for name, joint in rig.joints().items()
    }


def test_a_batch_past_the_cap_comes_back_whole_and_in_order(arm):
    targets = arm.fk_batch(random_poses(arm, 100_001), "tool")["tool"].position
    seen = []
    answers = arm.solve_ik_batch(
        {"tool": targets}, search="fastest", progress=lambda *counts: seen.append(counts)
    )
    assert len(answers) == 100_001 and answers.reached.mean() > 0.999
    assert len(seen) > 1 and seen[-1] == (100_001, 100_001)
    left = np.linalg.norm(arm.fk_batch(answers.joints, "tool")["tool"].position - targets, axis=1)
    assert_near(answers.position_errors[:, 0], left, 1e-9)


def test_rows_agree_with_single_calls(arm):
    poses = random_poses(arm, 3)
    frames = arm.fk_batch(poses | {"waist": 0.5}, ["wrist", "tool"])
    assert list(frames) == ["wrist", "tool"] and frames.array.shape == (3, 2, 7)
    single = arm.fk({name: rows[2] for name, rows in poses.items()} | {"waist": 0.5})["wrist"]
    assert_near(frames["wrist"].position[2], single.position, 1e-9)
    assert abs(frames["wrist"].rotation[2] @ single.rotation) == pytest.approx(1)
    assert arm.solve_ik_batch({"tool": frames["tool"]}).reached.all()


def test_a_target_of_one_row_serves_all(arm):
    points = [[0.4, 0, 0.2], [5, 0, 0], [0.3, 0.2, 0.1]]
    for goal in (PoseGoal(points, TOOL_DOWN), [PoseGoal(points), AlignGoal([0, 0, -1])]):
        answers = arm.solve_ik_batch({"tool": goal})
        assert answers.outcomes.tolist() == ["reached", "out_of_reach", "reached"]
        frame = arm.fk(answers.pose(2))["tool"]
        assert_near(frame.position, points[2])
        assert_near(frame.matrix[:3, 2], [0, 0, -1])


def test_each_row_keeps_its_seed_across_pieces(arm):
    poses = random_poses(arm, 2500)
    del poses["grip"]
    seeds = np.column_stack(list(poses.values()))
    targets = arm.fk_batch(poses, "tool")["tool"]
    assert_near(arm.solve_ik_batch({"tool": targets}, seeds=seeds, search="local").values, seeds)


def test_ball_joints_have_four_columns(humanoid):
    targets = where(humanoid, "left_hand") + np.array([[0.1, 0, 0.1], [0.2, 0, 0.2]])
    answers = humanoid.solve_ik_batch({"left_hand": targets})
    assert answers.joints["left_shoulder"].shape == (2, 4)
    assert_near(humanoid.fk_batch(answers.joints)["left_hand"].position, targets)
    assert_near(where(humanoid, "left_hand", answers.pose(1)), targets[1])


def test_wide_replies_are_sent_in_smaller_pieces(client):
    rope = client.load(chain(["revolute"] * 500), "rope")
    frames = rope.fk_batch(np.zeros((400, 500)))
    assert frames.array.nbytes > 8e6
    assert_near(frames["n499"].position, np.tile([500, 0, 0], (400, 1)))


def test_no_rows_give_no_answers(arm):
    answers = arm.solve_ik_batch({"tool": []})
    assert answers.values.shape == (0, 6) and answers.reached.shape == (0,)
    assert arm.fk_batch(answers.joints, "tool")["tool"].position.shape == (0, 3)


def test_a_path_says_where_it_breaks(arm):
    line = np.linspace([0.4, -0.1, 0.3], [0.4, 0.1, 0.3], 20)
    path = arm.solve_ik_path({"tool": np.vstack([line, [-0.4, 0.1, 0.3]])})
    assert path.reached.all() and path.breaks == [20]


def test_bad_rows_are_named(arm):
    with pytest.raises(rigcast.InvalidArgumentError, match="rows differ.* has 2.* has 3"):
        arm.solve_ik_batch({"tool": PoseGoal(np.ones((2, 3)), np.ones((3, 4)))})
    with pytest.raises(rigcast.InvalidArgumentError, match="1 rows of seeds for 2"):
        arm.solve_ik_batch({"tool": np.ones((2, 3))}, seeds=np.ones((1, 12)))
    with pytest.raises(rigcast.InvalidArgumentError, match="do not take 14 numbers"):
        arm.fk_batch(np.zeros((2, 14)))
    targets = np.tile([0.4, 0, 0.3], (1200, 1))
    targets[1100] = np.nan
    with pytest.raises(rigcast.InvalidArgumentError, match="after the first 1000 rows"):
        arm.solve_ik_batch({"tool": targets})


def test_an_edit_between_pieces_is_noticed(arm):
    def add_a_node(done, total):
        with arm.edit() as edit:
            edit.add_node(f"extra{done}", "tool")

    with pytest.raises(rigcast.AbortedError, match="edited"):
        arm.fk_batch({"waist": np.zeros(1500)}, progress=add_a_node)
