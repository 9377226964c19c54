"""Collision checks, collision-free IK and planned motions, through a real server."""

import numpy as np
import pytest

import rigcast
from rigcast import Collisions, Obstacle
from support import EXAMPLES, TOOL_DOWN, assert_near, real_model, where, write

TABLE = Obstacle.box("table", [1, 2, 0.1], [0.7, 0, 0.15])
LEVEL = [0, 0.5**0.5, 0, 0.5**0.5]

ROBOT = """<robot name="stack">
  <link name="a"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
  <link name="b"/>
  <link name="c"><collision><geometry>{}</geometry></collision></link>
  <joint name="pan" type="revolute"><parent link="a"/><child link="b"/>
    <limit lower="-1" upper="1" velocity="1"/></joint>
  <joint name="lift" type="prismatic"><parent link="b"/><child link="c"/>
    <limit lower="0" upper="1" velocity="1"/></joint>
</robot>"""
SRDF = """<robot name="stack">
  <group_state name="up" group="all"><joint name="lift" value="0.5"/></group_state>
  <disable_collisions link1="c" link2="a"/>{}
</robot>"""


@pytest.fixture
def cell(client):
    return client.load(EXAMPLES / "workcell.rig", srdf=EXAMPLES / "workcell.srdf")


@pytest.fixture
def stack(tmp_path):
    return write(tmp_path / "stack.urdf", ROBOT.format('<sphere radius="0.1"/>'))


def pairs(contacts):
    return {frozenset((each.node, each.other)) for each in contacts}


def assert_free_between(rig, names, rows, collisions=True):
    dense = np.vstack([np.linspace(a, b, 12) for a, b in zip(rows, rows[1:])])
    assert rig.check_collisions_batch(dict(zip(names, dense.T)), collisions).free.all()


def test_a_check_names_depths_or_the_nearest_pair(client, stack):
    with pytest.warns(rigcast.RigWarning, match="'a' and 'c' overlap at rest.*--overlapping"):
        rig = client.load(stack)
    [contact] = rig.check_collisions({"lift": 0.15}).contacts
    assert (contact.node, contact.other, contact.is_obstacle) == ("c", "a", False)
    assert contact.depth == pytest.approx(0.05)
    assert_near(contact.point, [0.05, 0, 0])
    assert_near(contact.other_point, [0.1, 0, 0])
    assert_near(contact.normal, [1, 0, 0])

    check = rig.check_collisions({"lift": 0.5}, Obstacle.sphere("ball", 0.1, [0.5, 0.25, 0]))
    assert check.free and (check.nearest.other, check.nearest.is_obstacle) == ("ball", True)
    assert check.nearest.clearance == pytest.approx(0.05)
    assert rig.check_collisions({"lift": 0.5}, Collisions(margin=0.31)).colliding
    with pytest.raises(TypeError, match="free"):
        bool(check)

    checks = rig.check_collisions_batch({"lift": np.linspace(0, 1, 3001)}, with_contacts=True)
    assert checks.colliding.tolist() == [True] * 601 + [False] * 2400
    assert checks.contacts[-1].clearance == pytest.approx(0.8)


def test_exclusions_are_stored_undone_and_exported(client, stack, tmp_path):
    with pytest.warns(rigcast.RigWarning):
        rig = client.load(stack)
    with rig.edit() as edit:
        edit.exclude_overlapping()
    assert rig.exclusions() == [("a", "c")] and rig.check_collisions().free
    assert rig.description().version == 2
    assert client.load(rig.export(tmp_path / "copy.rig")[-1]).exclusions() == [("a", "c")]
    rig.undo()
    assert rig.check_collisions().colliding
    rig.redo()
    with rig.edit() as edit:
        edit.include_pair("c", "a")
    assert rig.exclusions() == []


