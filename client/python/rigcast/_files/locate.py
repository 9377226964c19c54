"""The client's half of an import: finding on its own disk the files that an importer asks for.

The rules are those of common/files/locate.cpp.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from rigcast._connection import FilePath
from rigcast._errors import InvalidArgumentError, NotFoundError
from rigcast._files.packages import Packages, absolute
from rigcast._files.xml_peek import read_start, root_element

MAX_FILE_BYTES = 256 << 20

# The types that a model may name. The list is the client's own, so that neither a model nor a
# server can make it send a private file.
SCENE_TYPES = {".rig", ".urdf", ".xacro", ".xml", ".mjcf", ".bvh"}
MESH_TYPES = {".gltf", ".glb", ".vrm", ".fbx", ".stl", ".dae", ".obj", ".ply", ".msh"}
IMAGE_TYPES = {".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".gif"}
RESOURCE_TYPES = {".rigmesh", ".mtl", ".bin", ".glbin", ".glbuf"}
# Many programs keep their settings and passwords in XML, so such a file must show itself a model.
XML_TYPES = {".xml", ".mjcf"}
# MuJoCo takes any root in an included file. Tags such as <default> or <contact> could be anyone's.
_MODEL_ROOTS = {
    "mujoco", "mujocoinclude", "robot", "worldbody", "body", "actuator", "tendon", "equality",
    "keyframe",
}

_PACKAGE_SCHEME = "package://"
_FILE_SCHEME = "file://"
_LONGEST_END = 16


def extension_of(name: FilePath) -> str:
    return os.path.splitext(name)[1].lower()


def is_known_type(name: str) -> bool:
    """Whether the name is that of a model, buffer or image. A model may name no other."""
    known = SCENE_TYPES | MESH_TYPES | IMAGE_TYPES | RESOURCE_TYPES
    return "\0" not in name and extension_of(name) in known


def read_model(path: Path) -> bytes:
    """Reads a file that the user named, of any type: only the server knows which it imports."""
    if not os.path.exists(path):
        raise NotFoundError(f"no file '{path}'")
    if reason := _why_unreadable(path):
        raise InvalidArgumentError(f"cannot load '{path}': {reason}")
    return path.read_bytes()


class Locator:
    """Relative names start at `folder`, the main file's.

    A package is looked for in `package_paths` and those of the environment, then around `folder`
    and the models found so far.
    """

    def __init__(self, folder: FilePath, package_paths: Iterable[FilePath] = ()) -> None:
        self._folder = absolute(folder)
        self._linked_folders: list[Path] = []
        self._model_folders = {self._folder}
        self._packages = Packages(package_paths)
        # Where folders turned out to be, so that a guessed mesh's buffers and textures are found.
        self._moved_folders: dict[Path, Path] = {}

    def follow_link(self, main_file: Path) -> None:
        """If it is a symbolic link, its files are looked for from its target's folder too."""
        folder = Path(os.path.realpath(main_file)).parent
        if os.path.islink(main_file) and folder not in self._model_folders:
            self._model_folders.add(folder)
            self._linked_folders.append(folder)

    def find(self, name: str) -> Path | list[str]:
        """The file, or else the paths tried. Files that were passed over say why."""
        if not is_known_type(name):
            return [f"{name} (not a model, buffer or image type)"]
        found = self._locate(name)
        if isinstance(found, Path) and extension_of(name) in SCENE_TYPES:
            self._model_folders.add(absolute(found.parent))
        return found

    def _locate(self, name: str) -> Path | list[str]:
        tried, absent = [], []
        for path in map(_with_case_on_disk, self._candidates(name)):
            if not os.path.exists(path):
                tried.append(os.path.normpath(path))
                absent.append(absolute(path))
            elif reason := _why_not_followed(name, path):
                tried.append(f"{os.path.normpath(path)} ({reason})")
            else:
                return path
        for meant in absent:
            for guess in self._guesses(name, meant):
                path = _with_case_on_disk(absolute(guess))
                if os.path.exists(path) and not _why_not_followed(name, path):
                    if extension_of(name) in MESH_TYPES:
                        self._moved_folders.setdefault(meant.parent, path.parent)
                    return path
        return tried

    def _candidates(self, name: str) -> list[Path]:
        """Where the name says that its file is."""
        if name.startswith(_FILE_SCHEME):
            return [self._folder / name.removeprefix(_FILE_SCHEME)]
        if not name.startswith(_PACKAGE_SCHEME):
            return [folder / name for folder in (self._folder, *self._linked_folders)]
        package, *inside = _package_parts(name)
        # Exporters that know no packages write package://meshes/arm.stl for meshes/arm.stl.
        folders = [*self._packages.folders_of(package, self._model_folders), self._folder / package]
        return list(dict.fromkeys(each.joinpath(*inside) for each in folders))

    def _guesses(self, name: str, meant: Path) -> Iterator[Path]:
        """Where else a file may be that is not at `meant`, one of its name's candidates."""
        for old, new in sorted(self._moved_folders.items()):
            if old.anchor == meant.anchor:
                way = Path(os.path.relpath(meant, old))
                if way.parts[:2] != ("..", ".."):
                    yield new / way
        # A buffer, material library or part of the right name may well be another model's.
        if extension_of(name) in MESH_TYPES | IMAGE_TYPES:
            yield from self._from_package_root(meant)
            if name.startswith(_FILE_SCHEME) and not os.path.exists(meant.parent):
                yield from self._from_other_machine(meant)
        if name.startswith(_PACKAGE_SCHEME):
            for root in self._packages.nameless_search_paths():
                yield root.joinpath(*_package_parts(name)[1:])

    def _from_package_root(self, meant: Path) -> Iterator[Path]:
        for folder in sorted(self._model_folders):
            if meant.is_relative_to(folder):
                for base in self._packages.bases_above(folder):
                    yield base / meant.relative_to(folder)

    def _from_other_machine(self, meant: Path) -> Iterator[Path]:
        """The longest end of the path comes first, as the least likely to match by chance."""
        parts = meant.parts[1:][-_LONGEST_END:]
        for first in range(len(parts)):
            end = "/".join(parts[first:])
            if first + 1 < len(parts):
                yield from self._candidates(_PACKAGE_SCHEME + end)
            for folder in sorted(self._model_folders):
                yield folder / end
                yield from self._from_package_root(folder / end)


