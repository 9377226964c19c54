import numpy as np
import pytest

import rigcast
from support import EXAMPLES, assert_near, real_model, where

REACH = [0.35, 0.25, 1.3]


def real_character(name):
    return real_model(f"../models/gltf/{name}.glb")


def test_a_humanoid_is_recognised_and_an_arm_is_not(humanoid, arm):
    bones = humanoid.body.bones()
    assert bones and bones.recognition == "by_names"
    assert (bones["left_forearm"], bones.nodes["left_toe"]) == ("left_forearm", None)
    assert_near(bones.forward, [1, 0, 0])

    assert not arm.body.bones() and "two arms" in arm.body.bones().reason
    for attempt in (
        lambda: arm.solve_ik({"tool": REACH}, natural=True),
        lambda: arm.body.mirror(),
        lambda: humanoid.body.retarget("arm"),
        lambda: arm.clips.add_from("humanoid", clip="walk", retarget=True),
    ):
        with pytest.raises(rigcast.FailedPreconditionError, match="'arm'.*not a humanoid"):
            attempt()


def test_corrections_are_stored_exported_and_undone(client, humanoid, tmp_path):
    humanoid.body.correct({"head": None})
    assert humanoid.body.bones().corrected == ["head"]
    humanoid.export(tmp_path / "headless.rig")
    assert client.load(tmp_path / "headless.rig").body.bones().nodes["head"] is None
    humanoid.undo()
    assert humanoid.body.bones()["head"] == "head"

    revision = humanoid.info().revision
    for wrong, message in [
        ({"left_hand": "left_hnad"}, "no node 'left_hnad'"),
        ({"left_paw": "left_hand"}, "left_paw"),
        ({"left_hand": "right_foot"}, "makes no body"),
    ]:
        with pytest.raises(rigcast.Error, match=message):
            humanoid.body.correct(wrong)
    assert humanoid.info().revision == revision


def test_a_natural_pose_is_mirrored(humanoid):
    assert humanoid.apply_ik({"left_hand": REACH}, natural=True)
    humanoid.body.mirror()
    assert_near(where(humanoid, "right_hand"), np.multiply(REACH, [1, -1, 1]))
    humanoid.body.mirror("right", subtree="left_upper_arm")
    chest = humanoid.fk(None, ["left_hand", "right_hand"], relative_to="chest")
    assert_near(chest["left_hand"].position, chest["right_hand"].position * [1, -1, 1])


def test_natural_serves_batches_paths_and_drags(humanoid):
    targets = np.linspace(REACH, [0.35, 0.05, 1.1], 30)
    assert humanoid.solve_ik_batch({"left_hand": targets}, natural=True).reached.all()
    path = humanoid.solve_ik_path({"left_hand": targets}, natural=True, max_step=0.1)
    assert path and not len(path.breaks)
    with humanoid.drag(natural=True) as drag:
        drag.move({"left_hand": REACH})
    assert_near(where(humanoid, "left_hand"), REACH)


def test_a_floor_stops_a_foot(humanoid):
    goals = {"left_foot": where(humanoid, "left_foot") + [0.1, 0, 0.02]}
    assert humanoid.solve_ik(goals, natural=True, floor=0)
    answer = humanoid.solve_ik(goals, natural=True, floor=0.2)
    assert answer.outcome == "collision"
    assert where(humanoid, "left_foot", answer.joints)[2] > 0.2


def test_a_styled_pose_stands_on_the_floor(humanoid):
    humanoid.styles.train("stroll", "walk")
    depth = where(humanoid, "left_foot")[2]
    humanoid.set_pose({"root": rigcast.JointValue(translation=[0, 0, 0.06])})

    def lowest_sole(**options):
        answer = humanoid.solve_ik({"left_hand": [0.2, 0.25, 0.95]}, style="stroll", **options)
        assert answer
        return min(
            humanoid.fk(answer.joints, foot, point=[ahead, 0, -depth])[foot].position[2]
            for foot in ("left_foot", "right_foot")
            for ahead in (-0.043, 0.175)  # The heel and the toes.
        )

    assert lowest_sole() > 0.04
    assert abs(lowest_sole(natural=True)) < 0.002


def test_one_rig_takes_the_pose_and_the_clip_of_another(client, humanoid):
    twin = client.load(EXAMPLES / "humanoid.rig", "twin")
    theirs = humanoid.fk(clip="walk", time=0.3)
    first = twin.body.retarget("humanoid", clip="walk", time=0.3)
    twin.body.take_pose("humanoid", clip="walk", time=0.3)
    with pytest.warns(rigcast.RigWarning, match="no foot ever stands still"):  # It is on the spot.
        twin.clips.add_from("humanoid", "taken", clip="walk", retarget=True)
    for ours in (twin.fk(first.joints), twin.fk(), twin.fk(clip="taken", time=0.3)):
        for node in ("left_hand", "right_foot"):
            offsets = [each[node].position - each["pelvis"].position for each in (ours, theirs)]
            assert_near(*offsets, 5e-3)

    later = twin.body.retarget("humanoid", clip="walk", time=0.9, after=first, time_step=0.001)
    assert abs(later.joints["left_knee"] - first.joints["left_knee"]) == pytest.approx(0.015)
    with pytest.raises(rigcast.InvalidArgumentError, match="2 clips"):
        twin.clips.add_from("humanoid", "which")


def test_a_clip_needs_only_its_bones_to_match_and_warns_of_another_rest_pose(client, humanoid):
    with humanoid.edit() as edit:
        edit.add_node("hat", parent="head", joint={"continuous": {}})
    plain = client.load(EXAMPLES / "humanoid.rig", "plain")
    assert plain.clips.add_from("humanoid", "copied", clip="wave").track_count > 0

    with plain.edit() as edit:
        edit.change_node("right_forearm", transform={"translation": [0, 0.3, 0]})
    with pytest.warns(rigcast.RigWarning, match="right_forearm.*--retarget"):
        plain.clips.add_from("humanoid", "bent", clip="wave")


def test_a_capture_walks_on_a_character_with_locked_feet(client):
    man = client.load(real_character("male_unreal_names"))
    with pytest.warns(rigcast.RigWarning, match="calibration"):
        man.clips.add(real_model("bvh/cmu/02_02.bvh"), "walk", retarget=True)
    assert man.clips.bake("walk", "locked", lock_feet=True).foot_contacts >= 3
    times = np.arange(0.2, 2.3, 1 / 60)
    toes = np.array([man.fk(clip="locked", time=time)["ball_l"].position for time in times])
    still = np.linalg.norm(np.diff(toes, axis=0), axis=1) < 1e-4
    assert still.mean() > 0.3
    assert_near(toes[1:][still, 1].mean(), where(man, "ball_l")[1], 5e-3)
