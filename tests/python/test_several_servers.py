"""A client with a list of addresses. The servers share nothing, so a rig_id says who answered."""

import contextlib
import os
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest

import rigcast
from rigcast import v1
from rigcast.testing import Server
from support import EXAMPLES, PATIENCE


@pytest.fixture
def servers():
    with contextlib.ExitStack() as stack:
        started = [stack.enter_context(Server(EXAMPLES / "arm.rig")) for _ in range(3)]
        yield {server.address: server for server in started}


@pytest.fixture
def client(servers):
    with rigcast.connect(list(servers), retry_for=PATIENCE) as listed:
        yield listed


@pytest.fixture
def arm(client):
    return client.rig("arm")


@pytest.fixture
def twins(servers):
    """The servers, with one rig_id among them as in a cluster."""
    first, *others = servers.values()
    for server in servers.values():
        server.stop()
    for other in others:
        shutil.rmtree(other.data_dir)
        shutil.copytree(first.data_dir, other.data_dir)
    for server in servers.values():
        server.restart()


def freeze(server):
    server._process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, server._process.pid, os.WSTOPPED | os.WNOWAIT)


def rig_id_at(server):
    return server.connect().rig("arm").pose().rig_id


@contextlib.contextmanager
def stand_ins(answer):
    """Two addresses, with different hosts, at which `answer(method, request, context)` serves."""

    class Handler(grpc.GenericRpcHandler):
        def service(self, call):
            method = call.method.rpartition("/")[2]
            return grpc.unary_unary_rpc_method_handler(lambda *rest: answer(method, *rest))

    with ThreadPoolExecutor(4) as pool:
        server = grpc.server(pool, [Handler()])
        ports = [server.add_insecure_port("127.0.0.1:0") for _ in range(2)]
        server.start()
        try:
            with rigcast.connect(f"127.0.0.1:{ports[0]},localhost:{ports[1]}", retry_for=3600) as c:
                yield c
        finally:
            server.stop(None).wait()


def fail_for_the_database(context):
    status = v1.StatusDetails()
    status.details.add().Pack(v1.ServerFault())
    context.set_trailing_metadata([("grpc-status-details-bin", status.SerializeToString())])
    context.abort(grpc.StatusCode.UNAVAILABLE, "the database is away")


def test_a_list_is_a_sequence_or_a_text_and_spreads_its_clients(monkeypatch):
    addresses = "127.0.0.1:1", "127.0.0.1:2", "[::1]:3"
    assert rigcast.connect(addresses).server == "127.0.0.1:1,127.0.0.1:2,[::1]:3"
    monkeypatch.setenv("RIGCAST_SERVER", ", ".join(addresses))
    assert {rigcast.connect().current_server for _ in range(100)} == set(addresses)
    assert rigcast.connect("\t127.0.0.1:1,\n").current_server == "127.0.0.1:1"
    for bad in [], ",", "localhost;localhost:1", ["127.0.0.1:1", "localhost"], [("127.0.0.1", 1)]:
        with pytest.raises(rigcast.InvalidArgumentError, match="HOST:PORT"):
            rigcast.connect(bad)


def test_a_first_connection_skips_dead_and_frozen_addresses_and_an_error_names_each(servers):
    dead, frozen, alive = servers.values()
    dead.kill()
    freeze(frozen)
    for _ in range(4):
        with rigcast.connect(list(servers), retry_for=0) as fresh:
            assert fresh.servers().rigs[0].rig == "arm"
            assert fresh.current_server == alive.address
    frozen.kill()
    alive.kill()
    with pytest.raises(rigcast.UnavailableError) as caught:
        rigcast.connect(list(servers), retry_for=3600).rigs()
    assert all(f"{each} (no server is running there)" in str(caught.value) for each in servers)


def test_calls_and_streams_go_on_but_an_open_drag_ends(servers, client, arm):
    poses = arm.watch()
    first = servers[client.current_server]
    assert next(poses).rig_id == rig_id_at(first)
    with arm.stream() as stream:
        stream.send({"elbow": 0.25})
        with pytest.raises(rigcast.UnavailableError, match=f"lost the server at {first.address}"):
            with arm.drag() as drag:
                drag.move(joints={"waist": 1})
                drag.wait()
                first.kill()
        stream.keep()
        servers[client.current_server].stop()
        stream.keep()
    assert arm.pose()["elbow"] == 0.25
    wanted = rig_id_at(servers[client.current_server])
    assert any(pose.rig_id == wanted for pose in poses)