def _package_parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(name.removeprefix(_PACKAGE_SCHEME).lstrip("/")).parts


def _why_not_followed(name: str, path: Path) -> str | None:
    """Why a file that exists is not to be read because a model names it."""
    target = os.path.realpath(path)
    if not is_known_type(target):
        # A link must not pass off a private file as a texture.
        return "a link to another type of file"
    if reason := _why_unreadable(path):
        return reason
    is_xml = extension_of(name) in XML_TYPES or extension_of(target) in XML_TYPES
    if is_xml and root_element(read_start(path))[0] not in _MODEL_ROOTS:
        return (
            "its outermost element is not <mujoco>, <robot> or a tag typical of MJCF; if it is a "
            "piece of MJCF, rename that element to <mujocoinclude>"
        )
    return None


def _why_unreadable(path: Path) -> str | None:
    """Why a file that exists is not to be read."""
    if not path.is_file():
        return "not a regular file"
    if path.stat().st_size > MAX_FILE_BYTES:
        return f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB"
    return None if os.access(path, os.R_OK) else "no permission to read it"


def _entry_in_any_case(folder: Path, name: str) -> Path | None:
    """Nothing unless just one entry of the folder has the name, in any case."""
    try:
        matches = [each for each in folder.iterdir() if each.name.lower() == name.lower()]
    except OSError:
        return None
    return matches[0] if len(matches) == 1 else None


def _with_case_on_disk(path: Path) -> Path:
    """Models made on Windows and macOS often spell a path in another case than the disk does."""
    if os.path.exists(path):
        return path
    found = Path()
    for part in path.parts:
        entry = found / part if os.path.exists(found / part) else _entry_in_any_case(found, part)
        if entry is None:
            return path
        found = entry
    return found
