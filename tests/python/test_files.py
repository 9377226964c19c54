import os
import re

import numpy as np
import pytest

import rigcast
from rigcast._files import locate, saving
from rigcast._files.locate import Locator
from rigcast.testing import Server
from support import ROOT, TRIANGLE_OBJ, assert_near, real_model, where, write


def urdf(mesh):
    geometry = f'<geometry><mesh filename="{mesh}"/></geometry>'
    return f'<robot name="r"><link name="base"><visual>{geometry}</visual></link></robot>'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("ROS_PACKAGE_PATH", raising=False)
    monkeypatch.delenv("AMENT_PREFIX_PATH", raising=False)
    return write(tmp_path / "ws/robot/urdf/arm.urdf").parent


@pytest.mark.parametrize("name, place", [
    ("../meshes/bras gauché.OBJ", "ws/robot/meshes/bras gauché.OBJ"),
    ("base.obj", "ws/robot/urdf/Base.OBJ"),
    ("file://{tmp}/far/a.obj", "far/a.obj"),
    ("package://robot/meshes/a.obj", "ws/robot/meshes/a.obj"),
    ("package:///robot/meshes/a.obj", "ws/robot/meshes/a.obj"),
    ("package://gripper/a.obj", "ws/gripper/a.obj"),
    ("package://meshes/a.obj", "ws/robot/urdf/meshes/a.obj"),
    ("package://p/a.obj", "given/p/a.obj"),
    ("package://given/a.obj", "given/a.obj"),
    ("package://renamed/a.obj", "given/a.obj"),
    ("package://p/a.obj", "given/src/vendor/p/a.obj"),
    ("meshes/a.obj", "ws/robot/meshes/a.obj"),
    ("model://gripper/a.obj", "ws/gripper/a.obj"),
    ("$(find gripper)/a.obj", "ws/gripper/a.obj"),
    ("/absent/bob/bot/meshes/a.obj", "ws/robot/meshes/a.obj"),
    ("/absent/share/p/meshes/a.obj", "given/p/meshes/a.obj"),
    ("C:/Users/bob/bot/meshes/a.obj", "ws/robot/meshes/a.obj"),
])
def test_a_mesh_is_found(client, tmp_path, folder, name, place):
    write(tmp_path / place, TRIANGLE_OBJ)
    model = write(folder / "arm.urdf", urdf(name.format(tmp=tmp_path)))
    rig = client.load(str(model), package_paths=tmp_path / "given")
    assert rig.name == "arm"
    assert_near(rig.vertices(), [[0, 0, 0], [1, 0, 0], [0, 1, 0]])


def test_the_argument_comes_before_ros_which_comes_before_ament(tmp_path, folder, monkeypatch):
    given, ros, ament = (write(tmp_path / each / "p/a.stl") for each in ("x", "ros", "ament/share"))
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "ament"))
    assert Locator(folder).find("package://p/a.stl") == ament
    monkeypatch.setenv("ROS_PACKAGE_PATH", f"{tmp_path}/absent::{tmp_path}/ros")
    assert Locator(folder).find("package://p/a.stl") == ros
    assert Locator(folder, [tmp_path / "x"]).find("package://p/a.stl") == given


def test_a_package_may_be_above_a_part_file(tmp_path, folder):
    part, mesh = (write(tmp_path / "far/away/p" / each) for each in ("urdf/part.urdf", "a.stl"))
    locator = Locator(folder)
    assert locator.find("package://p/a.stl") != mesh
    assert locator.find(f"file://{part}") == part
    assert locator.find("package://p/a.stl") == mesh


def write_package(folder, name):
    manifest = f"<package><!-- <name>old</name> --><name>{name}</name></package>"
    write(folder / "package.xml", manifest)
    return write(folder / "a.stl")


def test_a_package_is_named_by_its_manifest(tmp_path, folder):
    arm = write_package(tmp_path / "ws/robot", "arm")
    hand = write_package(tmp_path / "ws/hand-main", "hand")
    write_package(tmp_path / "ws/hand", "claw")
    assert Locator(folder).find("package://arm/a.stl") == arm
    assert Locator(folder).find("package://hand/a.stl") == hand
    assert isinstance(Locator(folder, [arm.parent]).find("package://leg/a.stl"), list)


def test_search_paths_are_searched_downward(tmp_path, folder):
    far = tmp_path / "far"
    *_, mesh = (write_package(far / each, "hand") for each in ("a/x", ".git/x", "src/vendor/x"))
    write(far / "a/COLCON_IGNORE")
    (far / "src/circle").symlink_to(far)
    assert Locator(folder).find("package://hand/a.stl") != mesh
    assert Locator(folder, [far]).find("package://hand/a.stl") == mesh


