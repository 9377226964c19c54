"""Exports and backups: files that appear whole or not at all."""

import contextlib
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from rigcast import v1
from rigcast._connection import Connection
from rigcast._errors import DataLossError, InvalidArgumentError, error_for
from rigcast._files.locate import extension_of, is_known_type
from rigcast._messages import fill, short_names

_DATABASE = "rigcast.db"


def export_rig(
    connection: Connection, request: v1.ExportRigRequest, path: Path
) -> tuple[list[Path], list[str]]:
    """Returns the files written, the main one last, and the server's warnings."""
    fill(request, {**_format_fields(path), "file_stem": _ascii(path.stem)})
    if not path.parent.is_dir():
        raise InvalidArgumentError(f"cannot write '{path}': there is no folder '{path.parent}'")
    _require_writable(path)
    chunks = connection.stream(request, v1.ExportRigResponse, lambda replies: list(replies))
    files = _received_files(chunks)
    places = [path.parent / _asset_path(header.name) for header, _ in files[:-1]] + [path]
    with contextlib.ExitStack() as staging:
        # The stack ends in reverse, so the main file appears last.
        for place, (_, parts) in reversed(list(zip(places, files))):
            with open(staging.enter_context(_staged(place)), "wb") as stream:
                stream.writelines(parts)
                _sync(stream)
    return places, list(chunks[0].warnings)


def save_backup(connection: Connection, folder: Path) -> Path:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InvalidArgumentError(f"'{folder}' is not an empty folder; give a new one")
    folder.parent.mkdir(parents=True, exist_ok=True)
    damage, whole = None, False
    with _staged(folder / _DATABASE, folder_mode=0o700) as hidden:

        def write(chunks: Iterator[v1.BackupResponse]) -> None:
            nonlocal whole
            with open(hidden, "wb") as stream:
                for chunk in chunks:
                    stream.write(chunk.data)
                    if whole := stream.tell() == chunk.total_size:
                        _sync(stream)

        try:
            connection.stream(v1.BackupRequest(), v1.BackupResponse, write)
        except DataLossError as error:
            if not whole:
                raise
            damage = error
    if damage:
        raise DataLossError(f"{damage}. The copy is kept in '{folder}', for what is sound in it")
    return folder


def _format_fields(path: Path) -> dict[str, int | str]:
    """An older server reads only `format`, so that is set too wherever it has a value."""
    extension = _ascii(extension_of(path))
    formats = {f".{name}": n for n, name in short_names(v1.ExportRigRequest, "format").items()}
    return {"extension": extension, "format": formats.get(extension, 0)}


def _ascii(stem: str) -> str:
    """A file's name may be in any encoding, and the server keeps only its ASCII."""
    return re.sub(rb"[\x80-\xff]", b"_", os.fsencode(stem)).decode()


def _received_files(
    chunks: list[v1.ExportRigResponse],
) -> list[tuple[v1.ExportedFile, list[bytes]]]:
    files: list[tuple[v1.ExportedFile, list[bytes]]] = []
    for chunk in chunks:
        if chunk.HasField("file") or not files:
            files.append((chunk.file, []))
        files[-1][1].append(chunk.data)
    if not files or any(sum(map(len, parts)) != header.size for header, parts in files):
        raise error_for("DATA_LOSS", "the server sent only part of a file")
    return files


def _asset_path(name: str) -> str:
    """The server chooses these names, and must not be able to reach other files with them."""
    if not re.fullmatch(r"[^/\\:]*_assets/[^/\\:]+", name) or not is_known_type(name):
        raise error_for("DATA_LOSS", f"the server sent a file, {name!r}, that is not an asset")
    return name


def _require_writable(path: Path) -> None:
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise InvalidArgumentError(f"cannot write '{path}': it is not a regular, writable file")


@contextlib.contextmanager
def _staged(path: Path, folder_mode: int = 0o777) -> Iterator[Path]:
    """A hidden file that takes the path's place if the block succeeds, and else leaves no trace."""
    _require_writable(path)
    with contextlib.ExitStack() as undo:
        if not path.parent.exists():
            path.parent.mkdir(folder_mode)
            undo.callback(shutil.rmtree, path.parent, ignore_errors=True)
        place = path.resolve()
        hidden = place.with_name(f".rigcast-{uuid.uuid4().hex}")
        hidden.touch(exist_ok=False)
        undo.callback(hidden.unlink, missing_ok=True)
        if place.exists():
            shutil.copymode(place, hidden)
        yield hidden
        hidden.replace(place)
        undo.pop_all()


def _sync(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())