def test_an_srdf_brings_exclusions_and_named_poses(client, stack, tmp_path):
    srdf = tmp_path / "stack.srdf"
    srdf.write_bytes(b"\xef\xbb\xbf" + SRDF.format("").replace("\n", "\r\n").encode())
    rig = client.load(stack, srdf=srdf)
    assert rig.exclusions() == [("a", "c")]
    rig.poses.apply("up")
    assert rig.pose()["lift"] == 0.5

    two = """parts { name: "robot" file: "stack.urdf" }
        nodes { name: "left" part: "robot" }
        nodes { name: "right" part: "robot" transform { translation { y: 3 } } }"""
    scene = client.load(write(tmp_path / "two.rig", two), srdf=srdf)
    assert scene.exclusions() == [("left/a", "left/c"), ("right/a", "right/c")]
    assert [each.name for each in scene.poses.list()] == ["left/up", "right/up"]


def test_an_srdf_that_does_not_fit_says_so(client, stack, tmp_path):
    def load(text):
        return client.load(stack, srdf=write(tmp_path / "x.srdf", text), replace=True)

    with pytest.raises(rigcast.InvalidArgumentError, match="SRDF 'x.srdf'.*another robot"):
        load((EXAMPLES / "workcell.srdf").read_text())
    with pytest.raises(rigcast.InvalidArgumentError, match="URDF file, and not an SRDF"):
        load(stack.read_text())
    with pytest.raises(rigcast.InvalidArgumentError, match="line 2"):
        load(SRDF.format("").replace("0.5", "high"))
    assert client.rigs() == []
    with pytest.warns(rigcast.RigWarning, match="left out.*'tool'"):
        load(SRDF.format('<disable_collisions link1="c" link2="tool"/>'))
    by_default = '<robot><disable_default_collisions link="c"/>{}</robot>'
    assert load(by_default.format("")).exclusions() == [("a", "c")]
    with pytest.warns(rigcast.RigWarning, match="overlap"):
        assert not load(by_default.format('<enable_collisions link1="a" link2="c"/>')).exclusions()


def test_a_missing_mesh_is_never_passed_over(client, tmp_path):
    with pytest.warns(rigcast.RigWarning, match="gone.stl"):
        rig = client.load(write(tmp_path / "r.urdf", ROBOT.format('<mesh filename="gone.stl"/>')))
    for ask in (
        rig.check_collisions,
        lambda: rig.check_collisions_batch({"lift": [0, 1]}),
        lambda: rig.solve_ik({"c": [0.5, 0, 0]}, collisions=True),
        lambda: rig.solve_ik_batch({"c": [[0.5, 0, 0]]}, collisions=True),
        lambda: rig.plan_motion({"lift": 1}),
    ):
        with pytest.warns(rigcast.RigWarning, match="node 'c': a mesh was missing"):
            answer = ask()
        assert answer.incomplete and not np.any(getattr(answer, "free", False))


def test_bad_obstacles_are_refused(arm):
    for obstacles, complaint in [
        (Obstacle.box("x", [1, np.nan, 1], [0, 0, 0]), "obstacle 'x'"),
        (Obstacle.sphere("x", 0, [0, 0, 0]), "obstacle 'x'.*empty"),
        (Obstacle("x", {}), "needs a geometry"),
        (Obstacle("x", {"mesh": {"file": "/etc/passwd"}}), "reads no file"),
        (Obstacle.mesh("x", np.eye(3), [[0, 1, 3]]), "obstacle 'x'"),
        (Collisions(margin=-1), "margin"),
        ([TABLE] * 10_001, "the most is 10000"),
    ]:
        with pytest.raises(rigcast.InvalidArgumentError, match=complaint):
            arm.check_collisions(collisions=obstacles)


def test_a_closed_mesh_obstacle_is_solid(arm):
    corners = 9 * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    faces = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]
    assert arm.check_collisions(collisions=Obstacle.mesh("rock", corners, faces)).colliding
    assert arm.check_collisions(collisions=Obstacle.mesh("tent", corners, faces[:3])).free


