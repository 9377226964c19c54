import numpy as np
import pytest

import rigcast
from rigcast import Handle
from support import EXAMPLES, PATIENCE, TRIANGLE_OBJ, assert_near, real_model, write

TENTACLE = EXAMPLES / "tentacle"
BASE = Handle(range(1, 14), [0, 0, 0], rotation=[0, 0, 0, 1])


def vertices_of(name):
    lines = (TENTACLE / f"{name}.obj").read_text().splitlines()
    return np.array([line.split()[1:4] for line in lines if line.startswith("v ")], dtype=float)


@pytest.fixture
def rig(client, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    return client.load("tentacle/rest.obj", examples=["tentacle/curl.obj", TENTACLE / "arch.obj"])


def test_a_mesh_keeps_its_files_vertices(rig):
    mesh, [info] = rig.mesh(), rig.meshes()
    assert mesh.examples == ["rest", "curl", "arch"] and info == mesh.info
    shape = mesh.shape()
    assert_near(shape.vertices, vertices_of("rest"))
    assert shape.weights.tolist() == [1, 0, 0] and not shape.handles
    corners = shape.vertices[mesh.triangles()]
    assert corners.shape == (info.triangle_count, 3, 3)
    assert np.linalg.det(corners).sum() > 0  # Six times the volume, if they face outward.


def test_handles_placed_as_in_an_example_give_it_back(rig):
    curl = vertices_of("curl")
    held = np.arange(0, len(curl), len(curl) // 6)
    shape = rig.mesh().solve({"base": BASE, **dict(zip(held, curl[held]))})
    assert_near(shape.weights, [0, 1, 0], 0.02)
    assert_near(shape.vertices, curl, 0.01)
    assert shape.converged and shape.residual < 0.01 and rig.info().revision == 1


def test_weights_by_name_leave_the_rest_to_the_rest_shape(rig):
    mesh = rig.mesh()
    named = mesh.solve({"base": BASE}, weights={"arch": 0.25})
    assert named.weights.tolist() == [0.75, 0, 0.25]
    assert_near(mesh.solve(named.handles, weights=named.weights).vertices, named.vertices)
    with pytest.raises(rigcast.InvalidArgumentError, match="did you mean 'arch'"):
        mesh.solve(weights={"ach": 1})
    with pytest.raises(rigcast.InvalidArgumentError, match="needs at least one vertex"):
        mesh.solve({"tip": [0, 1, 0]})


def test_applied_handles_stay_until_released(rig):
    mesh = rig.mesh()
    applied = mesh.apply({"base": BASE, 0: [0.4, 0.6, 0]})
    assert_near(applied.vertices[0], [0.4, 0.6, 0])
    assert_near(mesh.shape().vertices, applied.vertices)
    grouped = mesh.apply({(200, 201): [0.1, 0.4, 0]}, release="0", local=True)
    assert list(grouped.handles) == ["200", "base"]
    assert_near(grouped.vertices[200:202].mean(axis=0), [0.1, 0.4, 0])
    mesh.reset()
    assert_near(mesh.shape().vertices, vertices_of("rest"))
    rig.undo()
    assert_near(mesh.shape().vertices, grouped.vertices)


def test_a_drag_is_watched_and_stored_as_one_change(client):
    rig = client.load(TENTACLE / "tentacle.rig")
    mesh, poses = rig.mesh("tentacle"), rig.watch(seconds=PATIENCE)
    before = next(poses)
    with mesh.drag() as drag:
        for x in np.linspace(0.36, 0.2, 20):
            drag.move({"tip": [x, 0.7, 0]})
        weights = drag.wait().weights
    assert drag.revision == before.revision + 1
    assert_near(mesh.shape().vertices[[0, 1]], [[0.2, 0.7, 0], [0, 0, 0]])
    revision = rig.set_pose({"rock": 1})
    seen = next(pose for pose in poses if pose.revision == revision)
    assert_near(seen.deformations["tentacle"].weights[:], weights)


def test_examples_that_do_not_fit_are_refused(client, tmp_path):
    with pytest.raises(rigcast.InvalidArgumentError, match=str(len(vertices_of("rest")))):
        client.load(TENTACLE / "rest.obj", examples=write(tmp_path / "a.obj", TRIANGLE_OBJ))
    with pytest.raises(rigcast.Error, match="absent.obj"):
        client.load(TENTACLE / "rest.obj", examples=tmp_path / "absent.obj")
    assert client.load(TENTACLE / "rest.obj", examples=[]).mesh().examples == ["rest"]


def test_examples_come_from_clips_and_morph_targets(client):
    fox = client.load(real_model("gltf/Fox.glb"), example_clips={"Walk": 2, "Run": [0.1]})
    assert fox.mesh().examples == ["rest", "Walk_0", "Walk_1", "Run_0"]
    runner = client.load(real_model("gltf/Fox.glb"), "runner", example_clips="Run")
    assert len(runner.mesh().examples) == 9
    cube = client.load(real_model("gltf/AnimatedMorphCube.glb"), example_morphs=True)
    assert cube.mesh().examples == ["rest", "morph_0", "morph_1"]
