import os

import pytest

from rigcast.testing import rigcast_client, rigcast_server  # noqa: F401
from support import EVERY_JOINT, EXAMPLES, ROOT

os.environ.setdefault("RIGCAST_SERVER_PROGRAM", str(ROOT / "build/bin/rigcast-server"))


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::rigcast.RigWarning")


@pytest.fixture
def client(rigcast_client):  # noqa: F811
    return rigcast_client


@pytest.fixture
def arm(client):
    return client.load(EXAMPLES / "arm.rig")


@pytest.fixture
def humanoid(client):
    return client.load(EXAMPLES / "humanoid.rig")


@pytest.fixture
def every_joint(client):
    return client.load(EVERY_JOINT, "every_joint")
