"""A client of three servers on a private PostgreSQL."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

import rigcast
from rigcast.testing import Server
from support import EXAMPLES, PATIENCE


@pytest.fixture
def database():
    """Its URL. It listens only on a socket in its own folder."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to be root.
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, check=True, cwd=folder, user=user, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "rigcast", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "-l", "log", "-o", f"-F -p 5432 -h '' -k {folder}", "start")
        try:
            yield f"postgresql:///postgres?user=rigcast&port=5432&host={folder}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def owner_of_the_arm(client):
    listed = client.servers()
    return next(each.address for each in listed.servers if each.id == listed.rigs[0].server_id)


def test_work_goes_on_through_a_rolling_restart_and_the_owners_death(database):
    with contextlib.ExitStack() as stack:
        started = [stack.enter_context(Server("--database", database)) for _ in range(3)]
        servers = {server.address: server for server in started}
        client = stack.enter_context(rigcast.connect(list(servers), retry_for=PATIENCE))
        arm = client.load(EXAMPLES / "arm.rig")
        assert {each.address for each in client.servers().servers} == set(servers)
        poses = arm.watch()
        for revision, server in enumerate(started, next(poses).revision + 1):
            server.stop()
            assert arm.set_pose({"elbow": revision / 10}) == revision
            assert any(pose.revision == revision for pose in poses)
            server.restart()

        rows = {"waist": np.linspace(-1, 1, 100_000)}
        alone = started[0].connect().rig("arm").fk_batch(rows).array
        owner = servers[owner_of_the_arm(client)]
        spread = arm.fk_batch(rows, progress=lambda done, _: done > 100 and owner.kill()).array
        assert np.array_equal(spread, alone)
        assert arm.set_pose({"elbow": 1}) == revision + 1
        assert owner_of_the_arm(client) != owner.address
