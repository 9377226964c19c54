"""Runs clang-tidy on a build folder's files, skipping those that have passed as they are.

usage: tidy.py BUILD_FOLDER [SOURCE_FOLDER...]

A pass is remembered under a hash of all that could change it: the tool, the rules, the command and
every file that it includes. The checkout's own path is left out, so clones share the results.
"""
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rigcast" / "tidy"

Entry = dict[str, str]


def output_of(command: list[str], folder: str | Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


@functools.cache
def file_digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest()


def included_files(entry: Entry) -> list[Path]:
    command = shlex.split(entry["command"])
    at = command.index("-o")
    rule = output_of(command[:at] + command[at + 2:] + ["-M"], entry["directory"])
    return [Path(entry["directory"], name) for name in shlex.split(rule.replace("\\\n", " "))[1:]]


def fingerprint(entry: Entry, tool_version: str) -> str:
    digest = hashlib.sha256((tool_version + entry["command"].replace(str(ROOT), "")).encode())
    for path in [ROOT / ".clang-tidy", *included_files(entry)]:
        digest.update(file_digest(path))
    return digest.hexdigest()


def check(entry: Entry, build: Path, tool_version: str) -> bool:
    try:
        passed = PASSES / fingerprint(entry, tool_version)
    except subprocess.CalledProcessError:
        return False  # The preprocessor has said why.
    if passed.exists():
        return True
    run = subprocess.run(
        [TIDY, "--quiet", f"-p={build}", f"--config-file={ROOT / '.clang-tidy'}",
         "--extra-arg=-Wno-unknown-warning-option", entry["file"]],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if run.returncode != 0:
        print(run.stdout, flush=True)
        return False
    passed.touch()
    return True


def is_ours(entry: Entry) -> bool:
    generated = "/generated/" in entry["file"] or "/rigcast-services.dir/" in entry["file"]
    return entry["file"].endswith((".cpp", ".cxx")) and not generated


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    entries = list(filter(is_ours, json.loads((build / "compile_commands.json").read_text())))
    if folders := sys.argv[2:]:
        entries = [e for e in entries if any(f"/{folder}/" in e["file"] for folder in folders)]
    version = output_of([TIDY, "--version"])
    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda entry: check(entry, build, version), entries))
    print(f"clang-tidy: {sum(results)} of {len(results)} translation units are clean")
    sys.exit(0 if results and all(results) else 1)


if __name__ == "__main__":
    main()
