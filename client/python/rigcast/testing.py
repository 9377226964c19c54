"""A private server for integration tests.

Installing the package gives pytest the fixtures `rigcast_server` and `rigcast_client`, and the same
with `module_` or `session_` after `rigcast_`, which tests share. `Server` works without pytest.
"""

import contextlib
import os
import select
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rigcast._client import Client, connect
from rigcast._connection import FilePath
from rigcast._errors import FailedPreconditionError

__all__ = [
    "Server", "rigcast_client", "rigcast_module_client", "rigcast_module_server", "rigcast_server",
    "rigcast_session_client", "rigcast_session_server",
]

_PATIENCE_SECONDS = 60


class Server:
    """A real rigcast-server on a loopback port, with a data folder of its own.

    `arguments` are further flags, and files to load. The program is `program`, else
    $RIGCAST_SERVER_PROGRAM, else rigcast-server on the PATH. It is listening once this returns.
    Closing it, as a `with` block does, ends it and deletes its data. With `--database` among the
    arguments it has no data folder, and is one server of a cluster.
    """

    def __init__(self, *arguments: FilePath, program: FilePath | None = None) -> None:
        found = _find_program(program)
        with contextlib.ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="rigcast-")))
            self.address = cleanup.enter_context(_reserved_port())
            """HOST:PORT, the same after a restart."""
            self.data_dir = folder / "data"
            self._log = folder / "log"
            has_database = any(str(each).partition("=")[0] == "--database" for each in arguments)
            store: list[FilePath] = [] if has_database else ["--data", self.data_dir]
            self._command = [found, "--listen", self.address, *store, *arguments]
            self._process: subprocess.Popen[bytes] | None = None
            cleanup.callback(self.kill)
            self.restart()
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self._cleanup.close()

    def connect(self, **options: Any) -> Client:
        """A client, with the options of `rigcast.connect`, that is closed with the server."""
        return self._cleanup.enter_context(connect(self.address, **options))

    def log(self) -> str:
        """All that it has written to standard error."""
        return self._log.read_text(encoding="utf-8", errors="replace")

    def stop(self) -> None:
        """Shuts it down in good order, and keeps its data."""
        if self._process:
            self._process.terminate()
            self._process.wait(_PATIENCE_SECONDS)

    def kill(self) -> None:
        """Ends it as a crash would, and keeps its data."""
        if self._process:
            self._process.kill()
            self._process.wait()

    def restart(self) -> None:
        """Kills it if it runs, and starts it again on the same data."""
        self.kill()
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
            )
        assert self._process.stdout
        with self._process.stdout as output:
            poll = select.poll()
            poll.register(output)
            ready = poll.poll(_PATIENCE_SECONDS * 1000) and output.readline()
        if not ready or not ready.startswith(b"listening on "):
            self.kill()
            raise FailedPreconditionError(f"the server did not start: {self.log().strip()}")


def _find_program(program: FilePath | None) -> FilePath:
    name = os.fspath(program or os.environ.get("RIGCAST_SERVER_PROGRAM") or "rigcast-server")
    if found := shutil.which(name):
        return found
    raise FailedPreconditionError(
        f"cannot find the program '{name}'; install the server, or set RIGCAST_SERVER_PROGRAM"
    )


@contextlib.contextmanager
def _reserved_port() -> Iterator[str]:
    # Linux never hands out a bound port for port 0, yet lets a second socket with SO_REUSEADDR, as
    # gRPC's has, listen on it by number. So a server keeps its port while it is down.
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


with contextlib.suppress(ImportError):
    import pytest

    @contextlib.contextmanager
    def _default_server(patch: pytest.MonkeyPatch) -> Iterator[Server]:
        with Server() as server:
            patch.setenv("RIGCAST_SERVER", server.address)
            patch.delenv("RIGCAST_TOKEN", raising=False)
            yield server
            print(server.log(), end="")  # pytest shows it if the test has failed.

    @pytest.fixture
    def rigcast_server(monkeypatch: pytest.MonkeyPatch) -> Iterator[Server]:
        """An empty server for one test. `rigcast.connect()` and child processes find it."""
        with _default_server(monkeypatch) as server:
            yield server

    @pytest.fixture
    def rigcast_client(rigcast_server: Server) -> Client:
        """A client of `rigcast_server`."""
        return rigcast_server.connect()

    @pytest.fixture(scope="module")
    def rigcast_module_server() -> Iterator[Server]:
        """Like `rigcast_server`, for all the tests of one file, so that a rig is loaded once."""
        with pytest.MonkeyPatch.context() as patch, _default_server(patch) as server:
            yield server

    @pytest.fixture(scope="module")
    def rigcast_module_client(rigcast_module_server: Server) -> Client:
        """A client of `rigcast_module_server`."""
        return rigcast_module_server.connect()

    @pytest.fixture(scope="session")
    def rigcast_session_server() -> Iterator[Server]:
        """Like `rigcast_server`, for the whole run."""
        with pytest.MonkeyPatch.context() as patch, _default_server(patch) as server:
            yield server

    @pytest.fixture(scope="session")
    def rigcast_session_client(rigcast_session_server: Server) -> Client:
        """A client of `rigcast_session_server`."""
        return rigcast_session_server.connect()
