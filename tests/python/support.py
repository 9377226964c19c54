import os
from pathlib import Path

import numpy as np
import pytest

import rigcast
from rigcast import v1

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
PATIENCE = 60

TOOL_DOWN = [0, 1, 0, 0]
QUARTER_TURN_Z = [0, 0, 0.5**0.5, 0.5**0.5]
TRIANGLE_OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def chain(kinds):
    """Nodes n0, n1, ... a unit apart on x, with joints of the same names."""
    nodes = [
        {
            "name": f"n{i}",
            "parent": f"n{i - 1}" if i else None,
            "transform": {"translation": [1, 0, 0]},
            "joint": {kind: {}},
        }
        for i, kind in enumerate(kinds)
    ]
    return rigcast.message(v1.Rig, nodes=nodes)


EVERY_JOINT = chain(["revolute", "universal", "ball", "planar", "free", "character", "fixed"])


def assert_near(actual, expected, tolerance=1e-4):
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def where(rig, node, joints=None):
    return rig.fk(joints, node)[node].position


def write(path, content=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
    return path


def real_model(pattern):
    folder = Path(os.environ.get("RIGCAST_TEST_DATA", ROOT.parent / "shared/data"))
    found = sorted(folder.glob(pattern))
    if not found:
        pytest.skip(f"no {pattern} in {folder}; set RIGCAST_TEST_DATA")
    return found[0]


def python_environment():
    """Under which another interpreter finds the package in this tree."""
    return os.environ | {"PYTHONPATH": str(ROOT / "client/python")}
