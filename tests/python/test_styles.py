import numpy as np
import pytest

import rigcast
from rigcast import Style, Track
from support import assert_near, real_model, where

GOALS = {"tool": [0.4, 0.1, 0.35]}


@pytest.fixture
def styled(arm):
    """The arm, with styles in which its wrist keeps rolled one way or the other."""
    times = np.linspace(0, 2, 40)
    for name, roll in (("left", 1), ("right", -1)):
        arm.clips.create(name, [
            Track("waist", times, 0.6 * np.sin(3 * times)),
            Track("shoulder", times, 0.3 * np.cos(5 * times)),
            Track("elbow", times, 1.6 + 0.4 * np.sin(7 * times)),
            Track("wrist_roll", times, roll + 0.05 * np.sin(3 * times)),
        ])
        arm.styles.train(name, name)
    return arm


def test_training_reports_progress_and_what_it_learned_from(humanoid):
    seen = []
    info = humanoid.styles.train(
        "stroll", {"walk": (0.25, None)}, latent_dimensions=3, progress=lambda *n: seen.append(n)
    )
    assert (info.name, info.latent_dimensions, info.clips[0].start) == ("stroll", 3, 0.25)
    assert seen[-1] == (100, 100) and seen == sorted(seen)
    with pytest.raises(rigcast.AlreadyExistsError):
        humanoid.styles.train("stroll", "walk")
    assert len(humanoid.styles.train("stroll", ["walk", "wave"], replace=True).clips) == 2
    assert [style.name for style in humanoid.styles.list()] == ["stroll"]
    humanoid.styles.delete("stroll")
    with pytest.raises(rigcast.NotFoundError, match="stroll"):
        humanoid.solve_ik({}, style="stroll")


def test_named_poses_train_a_style(arm):
    for i in range(4):
        arm.set_pose({"waist": i / 4, "elbow": 1 + i * i / 10})
        arm.poses.save(f"p{i}")
    with pytest.raises(rigcast.InvalidArgumentError):
        arm.styles.train("few", poses="p0")
    assert arm.styles.train("all", poses=[each.name for each in arm.poses.list()]).pose_count == 4


def test_a_style_or_a_blend_picks_the_pose(styled):
    styles = ["left", Style("left", "right"), Style("left", "right", blend=1)]
    answers = [styled.solve_ik(GOALS, style=style) for style in styles]
    assert all(answers)
    left, both, right = (answer.joints["wrist_roll"] for answer in answers)
    assert_near([left, right], [1, -1], 0.2)
    assert right < both < left
    assert len(answers[1].latent) and len(answers[1].blend_latent)
    assert styled.solve_ik(GOALS).latent.size == 0

    first = answers[0]
    again = styled.solve_ik(GOALS, style=Style("left", latent=first.latent), seed=first.joints)
    assert_near(list(again.joints.values()), list(first.joints.values()), 0.05)


def test_batches_and_drags_take_a_style(styled):
    answers = styled.solve_ik_batch({"tool": [GOALS["tool"]] * 2}, style="right")
    assert_near(answers.joints["wrist_roll"], [-1, -1], 0.2)
    with styled.drag(style="left") as drag:
        drag.move(GOALS)
        assert drag.wait().map_point.shape == (2,)
        assert styled.pose()["wrist_roll"] > 0.5
        drag.move(GOALS, style="right")
    assert styled.pose()["wrist_roll"] < -0.5
    assert_near(where(styled, "tool"), GOALS["tool"])


def test_each_place_on_the_map_is_a_pose(styled):
    drawn = styled.styles.map("left", 64)
    assert drawn.likelihood.shape == (64, 64) and drawn.likelihood.max() == 1
    x, y = (drawn.examples * 64).astype(int).T
    assert drawn.likelihood[y, x].mean() > drawn.likelihood[x, y].mean()
    answer = styled.solve_ik({}, style=Style("left", map_point=drawn.examples[0]))
    assert_near(answer.map_point, drawn.examples[0], 1e-3)
    assert answer.joints["wrist_roll"] == pytest.approx(1, abs=0.1)


def test_the_t_pose_of_a_real_capture_is_left_out(client):
    man = client.load(real_model("bvh/cmu/02_02.bvh"))
    assert man.styles.train("walk", "0").pose_count == 299
    whole = man.styles.map("walk")
    assert man.styles.train("cut", {"0": (0.004, None)}).pose_count == 298
    assert np.array_equal(whole.examples, man.styles.map("cut").examples)
