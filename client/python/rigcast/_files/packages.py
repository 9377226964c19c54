"""Finding ROS packages and Gazebo models. The rules are those of common/files/packages.cpp."""

import collections
import os
from collections.abc import Iterable
from pathlib import Path

from rigcast._connection import FilePath
from rigcast._files.xml_peek import element_text, read_start

# A search path may be as wide as a home folder, so a search below one stops at these.
_DEEPEST_SEARCH = 12
_MOST_FOLDERS_SEARCHED = 20_000

_IGNORE_MARKERS = ("CATKIN_IGNORE", "COLCON_IGNORE", "AMENT_IGNORE")


def absolute(path: FilePath) -> Path:
    return Path(os.path.abspath(path))


class Packages:
    """A package is named by its package.xml, or else by its folder."""

    def __init__(self, search_paths: Iterable[FilePath]) -> None:
        """`search_paths` come before those of the environment."""
        roots = [
            *search_paths,
            *_search_path("ROS_PACKAGE_PATH"),
            *(prefix / "share" for prefix in _search_path("AMENT_PREFIX_PATH")),
            *_search_path("GZ_SIM_RESOURCE_PATH"),
            *_search_path("GAZEBO_MODEL_PATH"),
        ]
        self._search_paths = [absolute(root) for root in roots]
        self._declared_names: dict[Path, str] = {}
        self._indexes: dict[tuple[Path, int], dict[str, list[Path]]] = {}

    def folders_of(self, name: str, model_folders: Iterable[Path]) -> list[Path]:
        """The folders that may be the package, best first. Not all of them exist."""
        folders = []
        for root in self._search_paths:
            folders.append(root / name)
            self._add_folders_at(root, name, _DEEPEST_SEARCH, folders)
        around = [above for start in sorted(model_folders) for above in _upward(start)]
        # The model's own package comes before another copy that lies beside one of its folders.
        for above in around:
            self._add_folders_at(above, name, 0, folders)
        for above in around:
            self._add_folders_at(above, name, 1, folders)
            if os.path.isdir(above / name):
                folders.append(above / name)
        # A folder of this name that holds another package is the last resort.
        return sorted(folders, key=lambda folder: self._declared_name(folder) not in ("", name))

    def nameless_search_paths(self) -> list[Path]:
        """Those that have no package.xml. The user may mean one as a package's own folder."""
        return [root for root in self._search_paths if not self._declared_name(root)]

    def bases_above(self, folder: Path) -> list[Path]:
        """The package of a model in `folder`, and the two folders above, where PyBullet looks."""
        above = _upward(folder)
        return [each for each in above if self._declared_name(each)][:1] + above[1:3]

    def _declared_name(self, folder: Path) -> str:
        if folder not in self._declared_names:
            self._declared_names[folder] = element_text(read_start(folder / "package.xml"), "name")
        return self._declared_names[folder]

    def _add_folders_at(self, root: Path, name: str, depth: int, folders: list[Path]) -> None:
        if name in (root.name, self._declared_name(root)):
            folders.append(root)
        # Listing folders is slow, and needless once the package has been met.
        if depth > 0 and name not in map(self._declared_name, folders):
            if (root, depth) not in self._indexes:
                self._indexes[root, depth] = self._index_below(root, depth)
            folders += self._indexes[root, depth].get(name, [])

    def _index_below(self, root: Path, depth: int) -> dict[str, list[Path]]:
        """Breadth first, and as in ROS, not within a package."""
        declared, undeclared = [], []
        visited = set()  # Links may lead in a circle.
        waiting = collections.deque([(root, 0)])
        for _ in range(_MOST_FOLDERS_SEARCHED):
            if not waiting:
                break
            folder, level = waiting.popleft()
            if level == depth or (real := os.path.realpath(folder)) in visited:
                continue
            visited.add(real)
            for child in _searched_subfolders(folder):
                if name := self._declared_name(child):
                    declared.append((name, child))
                else:
                    undeclared.append((child.name, child))
                    waiting.append((child, level + 1))
        index: dict[str, list[Path]] = {}
        for name, folder in declared + undeclared:
            index.setdefault(name, []).append(folder)
        return index


def _search_path(variable: str) -> list[Path]:
    return [Path(each) for each in os.environ.get(variable, "").split(os.pathsep) if each]


def _upward(folder: Path) -> list[Path]:
    """The folder and those above it, but not the root of the file system."""
    return [folder, *folder.parents][:-1]


def _searched_subfolders(folder: Path) -> list[Path]:
    """In order, so that the same disk always gives the same answer."""
    try:
        children = sorted(folder.iterdir())
    except OSError:
        return []
    return [
        child
        for child in children
        if not child.name.startswith(".")
        and os.path.isdir(child)
        and not any(os.path.exists(child / marker) for marker in _IGNORE_MARKERS)
    ]