def test_reached_means_free_and_a_miss_names_the_pair(cell):
    rng = np.random.default_rng(1)
    targets = rng.uniform([0.25, -0.33, 0.62], [0.5, 0.03, 1.1], (300, 3))
    plain = cell.solve_ik_batch({"arm/tool": targets})
    assert cell.check_collisions_batch(plain.joints).colliding[plain.reached].mean() > 0.4
    answers = cell.solve_ik_batch({"arm/tool": targets}, collisions=True)
    assert cell.check_collisions_batch(answers.joints).free.all()
    assert answers.reached.mean() > 0.6
    assert set(answers.contacts) == set(np.flatnonzero(answers.outcomes == "collision")) != set()

    answer = cell.solve_ik({"arm/tool": [0.33, -0.15, 0.84, *LEVEL]}, collisions=True)
    assert (answer.outcome, answer.colliding) == ("collision", False)
    assert "shelf" in {each.other for each in answer.contacts}
    assert answer.goals[0].position_error < 0.08
    listed = cell.solve_ik({"arm/tool": [0.3, -0.15, 0.72]}, collisions=True, max_solutions=6)
    assert len(listed.solutions) == 6
    assert all(cell.check_collisions(each).free for each in listed.solutions)


def test_a_pose_that_collides_is_not_applied(arm):
    all_round = Obstacle.box("fog", [9, 9, 9], [0, 0, 0])
    answer = arm.apply_ik({"tool": [0.4, 0.1, 0.3]}, collisions=all_round)
    assert answer.colliding and not answer.applied and answer.outcome == "collision"


def test_a_drag_slides_along_a_table_and_held_joints_stop_at_it(arm):
    arm.apply_ik({"tool": [0.4, -0.2, 0.3, *TOOL_DOWN]})
    targets = np.linspace([0.4, -0.2, 0.3], [0.4, 0.2, 0.1], 150)
    with arm.drag(with_joints=True, collisions=TABLE) as drag:
        rows = []
        for target in targets:
            drag.move({"tool": rigcast.PoseGoal(target, TOOL_DOWN)})
            answer = drag.wait()
            rows.append(answer.joints.vector)
    assert answer.outcome == "collision" and answer.contacts[0].other == "table"
    assert_free_between(arm, answer.joints.names, rows, TABLE)
    assert_near(where(arm, "tool"), [0.4, 0.2, 0.21], 0.012)
    assert abs(np.diff(rows, axis=0)).max() < 0.03

    arm.reset()
    with arm.drag(collisions=TABLE) as drag:
        drag.move(joints={"shoulder": 1.9})
        assert drag.wait().outcome == "collision"
    assert 0 < arm.check_collisions(collisions=TABLE).nearest.clearance < 0.003


def test_a_drag_that_did_not_ask_is_held_back_but_hears_a_released_outcome(arm):
    with arm.drag(collisions=TABLE) as careful, arm.drag() as careless:
        careful.move(joints={"grip": 0.02})
        careful.wait()
        careless.move({"tool": [0.4, 0, 0.15]})
        assert careless.wait().outcome == "stalled"
        assert arm.check_collisions(collisions=TABLE).free


def test_a_baked_path_is_free_between_its_keys_and_a_clip_says_when_it_is_not(arm):
    dive = {"tool": [[0.35, 0, 0.5], [0.45, 0, 0.12]]}
    arm.clips.bake_path("careless", [0, 1], dive)
    check = arm.check_clip("careless", TABLE)
    assert check.colliding and 0.6 < check.time < 0.8 and check.contacts[0].other == "table"
    assert arm.check_collisions(collisions=TABLE, clip="careless", time=check.time - 1e-3).free
    assert arm.check_collisions(collisions=TABLE, clip="careless", time=check.time + 1e-3).colliding
    with pytest.warns(rigcast.RigWarning) as warned:
        arm.clips.bake_path("careful", [0, 1], dive, collisions=TABLE, search="local")
    assert any("obstacle 'table'" in str(each.message) for each in warned)
    assert arm.check_clip("careful", TABLE).free


def test_a_whole_body_keeps_its_feet_while_it_leans_clear(humanoid):
    with humanoid.edit() as edit:
        edit.exclude_overlapping()
    frames = humanoid.fk()
    goals = {foot: frames[foot] for foot in ("left_foot", "right_foot")}
    goals["head"] = rigcast.PoseGoal(frames["head"].position, position_slack=0.3, priority=1)
    beam = Obstacle.sphere("lamp", 0.1, frames["head"].position + [0.15, 0, 0.1])
    assert humanoid.check_collisions(collisions=beam).colliding
    answer = humanoid.solve_ik(goals, collisions=beam, root_motion=True)
    assert answer.reached and humanoid.check_collisions(answer.joints, beam).free


