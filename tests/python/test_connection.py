import contextlib
import os
import pickle
import select
import socket
import socketserver
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest

import rigcast
from rigcast import v1
from rigcast.testing import Server
from support import EXAMPLES, PATIENCE, write


def test_the_address_is_the_argument_else_the_environments_else_the_default(monkeypatch):
    monkeypatch.delenv("RIGCAST_SERVER", raising=False)
    assert rigcast.connect().server == "127.0.0.1:7410"
    monkeypatch.setenv("RIGCAST_SERVER", "127.0.0.1:1")
    assert rigcast.connect().server == "127.0.0.1:1"
    assert rigcast.connect("[::1]:2").server == "[::1]:2"


@pytest.mark.parametrize("options, complaint", [
    ({"server": "localhost"}, "not HOST:PORT"),
    ({"server": "http://localhost:7410"}, "not HOST:PORT"),
    ({"server": "localhost:72946"}, "not HOST:PORT"),
    ({"server": ":7410"}, "not HOST:PORT"),
    ({"token": "abc\n"}, "line break"),
    ({"ca_file": __file__ + ".absent"}, "PEM certificate"),
])
def test_bad_options_are_refused_at_once(options, complaint):
    with pytest.raises(rigcast.InvalidArgumentError, match=complaint):
        rigcast.connect(**options)


def test_an_error_carries_the_servers_message(arm):
    with pytest.raises(LookupError) as caught:
        arm.set_pose({"elbw": 1})
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, rigcast.NotFoundError) and error.code == "NOT_FOUND"
    assert str(error) == error.message == "rig 'arm': no joint 'elbw'; did you mean 'elbow'?"


def test_a_server_that_never_answered_is_not_waited_for(rigcast_server):
    rigcast_server.stop()
    client = rigcast_server.connect(retry_for=3600)
    with pytest.raises(ConnectionError, match=f"no server is running at {client.server}"):
        client.rigs()
    rigcast_server.restart()
    assert client.rigs() == []


@contextlib.contextmanager
def dropping_the_first_connection(server):
    """An address that leads to the server, from its second connection on."""
    host, port = server.split(":")
    connections = []

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            connections.append(self.client_address)
            if len(connections) == 1:
                return
            with socket.create_connection((host, int(port))) as far, contextlib.suppress(OSError):
                other = {self.request: far, far: self.request}
                while ready := select.select(other, [], [], PATIENCE)[0]:
                    if not (data := ready[0].recv(1 << 16)):
                        return
                    other[ready[0]].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, args=[0.01]).start()
        try:
            yield f"127.0.0.1:{relay.server_address[1]}"
        finally:
            relay.shutdown()
    assert len(connections) > 1


@pytest.mark.parametrize("first_call", ["unary", "watch", "drag"])
def test_a_first_connection_that_fails_is_tried_again(client, arm, first_call):
    with dropping_the_first_connection(client.server) as address, rigcast.connect(address) as near:
        rig = near.rig("arm", check=False)
        if first_call == "unary":
            assert rig.set_pose({"waist": 1}) == 2
        elif first_call == "watch":
            assert "waist" in next(rig.watch())
        else:
            with rig.drag() as drag:
                drag.move({"tool": [0.3, 0.1, 0.4]})
            assert drag.committed


def test_a_call_waits_for_a_restart(rigcast_server, arm):
    rig = rigcast_server.connect(retry_for=PATIENCE).rig("arm")
    rigcast_server.kill()
    restart = threading.Timer(0.3, rigcast_server.restart)
    restart.start()
    assert rig.set_pose({"waist": 1}) == 2
    restart.join()


def test_a_change_whose_reply_is_lost_applies_once(client, arm, monkeypatch):
    class Lost(grpc.RpcError):
        def code(self):
            return grpc.StatusCode.UNAVAILABLE

        def details(self):
            return "Socket closed"

        def trailing_metadata(self):
            return ()

    start, losses = client._connection.start, [Lost()]

    def lose_the_first_reply(*arguments):
        reply = start(*arguments)
        if losses:
            raise losses.pop()
        return reply

    monkeypatch.setattr(client._connection, "start", lose_the_first_reply)
    arm.poses.save("ready")
    assert not losses and len(arm.history()) == 2


def test_a_timeout_ends_a_call(rigcast_server, arm):
    rig = rigcast_server.connect(timeout=0.05).rig("arm", check=False)
    with pytest.raises(rigcast.DeadlineExceededError):
        rig.solve_ik_path({"tool": np.tile([0.05, 0, -0.55, 1, 1, 0, 0], (30_000, 1))})


def test_a_closed_client_says_so(client):
    with client:
        client.rigs()
    with pytest.raises(rigcast.FailedPreconditionError, match="closed"):
        client.rigs()


def test_threads_share_a_client(arm):
    with ThreadPoolExecutor(4) as pool:
        revisions = list(pool.map(lambda i: arm.set_pose({"waist": i / 40}), range(1, 41)))
    assert sorted(revisions) == list(range(2, 42))


def test_tokens_and_tls(tmp_path, monkeypatch):
    def run(*command):
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    tokens, cert, key = tmp_path / "tokens", tmp_path / "server.crt", tmp_path / "server.key"
    create = [os.environ["RIGCAST_SERVER_PROGRAM"], "token", "create", "--tokens", tokens]
    editor, viewer = run(*create, "ann", "--role", "edit"), run(*create, "wall", "--role", "view")
    run(
        *"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split(),
        *("-subj", "/CN=rigcast", "-addext", "subjectAltName=IP:127.0.0.1"),
        *("-keyout", key, "-out", cert),
    )
    monkeypatch.delenv("RIGCAST_TOKEN", raising=False)
    flags = ["--tokens", tokens, "--tls-cert", cert, "--tls-key", key]
    with Server(*flags, EXAMPLES / "arm.rig") as server:
        with pytest.raises(rigcast.UnavailableError, match="tls=True"):
            server.connect(token=editor).rigs()
        with pytest.raises(rigcast.UnavailableError, match="ca_file"):
            server.connect(token=editor, tls=True).rigs()
        with pytest.raises(rigcast.UnauthenticatedError):
            server.connect(ca_file=cert).rigs()

        watcher = server.connect(token=viewer, ca_file=cert)
        assert "waist" in next(watcher.rig("arm").watch())
        with pytest.raises(rigcast.PermissionDeniedError):
            watcher.rig("arm").reset()
        with pytest.raises(rigcast.PermissionDeniedError):
            watcher.backup(tmp_path / "backup")
        assert not (tmp_path / "backup").exists()

        monkeypatch.setenv("RIGCAST_TOKEN", editor)
        me = server.connect(ca_file=cert).whoami()
        assert (me.name, me.role, me.server_version) == ("ann", v1.ROLE_EDIT, rigcast.__version__)


def test_a_private_server_cleans_up_after_itself():
    with Server() as server:
        assert server.connect().rigs() == [] and server.data_dir.is_dir()
    assert not server.data_dir.parent.exists() and server._process.poll() is not None


def test_a_private_server_that_cannot_start_says_why(tmp_path):
    with pytest.raises(rigcast.Error, match="did not start.*broken.rig"):
        Server(write(tmp_path / "broken.rig", "nodes {"))
    with pytest.raises(rigcast.Error, match="RIGCAST_SERVER_PROGRAM"):
        Server(program=tmp_path / "absent")