def test_every_kind_of_call_leaves_a_frozen_server(servers, client, arm):
    servers[client.current_server].kill()  # So that all end up on the same one.
    poses, content = arm.watch(), bytes(16 << 20)  # More than the socket holds.
    client.upload(content)  # It widens gRPC's window, which then holds nothing back.
    before = next(poses).rig_id
    with ThreadPoolExecutor() as pool:
        freeze(servers[client.current_server])
        uploaded, answered = pool.submit(client.upload, content), pool.submit(arm.pose)
        with arm.drag() as drag:
            drag.move(joints={"waist": 1})
        assert drag.committed and answered.result().rig_id != before
        assert client.download(uploaded.result()) == content
    assert any(pose.rig_id != before and pose["waist"] == 1 for pose in poses)


def test_a_fault_sends_the_same_request_to_each_other_server_once():
    ids = []

    def answer(method, request, context):
        if method == "Check":
            return b""
        ids.append(v1.UpdatePoseRequest.FromString(request).request_id)
        fail_for_the_database(context)

    with stand_ins(answer) as client, pytest.raises(rigcast.ServerFaultError) as caught:
        client.rig("arm", check=False).reset()
    assert len(ids) == 2 and ids[0] == ids[1] != ""
    assert str(caught.value).count("(the database is away)") == 2


def test_a_link_names_the_host_that_answered():
    hosts = []

    def answer(method, request, context):
        if method == "Check":
            return b""
        hosts.append(v1.CreateShareRequest.FromString(request).host)
        if len(hosts) == 1:
            fail_for_the_database(context)
        return v1.CreateShareResponse(link=hosts[-1]).SerializeToString()

    with stand_ins(answer) as client:
        link = client.rig("arm", check=False).share().link
        assert sorted(hosts) == ["127.0.0.1", "localhost"]
        assert client.current_server.startswith(f"{link}:")


def test_a_long_call_on_a_live_server_is_left_alone():
    checks, calls = threading.Semaphore(0), []

    def answer(method, request, context):
        if method == "Check":
            checks.release()
        else:  # One check found the server, and the others come during the call.
            calls.append(all(checks.acquire(timeout=PATIENCE) for _ in range(4)))
        return b""

    with stand_ins(answer) as client:
        client.whoami()
    assert calls == [True]


@pytest.mark.usefixtures("twins")
def test_a_large_batch_is_spread_and_gives_the_very_answers_of_one_server(servers, client, arm):
    alone = servers[client.current_server].connect().rig("arm")
    angles = np.random.default_rng(1).uniform(-1, 1, (30_000, 6))
    poses = dict(zip(alone.solve_ik_batch({"tool": []}).joints, angles.T))
    frames = alone.fk_batch(poses)
    goals, seeds = {"tool": frames["tool"].position}, angles[::-1]
    values = alone.solve_ik_batch(goals, seeds=seeds).values
    colliding = alone.check_collisions_batch(poses).colliding
    assert np.array_equal(arm.solve_ik_batch(goals, seeds=seeds).values, values)
    assert np.array_equal(arm.check_collisions_batch(poses).colliding, colliding)

    doomed = [servers[client.current_server]]

    def kill_midway(done, total):
        if done > 5000 and doomed:
            doomed.pop().kill()

    assert np.array_equal(arm.fk_batch(poses, progress=kill_midway).array, frames.array)
    assert not doomed


@pytest.mark.usefixtures("twins")
def test_a_spread_batch_uses_other_servers_but_no_older_revision(client, arm, monkeypatch):
    call, answerers = client._connection.call, set()

    def note_who_answers(*arguments):
        reply = call(*arguments)
        answerers.add(reply.revision)
        return reply

    arm.set_pose({"elbow": 1})  # The other two stay behind.
    monkeypatch.setattr(client._connection, "call", note_who_answers)
    positions = arm.fk_batch({"waist": np.zeros(100_000)})["tool"].position
    assert len(answerers) > 1 and (positions == positions[0]).all()


def test_a_batch_never_mixes_the_rigs_of_servers_that_share_nothing(servers, arm):
    for elbow, server in enumerate(servers.values()):
        server.connect().rig("arm").set_pose({"elbow": 0.5 + elbow / 4})
    positions = arm.fk_batch({"waist": np.zeros(100_000)}, "tool")["tool"].position
    assert (positions == positions[0]).all()


@pytest.mark.usefixtures("twins")
def test_a_spread_batch_names_its_first_bad_row(arm):
    angles = np.zeros(100_000)
    angles[[101, 90_000]] = np.nan
    with pytest.raises(rigcast.InvalidArgumentError, match="after the first 100 rows"):
        arm.fk_batch({"waist": angles}, "tool")