def test_a_mesh_that_is_found_from_its_package_brings_its_own_files(tmp_path):
    write_package(tmp_path / "p", "p")
    mesh, library = (write(tmp_path / "p/meshes" / each) for each in ("a.obj", "a.mtl"))
    locator = Locator(write(tmp_path / "p/urdf/x/y/r.urdf").parent)
    assert locator.find("meshes/a.mtl") != library
    assert locator.find("meshes/a.obj") == mesh
    assert locator.find("meshes/a.mtl") == library


def test_xml_is_read_only_if_it_is_a_model(folder):
    part = write(folder / "a.xml", "\ufeff<?xml version='1.0'?>\n<!-- <a> --><mujocoinclude>")
    (folder / "skin.png").symlink_to(write(folder / "b.xml", "<!-- <mujoco> --><keys><mujoco/>"))
    assert Locator(folder).find("a.xml") == part
    for name in ("b.xml", "skin.png"):
        [tried] = Locator(folder).find(name)
        assert "outermost element is not <mujoco>" in tried


def test_a_piece_of_mjcf_may_have_a_typical_root(folder):
    piece = write(folder / "a.xml", "<body><geom/></body>")
    write(folder / "b.xml", "<contact/>")
    assert Locator(folder).find("a.xml") == piece
    [tried] = Locator(folder).find("b.xml")
    assert "to <mujocoinclude>" in tried


def test_folders_may_be_in_another_case(folder):
    mesh = write(folder.parent / "meshes/Visual/a.stl")
    assert Locator(folder).find("package://robot/Meshes/visual/A.stl") == mesh


def test_a_linked_main_file_brings_the_files_around_its_target(folder, tmp_path):
    package = tmp_path / "far/away/p"
    near, packaged = write(package / "urdf/a.stl"), write(package / "b.stl")
    (folder / "link.urdf").symlink_to(write(package / "urdf/r.urdf"))
    locator = Locator(folder)
    locator.follow_link(folder / "link.urdf")
    assert near.samefile(locator.find("a.stl"))
    assert packaged.samefile(locator.find("package://p/b.stl"))


def test_only_known_types_are_read(folder):
    (folder / "skin.png").symlink_to(write(folder / "notes.txt", "private"))
    (folder / "folder.stl").mkdir()
    os.truncate(write(folder / "huge.stl"), locate.MAX_FILE_BYTES + 1)
    write(folder / "Twin.stl"), write(folder / "TWIN.stl"), write(folder / "table.csv")
    for name, reason in {
        "notes.txt": "not a model, buffer or image",
        "table.csv": "not a model, buffer or image",
        "notes.txt\0.png": "not a model, buffer or image",
        "skin.png": "a link to another type",
        "folder.stl": "not a regular file",
        "huge.stl": "larger than the limit",
        "twin.stl": "twin.stl",
        "x" * 5000 + ".stl": "xxx",
    }.items():
        [tried] = Locator(folder).find(name)
        assert reason in tried


def test_the_types_are_those_of_the_cpp_client():
    source = (ROOT / "common/files/locate.cpp").read_text()
    for name in ("Scene", "Mesh", "Image", "Resource", "Xml"):
        listed = re.search(rf"k{name}Types =(.*?);", source, re.S)[1]
        assert set(re.findall(r'"(.*?)"', listed)) == getattr(locate, f"{name.upper()}_TYPES")


def test_a_missing_mesh_is_a_warning_at_the_callers_line(client, folder):
    with pytest.warns(rigcast.RigWarning, match=re.escape(str(folder / "gone.stl"))) as caught:
        client.load(write(folder / "arm.urdf", urdf("gone.stl")))
    assert caught[0].filename == __file__


def test_warnings_past_the_limit_are_counted(client):
    shapes = [{"mesh": {"file": f"gone{i}.stl"}} for i in range(207)]
    with pytest.warns(rigcast.RigWarning) as caught:
        client.load(rigcast.message(rigcast.v1.Rig, nodes={"name": "n", "shapes": shapes}), "bare")
    assert [str(each.message) for each in caught[200:]] == ["and 7 more"]


def test_what_cannot_be_loaded_says_why(client, folder):
    with pytest.raises(rigcast.NotFoundError, match="no file"):
        client.load(folder / "absent.urdf")
    with pytest.raises(rigcast.InvalidArgumentError, match="not a regular file"):
        client.load(folder)
    with pytest.raises(rigcast.InvalidArgumentError, match="ends in .rig, .urdf"):
        client.load(write(folder / "a.usd"))
    with pytest.raises(rigcast.InvalidArgumentError, match="xacro"):
        client.load(write(folder / "a.xacro", '<robot xmlns:xacro="x"><xacro:a/></robot>'))
    assert client.rigs() == []


def test_a_name_is_taken_until_replaced(client, folder):
    model = write(folder / os.fsdecode(b"caf\xe9.obj"), TRIANGLE_OBJ)
    client.load(model, "cup")
    with pytest.raises(rigcast.AlreadyExistsError):
        client.load(model, "cup")
    rig = client.load(model, "cup", replace=True, floating=True)
    assert list(rig.joints()) == ["floating_base"]
    rig.delete()
    with pytest.raises(rigcast.NotFoundError, match="cup"):
        client.rig("cup")


