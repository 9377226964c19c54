"""Pins and mesh shapes in clips, editing keys, and work that outlasts a reload."""

import json
import warnings

import numpy as np
import pytest

import rigcast
from support import EXAMPLES, assert_near

FEET = ["left_foot", "right_foot"]
BETWEEN_KEYS = np.linspace(0, 1, 14)


def key_a_crouch(man, **options):
    rest = man.fk()
    man.clips.create("crouch")
    for foot in FEET:
        man.pins.set(foot)
    man.clips.set_key("crouch", 0, **options)
    assert man.apply_ik({"pelvis": rest["pelvis"].position - [0.1, 0, 0.3]})
    man.clips.set_key("crouch", 1, **options)


def foot_travel(rig, times=BETWEEN_KEYS):
    places = [rig.fk(clip="crouch", time=time)["left_foot"].position for time in times]
    return np.linalg.norm(places - places[0], axis=1).max()


def spans(man):
    return [(pin.start, pin.end) for pin in man.clips.pins("crouch") if pin.node == "left_foot"]


@pytest.fixture
def tentacle(client):
    folder = EXAMPLES / "tentacle"
    return client.load(folder / "rest.obj", examples=[folder / "curl.obj"])


@pytest.mark.parametrize("extension", ["glb", "bvh", "rig"])
def test_a_clips_pins_hold_between_keys_in_every_export(client, humanoid, tmp_path, extension):
    key_a_crouch(humanoid)
    for foot in FEET:
        humanoid.pins.remove(foot)
    assert foot_travel(humanoid) > 0.03
    for foot in FEET:
        humanoid.clips.pin("crouch", foot, 0, 1)
    assert foot_travel(humanoid) < 2e-4
    file = tmp_path / f"crouch.{extension}"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rigcast.RigWarning)  # Of limits and shapes.
        humanoid.export(file, clips=None if extension == "rig" else "crouch")
        copy = client.load(file)
    if extension == "bvh":
        copy.clips.rename(copy.clips.list()[0].name, "crouch")
    assert foot_travel(copy) < 1e-3


def test_held_pins_follow_their_keys_and_let_go_of_a_foot_that_is_moved(humanoid):
    key_a_crouch(humanoid, hold_pins=True)
    assert spans(humanoid) == [(0, 1)] and foot_travel(humanoid) < 2e-4
    humanoid.clips.shift_keys("crouch", [1], 1)
    assert spans(humanoid) == [(0, 2)]
    humanoid.pins.remove("left_foot")
    humanoid.set_pose({"left_knee": 2.2})
    lifted = humanoid.fk()["left_foot"].position
    humanoid.clips.set_key("crouch", 1, hold_pins=True)
    assert spans(humanoid) == [(0, 0), (2, 2)]
    assert_near(humanoid.fk(clip="crouch", time=1)["left_foot"].position, lifted, 1e-4)


def test_pins_reach_on_to_a_copied_key(humanoid):
    key_a_crouch(humanoid, hold_pins=True)
    humanoid.clips.shift_keys("crouch", [0], 2, copy=True)
    assert spans(humanoid) == [(0, 2)] and foot_travel(humanoid, 2 * BETWEEN_KEYS) < 2e-4


def test_pins_stay_with_keys_that_pass_each_other_or_are_deleted(humanoid):
    key_a_crouch(humanoid, hold_pins=True)
    humanoid.clips.shift_keys("crouch", [0], 2, copy=True)
    humanoid.clips.move_key("crouch", 1, 3)
    assert spans(humanoid) == [(0, 3)]
    humanoid.clips.shift_keys("crouch", [3], -2)
    assert spans(humanoid) == [(0, 2)]
    humanoid.clips.delete_key("crouch", 2)
    assert spans(humanoid) == [(0, 1)]


def test_a_pin_eases_in_and_out_and_leaves_the_rest_of_the_clip(humanoid):
    times = np.arange(0, 1, 0.005)

    def path():
        return np.array([humanoid.fk(clip="walk", time=t)["left_hand"].position for t in times])

    free = path()
    humanoid.clips.pin("walk", "left_hand", 0.4, 0.5, position_only=True, name="rail")
    pinned = path()
    assert_near(pinned[80:101], np.tile(free[80], (21, 1)), 2e-4)
    assert_near(pinned[:39], free[:39], 1e-3)
    assert_near(pinned[142:], free[142:], 1e-3)
    assert np.linalg.norm(np.diff(pinned, axis=0), axis=1).max() < 0.02
    humanoid.clips.unpin("walk", "rail")
    assert_near(path(), free)


@pytest.mark.parametrize(
    "node, start, end, ease", [("nose", 0, 1, 0), ("head", 1, 0, 0), ("head", 0, 1, -1)]
)
def test_a_bad_pin_changes_nothing(humanoid, node, start, end, ease):
    with pytest.raises(rigcast.Error):
        humanoid.clips.pin("walk", node, start, end, ease=ease)
    assert humanoid.info().revision == 1


