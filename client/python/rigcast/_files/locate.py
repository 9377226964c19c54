"""The client's half of an import: finding on its own disk the files that an importer asks for.

The rules are those of common/files/locate.cpp.
"""

import os
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from rigcast._connection import FilePath
from rigcast._errors import InvalidArgumentError, NotFoundError

MAX_FILE_BYTES = 256 << 20

# The types that a model may name. The list is the client's own, so that neither a model nor a
# server can make it send a private file.
SCENE_TYPES = {".rig", ".urdf", ".xacro", ".gltf", ".glb", ".bvh"}
MESH_TYPES = {".stl", ".dae", ".obj", ".ply"}
RESOURCE_TYPES = {".rigmesh", ".mtl", ".bin", ".glbin", ".glbuf"}
RESOURCE_TYPES |= {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".gif"}

_PACKAGE_SCHEME = "package://"


def extension_of(name: FilePath) -> str:
    return os.path.splitext(name)[1].lower()


def is_known_type(name: str) -> bool:
    """Whether the name is that of a model, buffer or image. A model may name no other."""
    return "\0" not in name and extension_of(name) in SCENE_TYPES | MESH_TYPES | RESOURCE_TYPES


def read_model(path: Path) -> bytes:
    """Reads a file that the user named, of any type: only the server knows which it imports."""
    if not os.path.exists(path):
        raise NotFoundError(f"no file '{path}'")
    if reason := _why_unreadable(path):
        raise InvalidArgumentError(f"cannot load '{path}': {reason}")
    return path.read_bytes()


class Locator:
    """Relative names start at `folder`, the main file's.

    A package is looked for in each of `package_paths`, ROS_PACKAGE_PATH and AMENT_PREFIX_PATH, then
    among the folders above `folder` and above the models found so far.
    """

    def __init__(self, folder: FilePath, package_paths: Iterable[FilePath] = ()) -> None:
        self._folder = _absolute(folder)
        self._model_folders = {self._folder}
        ament = (prefix / "share" for prefix in _search_path("AMENT_PREFIX_PATH"))
        roots = [*package_paths, *_search_path("ROS_PACKAGE_PATH"), *ament]
        self._package_paths = [_absolute(root) for root in roots]

    def find(self, name: str) -> Path | list[str]:
        """The file, or else the paths tried. Files that were passed over say why."""
        if not is_known_type(name):
            return [f"{name} (not a model, buffer or image type)"]
        tried = []
        for path in map(_with_case_on_disk, self._candidates(name)):
            if not os.path.exists(path):
                tried.append(os.path.normpath(path))
            elif not is_known_type(os.path.realpath(path)):
                # A link must not pass off a private file as a texture.
                tried.append(f"{os.path.normpath(path)} (a link to another type of file)")
            elif reason := _why_unreadable(path):
                tried.append(f"{os.path.normpath(path)} ({reason})")
            else:
                if extension_of(name) in SCENE_TYPES:
                    self._model_folders.add(_absolute(path.parent))
                return path
        return tried

    def _candidates(self, name: str) -> list[Path]:
        if not name.startswith(_PACKAGE_SCHEME):
            return [self._folder / name.removeprefix("file://")]
        package, *inside = PurePosixPath(name.removeprefix(_PACKAGE_SCHEME).lstrip("/")).parts
        return list(dict.fromkeys(each.joinpath(*inside) for each in self._folders_of(package)))

    def _folders_of(self, package: str) -> list[Path]:
        folders = []
        for root in self._package_paths:
            folders += [root / package, root] if root.name == package else [root / package]
        for start in sorted(self._model_folders):
            for above in [start, *start.parents][:-1]:
                if above.name == package:
                    folders.append(above)
                elif os.path.isdir(above / package):
                    folders.append(above / package)  # Another package of the same workspace.
        # Exporters that know no packages write package://meshes/arm.stl for meshes/arm.stl.
        return [*folders, self._folder / package]


def _absolute(path: FilePath) -> Path:
    return Path(os.path.abspath(path))


def _search_path(variable: str) -> list[Path]:
    return [Path(each) for each in os.environ.get(variable, "").split(os.pathsep) if each]


def _why_unreadable(path: Path) -> str | None:
    """Why a file that exists is not to be read."""
    if not path.is_file():
        return "not a regular file"
    if path.stat().st_size > MAX_FILE_BYTES:
        return f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB"
    return None if os.access(path, os.R_OK) else "no permission to read it"


def _with_case_on_disk(path: Path) -> Path:
    """Models made on Windows and macOS often spell a name in another case than the disk does."""
    if os.path.exists(path):
        return path
    try:
        matches = [each for each in path.parent.iterdir() if each.name.lower() == path.name.lower()]
    except OSError:
        return path
    return matches[0] if len(matches) == 1 else path