def test_a_large_mesh_goes_up_in_chunks_and_comes_back_in_pages(client, folder):
    points = np.random.default_rng(1).integers(0, 1000, (210_000, 3))
    lines = [f"v {x} {y} {z}" for x, y, z in points.tolist()]
    lines += [f"f {i} {i + 1} {i + 2}" for i in range(1, len(points), 3)]
    rig = client.load(write(folder / "large.obj", "\n".join(lines)))
    vertices = rig.vertices()
    assert vertices.nbytes > 4.2e6
    assert_near(vertices, points)


def test_assets_of_any_size_come_back(client):
    for content in (b"x", os.urandom(5_000_000)):
        assert client.download(client.upload(content)) == content


def test_a_real_character_is_skinned(client):
    fox = client.load(real_model("gltf/Fox.glb"))
    assert np.abs(fox.vertices(clip="Run", time=0.3) - fox.vertices()).max() > 1


def test_an_exported_rig_loads_back_with_its_mesh(client, arm, tmp_path):
    write(tmp_path / "cup.obj", TRIANGLE_OBJ)
    with arm.edit(folder=tmp_path) as edit:
        edit.add_node("cup", "tool", shapes={"mesh": {"file": "cup.obj"}})
    arm.set_pose({"waist": 1})
    asset, main = arm.export(tmp_path / "é.rig")
    assert main == tmp_path / "é.rig" and asset.suffix == ".rigmesh"
    assert_near(client.load(main).vertices("cup"), arm.vertices("cup"))


@pytest.mark.filterwarnings("ignore::rigcast.RigWarning")
def test_export_options(client, humanoid, tmp_path):
    [bare] = humanoid.export(tmp_path / "bare.GLB", clips=[], keep_axes=True)
    assert client.load(bare).clips.list() == []
    assert_near(where(client.rig("bare"), "head"), where(humanoid, "head"))
    [bvh] = humanoid.export(tmp_path / "a.bvh", clips="walk", frame_rate=10, rotation_order="XYZ")
    assert "Xrotation Yrotation Zrotation" in bvh.read_text()
    assert "Frame Time: 0.1" in bvh.read_text()
    [table] = humanoid.export(tmp_path / "hello.csv", clips="wave", degrees=True)
    assert "(deg)" in table.read_text()
    assert humanoid.clips.add(table).name == "hello"


def test_an_extension_alone_names_the_format(client, arm):
    def first_reply(**fields):
        request = rigcast.v1.ExportRigRequest(rig="arm", no_clips=True, **fields)
        return client._connection.stream(request, rigcast.v1.ExportRigResponse, next)

    assert first_reply(extension=".GLB").data.startswith(b"glTF")
    assert first_reply(extension=".glb", format="EXPORT_FORMAT_BVH").file.name == "arm.bvh"
    with pytest.raises(rigcast.InvalidArgumentError, match="must end in"):
        first_reply()


def test_a_failed_export_leaves_the_old_file(arm, tmp_path):
    old = write(tmp_path / "arm.glb", "old")
    with pytest.raises(rigcast.NotFoundError, match="dance"):
        arm.export(old, clips="dance")
    with pytest.raises(rigcast.InvalidArgumentError, match="must end in .rig, .urdf, .glb"):
        arm.export(tmp_path / "arm.fbx")
    with pytest.raises(rigcast.InvalidArgumentError, match="no folder"):
        arm.export(tmp_path / "absent/arm.glb")
    assert list(tmp_path.iterdir()) == [old] and old.read_text() == "old"


def test_an_export_keeps_links_and_permissions(arm, tmp_path):
    real = write(tmp_path / "real.rig")
    real.chmod(0o600)
    (tmp_path / "link.rig").symlink_to(real)
    arm.export(tmp_path / "link.rig")
    assert "turret" in real.read_text() and real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", [
    "../a_assets/x.png", "/a_assets/x.png", "a_assets/../x.png", "a/x.png", "a_assets/x.sh", "x.png"
])
def test_the_server_cannot_name_other_files(name):
    with pytest.raises(rigcast.Error, match="not an asset"):
        saving._asset_path(name)


def test_a_backup_is_a_data_folder(client, arm, tmp_path):
    arm.set_pose({"waist": 1})
    folder = client.backup(tmp_path / "backups/monday")
    with pytest.raises(rigcast.InvalidArgumentError, match="not an empty folder"):
        client.backup(folder)
    with Server() as other:
        other.stop()
        for file in other.data_dir.iterdir():
            file.unlink()
        (other.data_dir / "rigcast.db").write_bytes((folder / "rigcast.db").read_bytes())
        other.restart()
        assert other.connect().rig("arm").pose()["waist"] == 1
