"""Each way of installing the package, into an environment that has only this interpreter's own."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from support import EXAMPLES, ROOT, write

BUILD_WHEELS = Path("/usr/share/python-wheels")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

USERS_TEST = f"""
import sys
from pathlib import Path
import rigcast

def test_reach(rigcast_server):
    package = Path(rigcast.__file__).parent
    assert package.is_relative_to(sys.prefix)
    assert (package / "py.typed").exists() and (package / "v1/ik_pb2.pyi").exists()
    assert list(package.parent.glob("rigcast-*.dist-info/**/LICENSE"))
    rig = rigcast.connect().load({str(EXAMPLES / "arm.rig")!r})
    assert rig.solve_ik({{"tool": [0.4, 0.1, 0.5]}}).reached
"""


def run(*command, folder):
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True)


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "repository"
    leftovers = shutil.ignore_patterns("build", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT / "client/python", folder / "client/python", True, leftovers)
    shutil.copy(ROOT / "LICENSE", folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run("git", "init", "-q", folder=folder)
    run("git", "add", ".", folder=folder)
    run("git", *identity, "commit", "-q", "--no-gpg-sign", "-m", "Test", folder=folder)
    return folder


def install_and_use(folder, *what):
    venv.create(folder / "venv", system_site_packages=True)
    python = folder / "venv/bin/python"
    run(python, "-m", "pip", "--isolated", "install", "-q", "--no-index", *what, folder=folder)
    shutil.rmtree(folder / "repository")
    test = write(folder / "user/test_user.py", USERS_TEST)
    run(python, "-m", "pytest", "-q", test, folder=test.parent)


def test_from_a_wheel(repository, tmp_path):
    flags = ["-q", "--no-index", "--no-build-isolation", "--no-deps", "--wheel-dir", tmp_path]
    run(sys.executable, "-m", "pip", "wheel", *flags, "./client/python", folder=repository)
    [wheel] = tmp_path.glob("rigcast-*-py3-none-any.whl")
    install_and_use(tmp_path, wheel)


@pytest.mark.parametrize("flag", ["--no-build-isolation", f"--find-links={BUILD_WHEELS}"])
def test_from_a_git_url(repository, tmp_path, flag):
    if "--find-links" in flag and not list(BUILD_WHEELS.glob("wheel-*")):
        pytest.skip(f"an isolated build needs setuptools and wheel in {BUILD_WHEELS}")
    install_and_use(tmp_path, flag, f"git+{repository.as_uri()}#subdirectory=client/python")
