"""Running the user's own xacro. It evaluates Python, so it is only for a file the user names."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

from rigcast._errors import InvalidArgumentError
from rigcast._files.locate import extension_of, read_model

# Values by name, or words such as "ur_type:=ur5e".
XacroArgs = Mapping[str, object] | Iterable[str]

_MESSAGE_BYTES = 2000


def is_xacro(path: Path) -> bool:
    return extension_of(path) == ".xacro"


def default_rig_name(path: Path) -> str:
    """It is "arm" for arm.urdf, and also for arm.urdf.xacro."""
    has_two = is_xacro(path) and extension_of(path.stem) == ".urdf"
    return Path(path.stem).stem if has_two else path.stem


def xacro_words(arguments: XacroArgs, path: Path | None) -> list[str]:
    """The arguments as xacro takes them. Refuses any for what is not a xacro file."""
    if isinstance(arguments, Mapping):
        words = [f"{name}:={_as_text(value)}" for name, value in arguments.items()]
    else:
        words = [arguments] if isinstance(arguments, str) else list(arguments)
    if words and (path is None or not is_xacro(path)):
        raise InvalidArgumentError("only a .xacro file takes xacro_args")
    for word in words:
        if word.find(":=") < 1 or word.startswith("-"):
            raise InvalidArgumentError(f"an argument for xacro is name:=value, not '{word}'")
    return words


def run_xacro(path: Path, words: list[str]) -> tuple[bytes, list[str]]:
    """Returns the URDF and any warning. A file that needs no expanding needs no xacro."""
    source = read_model(path)
    try:
        # An absolute path cannot be taken for an option.
        command = ["xacro", os.fspath(path.absolute()), *words]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except FileNotFoundError:
        if not words and not any(mark in source for mark in (b"<xacro:", b"${", b"$(")):
            return source, []
        raise InvalidArgumentError(
            f"'{path}' needs the program xacro, which is not on PATH; install it with "
            "'pip install xacro', or source the setup file of a ROS that has it"
        ) from None
    except OSError as error:
        raise InvalidArgumentError(f"cannot run xacro on '{path}': {error.strerror}") from None
    said = " ".join(done.stderr[-_MESSAGE_BYTES:].decode(errors="replace").split())
    if done.returncode != 0:
        raise InvalidArgumentError(f"xacro failed on '{path}'" + (f": {said}" if said else ""))
    return done.stdout, [f"file '{path}': xacro says: {said}"] if said else []


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return " ".join(map(str, value)) if isinstance(value, (list, tuple)) else str(value)
