"""Makes the committed files that come from proto/rigcast/v1. scripts/generate runs this."""

import subprocess
import sys
import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from api import compatibility, reference

ROOT = Path(__file__).resolve().parents[2]
PROMISE = Path("proto/v1.binpb")
REFERENCE = Path("docs/reference.md")
STUBS = Path("client/python/rigcast/v1")


def run_protoc(proto_dir: Path, *flags: str) -> None:
    names = sorted(str(p.relative_to(proto_dir)) for p in proto_dir.glob("rigcast/v1/*.proto"))
    subprocess.run(["protoc", "-I.", *flags, *names], cwd=proto_dir, check=True)


def describe(proto_dir: Path, *flags: str) -> FileDescriptorSet:
    with tempfile.TemporaryDirectory() as folder:
        run_protoc(proto_dir, f"--descriptor_set_out={folder}/set", *flags)
        return FileDescriptorSet.FromString(Path(folder, "set").read_bytes())


def python_stubs(proto_dir: Path) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        run_protoc(proto_dir, f"--python_out={folder}", f"--pyi_out={folder}")
        stubs = {path.name: path.read_bytes() for path in Path(folder, "rigcast/v1").iterdir()}
    lines = ['"""Every message and enum of the API. Made by scripts/generate; do not edit."""', ""]
    lines += [f"from .{name[:-3]} import *" for name in sorted(stubs) if name.endswith(".py")]
    return stubs | {"__init__.py": "\n".join(lines).encode() + b"\n"}


def generated_files(root: Path) -> dict[Path, bytes]:
    """What each file should hold, by its path from the root."""
    proto_dir = root / "proto"
    files = {STUBS / name: content for name, content in python_stubs(proto_dir).items()}
    files[REFERENCE] = reference.render(describe(proto_dir, "--include_source_info")).encode()
    files[PROMISE] = describe(proto_dir).SerializeToString(deterministic=True)
    return files


def broken_promises(root: Path) -> list[str]:
    promised = FileDescriptorSet.FromString((root / PROMISE).read_bytes())
    return compatibility.breaks(promised, describe(root / "proto"))


def stale_files(root: Path) -> list[Path]:
    files = generated_files(root)
    present = {path.relative_to(root) for path in (root / STUBS).glob("*.py*")}
    present |= {path for path in files if (root / path).exists()}
    return sorted(
        path
        for path in present | files.keys()
        if path not in present or files.get(path) != (root / path).read_bytes()
    )


def regenerate(root: Path) -> None:
    if broken := broken_promises(root):
        sys.exit("\n  ".join(["Version 1 of the API may only grow, but:", *broken]))
    files = generated_files(root)
    for path in stale_files(root):
        print(path)
        if path in files:
            (root / path).write_bytes(files[path])
        else:
            (root / path).unlink()


if __name__ == "__main__":
    regenerate(ROOT)