def test_a_plan_is_free_timed_and_can_be_kept(cell):
    cell.poses.apply("lower_shelf")
    plan = cell.plan_motion("upper_shelf")
    assert plan and plan.iterations > 0
    assert "block" not in plan.names and "arm/grip" not in plan.names
    assert_free_between(cell, plan.names, plan.values)
    limits = [cell.joints()[name].max_speed for name in plan.names]
    assert (abs(np.diff(plan.values, axis=0)) <= np.outer(np.diff(plan.times), limits)).all()
    assert_near(where(cell, "arm/tool", plan.pose(-1)), [0.33, -0.15, 0.9], 1e-3)
    assert plan.keep("fetch").end_time == plan.times[-1]
    assert cell.check_clip("fetch").free
    assert cell.plan_motion("upper_shelf", retime=0.5).times[-1] > 2 * plan.times[-1]


def test_a_grasped_part_is_carried_round_the_shelf(cell):
    cell.poses.apply("upper_shelf")
    with cell.edit() as edit:
        edit.reparent_node("can", "arm/gripper", keep_world=True)
    cell.set_pose({"arm/grip": 0.02})
    assert cell.check_collisions().free, "the fingers may squeeze what they hold"
    lowered = cell.check_collisions({"arm/shoulder": 0.6})
    assert pairs(lowered.contacts) == {frozenset(("can", "shelf"))}
    plan = cell.plan_motion(ik_goals={"can": [0.33, -0.15, 0.66, 0, 0, 0, 1]})
    assert plan, plan
    assert_free_between(cell, plan.names, plan.values)


def test_a_plan_says_why_there_is_none(arm):
    post = Obstacle.cylinder("post", 0.02, 3, [0.2, 0, 0])
    assert arm.plan_motion({"waist": 1}, collisions=post).outcome == "start_collides"
    plan = arm.plan_motion({"waist": 0}, start={"waist": 1}, collisions=post)
    assert not plan and plan.outcome == "goal_collides" and "obstacle 'post'" in plan.reason
    plan = arm.plan_motion({"waist": -1}, start={"waist": 1}, collisions=post, max_draws=200)
    assert (plan.outcome, plan.iterations) == ("no_way_found", 200)
    with pytest.raises(rigcast.FailedPreconditionError, match="no way was found"):
        plan.keep("none")
    assert arm.plan_motion(ik_goals={"tool": [3, 0, 0]}).outcome == "goal_not_reached"
    with pytest.raises(rigcast.InvalidArgumentError, match="one of"):
        arm.plan_motion()


def test_a_linkage_stays_closed_all_along_a_plan(client):
    linkage = client.load(EXAMPLES / "linkage.rig")
    with linkage.edit() as edit:
        edit.exclude_overlapping()
    plan = linkage.plan_motion({"crank": 1})
    assert plan and plan.names == ["crank", "coupler", "rocker"], plan
    for row in range(0, len(plan), 7):
        linkage.set_pose({"crank": plan.joints["crank"][row]})
        assert_near(linkage.pose().vector, plan.values[row], 1e-3)


def test_the_panda_is_checked_by_its_meshes_and_its_srdf(client):
    urdf = real_model("urdf/**/panda.urdf")
    with pytest.warns(rigcast.RigWarning, match="end_effector"):
        panda = client.load(urdf, srdf=real_model("../models/srdf/panda.srdf"))
    panda.poses.apply("default")
    assert panda.check_collisions().free
    assert panda.check_collisions({"panda_joint2": 0.8, "panda_joint4": -3}).colliding


def test_obstacles_from_a_generator_serve_more_than_once(arm):
    around = Collisions(Obstacle.sphere(f"ball{i}", 5, [0, 0, i]) for i in range(2))
    for _ in range(2):
        nodes = {each.other for each in arm.check_collisions(None, around).contacts}
        assert nodes & {"ball0", "ball1"}
