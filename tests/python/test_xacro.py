import os
import re

import pytest

import rigcast
from support import ROOT, TRIANGLE_OBJ, assert_near, where, write

HARNESS = (ROOT / "tests/harness/xacro.h").read_text()
POST = re.search(r'R"xml\((.*?)\)xml"', HARNESS, re.S)[1]
STAND_IN = re.search(r'R"sh\((.*?)\)sh"', HARNESS, re.S)[1]


@pytest.fixture
def post(tmp_path, monkeypatch):
    program = write(tmp_path / "bin/xacro", STAND_IN)
    program.chmod(0o700)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return write(tmp_path / "my robots/post.urdf.xacro", POST)


@pytest.mark.parametrize("arguments", [{"tip": (1, 2, 3)}, ["tip:=1 2 3"], "tip:=1 2 3"])
def test_xacro_gets_its_arguments(client, post, arguments):
    rig = client.load(post, xacro_args=arguments)
    assert rig.name == "post"
    assert_near(where(rig, "tip"), [1, 2, 3])


def test_what_xacro_says_reaches_the_caller(client, post):
    with pytest.warns(rigcast.RigWarning, match=re.escape("xacro says: $(id); `id`")):
        client.load(post, xacro_args={"say": "$(id); `id`"})
    with pytest.raises(rigcast.InvalidArgumentError, match="xacro failed on .*: false"):
        client.load(post, xacro_args={"say": False, "status": 2})
    with pytest.raises(rigcast.InvalidArgumentError, match="name:=value"):
        client.load(post, xacro_args=["--output:=x"])
    with pytest.raises(rigcast.InvalidArgumentError, match="only a .xacro file"):
        client.load(post.with_suffix(""), xacro_args={"tip": 1})


def test_without_xacro_the_error_says_how_to_get_it(client, post, monkeypatch):
    monkeypatch.setenv("PATH", "/absent")
    with pytest.raises(rigcast.InvalidArgumentError, match="pip install xacro"):
        client.load(post)
    plain = write(post.with_name("plain.xacro"), "<robot><link name='a'/></robot>")
    assert client.load(plain).name == "plain"


def test_xacro_runs_only_for_a_file_that_the_user_names(client, arm, post, tmp_path):
    text = f"parts {{ name: 'p' file: '{post.name}' }} nodes {{ name: 'n' part: 'p' }}"
    with pytest.raises(rigcast.InvalidArgumentError, match="run xacro first"):
        client.load(write(post.with_name("cell.rig"), text))
    assert not (tmp_path / "bin/xacro.ran").exists()
    with arm.edit(folder=post.parent) as edit:
        edit.set_part("p", post.name, xacro_args={"tip": "0 0 5"})
        edit.add_node("n", part="p")
    assert_near(where(arm, "n/tip"), [0, 0, 5])


def test_a_urdf_may_be_text(client, tmp_path):
    write(tmp_path / "a.obj", TRIANGLE_OBJ)
    visual = "<visual><geometry><mesh filename='a.obj'/></geometry></visual>"
    text = f"\n<?xml version='1.0'?><robot name='plate'><link name='a'>{visual}</link></robot>"
    rig = client.load(text, folder=tmp_path)
    assert rig.name == "plate"
    assert_near(rig.vertices(), [[0, 0, 0], [1, 0, 0], [0, 1, 0]])


def test_safety_limits_apply_on_request(client, arm, tmp_path):
    text = """<robot><link name="a"/><link name="b"/><joint name="j" type="revolute">
        <parent link="a"/><child link="b"/><limit lower="-1" upper="1"/>
        <safety_controller soft_upper_limit="0.5"/></joint></robot>"""
    assert client.load(text, safety_limits=True).joints()["j"].upper == 0.5
    with arm.edit(safety_limits=True) as edit:
        edit.set_part("p", write(tmp_path / "r.urdf", text))
        edit.add_node("n", part="p")
    assert arm.joints()["n/j"].upper == 0.5
