import itertools
import threading

import numpy as np
import pytest

import rigcast
from rigcast import v1
from support import EXAMPLES, PATIENCE, QUARTER_TURN_Z, assert_near, where


def until(poses, condition):
    return next(filter(condition, poses))


def test_a_watch_opens_with_the_whole_pose(every_joint):
    every_joint.set_pose({"n0": 1, "n2": QUARTER_TURN_Z, "n4": {"translation": [1, 2, 3]}})
    for pose in every_joint.watch():
        break
    np.testing.assert_equal(dict(pose), dict(every_joint.pose()))
    assert_near(every_joint.fk_batch([pose.packed])["n6"].position[0], where(every_joint, "n6"))


def test_a_slow_watcher_skips_poses_and_gets_the_last(arm):
    poses = arm.watch(seconds=PATIENCE)
    next(poses)
    for step in range(1, 51):
        arm.set_pose({"waist": step / 50})
    skipped_to = list(itertools.takewhile(lambda pose: pose["waist"] < 1, poses))
    assert len(skipped_to) <= 2


def test_a_watch_keeps_what_is_sent_only_when_it_changes(arm, client):
    arm.pins.set("tool")
    poses = arm.watch(seconds=PATIENCE)
    first = next(poses)
    arm.set_pose({"waist": 1})
    pose = until(poses, lambda pose: pose["waist"] == 1)
    assert list(pose.pins) == ["tool"] and pose.watchers == [client.whoami().name]
    assert pose.structure_hash == first.structure_hash and first["waist"] == 0
    arm.pins.clear()
    until(poses, lambda pose: not pose.pins)


def test_a_watch_follows_edits_and_playback(humanoid):
    poses = humanoid.watch(seconds=PATIENCE)
    next(poses)
    for i in range(5):
        with humanoid.edit() as edit:
            edit.add_node(f"tail{i}", "pelvis", joint={"revolute": {}, "rest": i})
    assert until(poses, lambda pose: "tail4" in pose)["tail3"] == 3
    humanoid.playback.play("walk", loop=True)
    assert until(poses, lambda pose: pose.playback and pose.playback.time).playback.clip == "walk"


def test_a_pose_in_pieces_is_put_together(client):
    bones = [{"name": f"b{i}", "joint": {"character": {}}} for i in range(1000)]
    crowd = [{"name": f"p{i}", "part": "bones"} for i in range(55)]
    description = rigcast.message(v1.Rig, parts={"name": "bones", "nodes": bones}, nodes=crowd)
    rig = client.load(description, "crowd")
    rig.set_pose({"p54/b999": {"translation": [1, 2, 3]}})
    pose = next(rig.watch())
    assert pose.packed.nbytes > 4.2e6 and len(pose) == 55_000
    assert_near(pose["p54/b999"].translation, [1, 2, 3])


def test_a_deleted_rig_ends_a_watch_unless_it_waits(client, arm):
    plain, waiting = arm.watch(seconds=PATIENCE), arm.watch(seconds=PATIENCE, wait=True)
    next(plain), next(waiting)
    arm.delete()
    with pytest.raises(rigcast.NotFoundError, match="deleted"):
        list(plain)
    client.load(EXAMPLES / "humanoid.rig", "arm")
    until(waiting, lambda pose: "neck" in pose)


def test_a_watch_outlives_a_restart(rigcast_server, arm):
    poses = rigcast_server.connect(retry_for=PATIENCE).rig("arm").watch(seconds=PATIENCE)
    next(poses)
    rigcast_server.restart()
    arm.set_pose({"waist": 1})
    until(poses, lambda pose: pose["waist"] == 1)


def test_a_watch_gives_up_on_a_server_that_stays_away(rigcast_server, arm):
    poses = rigcast_server.connect(retry_for=0.2).rig("arm").watch()
    next(poses)
    rigcast_server.kill()
    with pytest.raises(rigcast.UnavailableError):
        list(poses)


def test_a_watch_ends_with_its_time_its_loop_or_its_client(rigcast_server, arm):
    assert len(list(arm.watch(seconds=0.2))) <= 2
    other = rigcast_server.connect(user="other")
    mine = arm.watch(seconds=PATIENCE)
    for _ in other.rig("arm").watch():
        until(mine, lambda pose: "other" in pose.watchers)
        break
    until(mine, lambda pose: "other" not in pose.watchers)

    theirs = other.rig("arm").watch()
    next(theirs)
    threading.Timer(0.1, other.close).start()
    list(theirs)


def test_a_drag_is_seen_as_it_goes_and_stored_as_one_change(arm):
    before = arm.info().revision
    with arm.drag() as drag:
        drag.move({"tool": [0.4, 0, 0.3]})
        assert drag.wait().reached
        seen = next(arm.watch())
        assert seen.revision == before and seen.drags[0].goals[0].node == "tool"
        assert_near(where(arm, "tool", seen), [0.4, 0, 0.3])
        for y in np.linspace(0, 0.2, 500):
            drag.move({"tool": [0.4, y, 0.3]})
    assert drag.committed and drag.revision == before + 1
    assert_near(where(arm, "tool"), [0.4, 0.2, 0.3])


def test_a_drag_takes_options_joints_and_pins(arm):
    with arm.drag(lock=["waist", "forearm_roll"]) as drag:
        drag.move(joints={"grip": 0.01})
        assert drag.wait().reached
        drag.move({"tool": [0.4, 0.3, 0.3]})
        assert not drag.wait().reached
    with arm.drag() as drag:
        drag.move(joints={"grip": 0.02}, pins={"tool": [0.4, 0.1, 0.3]})
        assert drag.wait().pins["tool"].reached
    assert arm.pose()["grip"] == 0.02 and arm.pins.list()[0].name == "tool"


def test_a_drag_is_discarded_by_an_exception_or_by_cancel(arm):
    before = arm.pose()
    with pytest.raises(KeyboardInterrupt), arm.drag() as drag:
        drag.move({"tool": [0.4, 0.2, 0.3]})
        drag.wait()
        raise KeyboardInterrupt
    with arm.drag() as drag:
        drag.move({"tool": [0.4, 0.2, 0.3]})
        drag.wait()
        drag.cancel()
        with pytest.raises(rigcast.FailedPreconditionError, match="ended"):
            drag.move()
    with arm.drag() as idle:
        pass
    assert not drag.committed and not idle.committed
    assert arm.pose() == before and arm.pose().revision == before.revision


def test_a_refused_step_raises_the_servers_message(arm):
    with pytest.raises(rigcast.NotFoundError, match="did you mean 'tool'"), arm.drag() as drag:
        drag.move({"tol": [0.4, 0.2, 0.3]})
    with pytest.raises(rigcast.FailedPreconditionError, match="`with` block"):
        arm.drag().move()


def test_a_drag_notices_a_lost_server(rigcast_server, arm):
    with pytest.raises(rigcast.UnavailableError), arm.drag() as drag:
        drag.move({"tool": [0.4, 0.2, 0.3]})
        drag.wait()
        rigcast_server.kill()
