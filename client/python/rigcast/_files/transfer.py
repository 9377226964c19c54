"""Assets, and the calls that send model files."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rigcast import v1
from rigcast._connection import Connection, FilePath, noting_progress
from rigcast._errors import InvalidArgumentError, error_for
from rigcast._files.locate import Locator, read_model
from rigcast._files.xacro import XacroArgs, is_xacro, run_xacro, xacro_words
from rigcast._files.xml_peek import root_element
from rigcast._messages import M
from rigcast._servers.endpoints import Endpoint

CHUNK_BYTES = 1 << 20

# One path, or several.
FilePaths = FilePath | Iterable[FilePath]


def path_list(paths: FilePaths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, (str, os.PathLike)) else list(map(Path, paths))


def upload_asset(connection: Connection, content: bytes) -> str:
    def attempt(server: Endpoint, timeout: float | None) -> v1.UploadAssetResponse:
        starts = range(0, len(content), CHUNK_BYTES)
        chunks = (v1.UploadAssetRequest(data=content[at:at + CHUNK_BYTES]) for at in starts)
        sent = noting_progress(server, chunks)
        reply: v1.UploadAssetResponse = connection.start(
            server, v1.UploadAssetRequest, v1.UploadAssetResponse, sent, timeout
        )
        return reply

    return connection.retrying(attempt).hash


def download_asset(connection: Connection, asset_hash: str) -> bytes:
    request = v1.DownloadAssetRequest(hash=asset_hash)
    return connection.stream(
        request, v1.DownloadAssetResponse, lambda chunks: b"".join(each.data for each in chunks)
    )


def whole_file(path: Path) -> v1.SourceFile:
    """A small file that the user named, to ride in a request."""
    return v1.SourceFile(name=_as_utf8(path.name), content=read_model(path))


def import_options(safety_limits: bool, keep_gltf_axes: bool) -> v1.ImportOptions | None:
    options = v1.ImportOptions(safety_limits=safety_limits, keep_gltf_axes=keep_gltf_axes)
    return options if safety_limits or keep_gltf_axes else None


def is_model_text(model: object) -> bool:
    """Whether it is the text of a URDF or MJCF model, and not a file's name."""
    return isinstance(model, str) and model.lstrip("\ufeff \t\r\n")[:1] == "<" and ">" in model


class FileSender:
    """Gathers the files of one request, and repeats the call until the server needs no more."""

    def __init__(self, connection: Connection, folder: FilePath, package_paths: FilePaths) -> None:
        self._connection = connection
        self._locator = Locator(folder, path_list(package_paths))
        self._files: dict[str, v1.SourceFile] = {}
        self._inline_room = CHUNK_BYTES  # Small files ride in the request, saving a call each.
        self._xacro_words: dict[str, list[str]] = {}  # By the real path of each file to expand.
        self._warnings: list[str] = []

    def allow_xacro(self, path: Path, arguments: XacroArgs) -> None:
        """Has a file that the user named sent as xacro expands it, if it ends in .xacro."""
        words = xacro_words(arguments, path)
        if is_xacro(path) and self._xacro_words.setdefault(os.path.realpath(path), words) != words:
            raise InvalidArgumentError(f"'{path}' takes one set of xacro_args in each edit block")

    def add_model(self, path: Path) -> str:
        """Adds a file that the user named, and returns the name by which the server knows it."""
        name = _as_utf8(path.name)
        self._locator.follow_link(path)
        self._add(name, self._read(path))
        return name

    def add_text(self, text: str) -> str:
        """The same for a model's text. The name gives its format, and its rig's default name."""
        tag, attributes = root_element(text)
        key, extension = ("model", ".xml") if tag == "mujoco" else ("name", ".urdf")
        name = (attributes.get(key) or "robot").replace("/", "_") + extension
        self._add(name, text.encode())
        return name

    def call(self, request: Any, response: type[M]) -> M:
        while True:
            request.files.extend(list(self._files.values())[len(request.files):])
            reply = self._connection.call(request, response)
            if not (needed := getattr(reply, "needed_files")):
                getattr(reply, "warnings").extend(map(_as_utf8, self._warnings))
                return reply
            for name in needed:
                self._supply(name)

    def _supply(self, name: str) -> None:
        if name in self._files:
            raise error_for("INTERNAL", f"the server asked twice for the file '{name}'")
        found = self._locator.find(name)
        if isinstance(found, Path):
            self._add(name, self._read(found))
        else:
            missing = v1.SourceFile.Missing(tried=map(_as_utf8, found))
            self._files[name] = v1.SourceFile(name=name, missing=missing)

    def _read(self, path: Path) -> bytes:
        words = self._xacro_words.get(os.path.realpath(path))
        if words is None:
            return read_model(path)
        content, warnings = run_xacro(path, words)
        self._warnings += warnings
        return content

    def _add(self, name: str, content: bytes) -> None:
        if len(content) <= self._inline_room:
            self._inline_room -= len(content)
            self._files[name] = v1.SourceFile(name=name, content=content)
        else:
            asset_hash = upload_asset(self._connection, content)
            self._files[name] = v1.SourceFile(name=name, hash=asset_hash)


def _as_utf8(name: str) -> str:
    """A file's name may be any bytes, but the API's strings are UTF-8."""
    return os.fsencode(name).decode(errors="replace")