def test_the_rigs_pins_can_be_muted_and_an_export_says_that_it_lacks_them(humanoid, tmp_path):
    humanoid.pins.set("left_hand")
    held = humanoid.fk()["left_hand"].position
    humanoid.playback.play("walk", time=0.1, paused=True)
    assert_near(humanoid.fk()["left_hand"].position, held, 1e-3)
    humanoid.playback.change(mute_pins=True)
    keyed = humanoid.fk(clip="walk", time=0.1)["left_hand"].position
    assert_near(humanoid.fk()["left_hand"].position, keyed)
    with pytest.warns(rigcast.RigWarning) as said:
        humanoid.export(tmp_path / "walk.glb", clips="walk")
    assert any("own pins" in str(each.message) for each in said)


def test_keys_are_copied_and_eased(arm):
    arm.clips.create("nod", [rigcast.Track("elbow", [0, 1], [0, 1])])
    arm.clips.shift_keys("nod", [0, 1], 2, copy=True)
    arm.clips.set_interpolation("nod", "step")
    [track] = arm.clips.tracks("nod")
    assert track.times.tolist() == [0, 1, 2, 3] and track.values.tolist() == [0, 1, 0, 1]
    assert track.interpolation == "step"


def test_a_named_pose_goes_to_a_subtree(humanoid):
    humanoid.set_pose({"left_elbow": 2, "right_elbow": 2})
    humanoid.poses.save("flex")
    humanoid.reset()
    humanoid.poses.apply("flex", subtrees="left_upper_arm")
    pose = humanoid.pose()
    assert (pose["left_elbow"], pose["right_elbow"]) == (2, 0.3)


def test_mesh_shapes_are_keyed_named_played_and_exported(client, tentacle, tmp_path):
    mesh = tentacle.mesh()
    base = {"base": rigcast.Handle(range(1, 14), [0, 0, 0], rotation=[0, 0, 0, 1])}
    rest = mesh.shape().vertices
    tentacle.clips.create("curl")
    tentacle.clips.set_key("curl", 0)
    curled = mesh.apply(base, weights={"curl": 1}).vertices
    tentacle.clips.set_key("curl", 1)
    tentacle.poses.save("curled")
    tentacle.playback.play("curl", time=0, paused=True)
    assert_near(mesh.shape().vertices, rest, 1e-4)
    tentacle.poses.apply("curled")
    assert_near(mesh.shape().vertices, curled, 1e-4)

    with pytest.warns(rigcast.RigWarning, match="not their examples"):
        tentacle.export(tmp_path / "curl.glb")
    content = (tmp_path / "curl.glb").read_bytes()
    json_end = 20 + int.from_bytes(content[12:16], "little")
    document = json.loads(content[20:json_end])
    assert document["meshes"][0]["primitives"][0]["targets"]
    copy = client.load(tmp_path / "curl.glb")
    size = np.ptp(rest, axis=0).max()
    for time in [0, 0.3, 0.55, 1]:
        ours, theirs = (rig.vertices(clip="curl", time=time) for rig in (tentacle, copy))
        assert_near(np.sort(np.ptp(theirs, axis=0)), np.sort(np.ptp(ours, axis=0)), 0.01 * size)
    assert np.abs(tentacle.vertices(clip="curl", time=0.5) - tentacle.vertices()).max() > 0.1 * size


def test_a_recording_says_that_it_cannot_replay_a_pick_up(arm):
    with arm.edit() as edit:
        edit.add_node("cube")
    arm.clips.start_recording("take")
    with arm.edit() as edit:
        edit.reparent_node("cube", "tool", keep_world=True)
    arm.set_pose({"elbow": 0.5})
    with pytest.warns(rigcast.RigWarning, match="pick a part up.*cube"):
        arm.clips.stop_recording()


def test_opening_a_file_again_keeps_the_clips(client, tmp_path):
    file = tmp_path / "arm.rig"
    file.write_text((EXAMPLES / "arm.rig").read_text())
    arm = client.load(file)
    arm.clips.create("nod", [rigcast.Track("elbow", [0, 1], [0, 1])])
    assert client.load(file, keep_work=True).info().revision == 2
    file.write_text(file.read_text() + 'nodes { name: "lamp" }')
    client.load(file, keep_work=True)
    assert "lamp" in arm.fk() and arm.clips.keys("nod").tolist() == [0, 1]
    client.load(file, replace=True)
    assert "nod" not in [clip.name for clip in arm.clips.list()]


def test_a_changed_file_replaces_the_clips_that_the_user_has_left_alone(client, tmp_path):
    def open_with(**ends):
        text = 'nodes { name: "wheel" joint { continuous {} } }'
        for name, end in ends.items():
            track = f'joint: "wheel" times: [0, {end}] values: [0, 1]'
            text += f' clips {{ name: "{name}" tracks {{ {track} }} }}'
        (tmp_path / "cart.rig").write_text(text)
        return client.load(tmp_path / "cart.rig", keep_work=True)

    cart = open_with(theirs=1, mine=1, both=1)
    for clip in ["mine", "both"]:
        cart.clips.move_key(clip, 1, 5)
    with pytest.warns(rigcast.RigWarning, match="both"):
        open_with(theirs=2, mine=1, both=2)
    ends = {clip.name: clip.end_time for clip in cart.clips.list()}
    assert ends == {"theirs": 2, "mine": 5, "both": 5, "both (file 1)": 2}
