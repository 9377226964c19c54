"""Calls to one server: credentials, retries, pages and errors.

Every RPC has its own request message, so a request names its method. The fields that the API's
rules fix (request_id, page_token, sequence) are found by reflection.
"""

import contextlib
import functools
import getpass
import os
import re
import socket
import threading
import time
import uuid
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import grpc
from google.protobuf.descriptor import Descriptor, MethodDescriptor
from google.protobuf.descriptor_pb2 import MethodDescriptorProto
from google.protobuf.message import Message

from rigcast import v1
from rigcast._errors import (
    AbortedError,
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    ServerFaultError,
    UnavailableError,
    error_for,
)
from rigcast._messages import M

T = TypeVar("T")
FilePath = str | os.PathLike[str]

DEFAULT_SERVER = "127.0.0.1:7410"
RETRY_PAUSE_SECONDS = 0.1
# A server that stops may cancel its streams, and a proxy that resets one gives UNKNOWN.
WORTH_RECONNECTING = {"UNAVAILABLE", "CANCELLED", "UNKNOWN"}

_PAGING_ATTEMPTS = 5
_FIRST_CONNECTION_ATTEMPTS = 4
_PROBE_SECONDS = 1
_CHANNEL_OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    # A connection of its own, so that one client's transfer does not delay another's poses.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.keepalive_time_ms", 15_000),
    ("grpc.keepalive_timeout_ms", 15_000),
    ("grpc.http2.ping_timeout_ms", 15_000),  # What newer releases of grpcio go by.
    ("grpc.http2.max_pings_without_data", 0),
]


class Connection:
    """Made on first use and remade when lost. Any thread may use it."""

    def __init__(
        self,
        server: str | None,
        token: str | None,
        tls: bool,
        ca_file: FilePath | None,
        user: str | None,
        timeout: float | None,
        retry_for: float,
    ) -> None:
        self.server = server or os.environ.get("RIGCAST_SERVER") or DEFAULT_SERVER
        self._address = _host_and_port(self.server)
        self.timeout = timeout
        self.retry_for = retry_for
        self.closed = False
        self._metadata = _metadata(token or os.environ.get("RIGCAST_TOKEN"), user or _login_name())
        self._credentials = _tls_credentials(ca_file) if tls or ca_file else None
        self._channel = self._open_channel()
        self._reached = False
        # A stream may outlive the channel on which it began; see failed().
        self._streams: weakref.WeakSet[Any] = weakref.WeakSet()
        self._streams_lock = threading.Lock()

    def close(self) -> None:
        self.closed = True
        self._channel.close()
        with self._streams_lock:
            for stream in self._streams:
                stream.cancel()

    def reach(self) -> None:
        """Makes the first connection, before a call that cannot be sent again."""
        if not self._reached:
            with contextlib.suppress(Error):  # That call will meet the same error.
                self.call(v1.WhoAmIRequest(), v1.WhoAmIResponse)

    def start(
        self, kind: type[Message], response: type[Message], sent: Any, timeout: float | None = None
    ) -> Any:
        """One attempt, as gRPC gives it. `sent` is a request of that kind, or a stream of them."""
        path, shape = _route(kind.DESCRIPTOR, response.DESCRIPTOR)
        try:
            factory = getattr(self._channel, shape)
            invoke = factory(path, kind.SerializeToString, response.FromString)
            started = invoke(sent, timeout=timeout, metadata=self._metadata)
        except ValueError:
            if self.closed:
                raise FailedPreconditionError("the client has been closed") from None
            raise
        if shape.endswith("_stream"):
            with self._streams_lock:
                self._streams.add(started)
        return started

    def call(self, request: Message, response: type[M]) -> M:
        sent = _with_request_id(request)
        reply: M = self.retrying(functools.partial(self.start, type(sent), response, sent))
        return reply

    def stream(self, request: Message, response: type[M], read: Callable[[Iterator[M]], T]) -> T:
        """Hands a stream of replies to `read`, again from the start if the connection is lost."""
        sent = _with_request_id(request)

        def attempt(timeout: float | None) -> T:
            replies = self.start(type(sent), response, sent, timeout)
            try:
                return read(replies)
            finally:
                replies.cancel()

        return self.retrying(attempt)

    def pages(self, request: Message, response: type[M]) -> Iterator[M]:
        following = _copy_of(request)
        while True:
            page = self.call(following, response)
            yield page
            if not (token := getattr(page, "next_page_token", "")):
                return
            setattr(following, "page_token", token)

    def call_paged(self, request: Message, response: type[M]) -> M:
        """Merges the pages. They all come from one state of the rig."""
        for _ in range(_PAGING_ATTEMPTS):
            if (whole := _merged(self.pages(request, response))) is not None:
                return whole
        raise AbortedError(
            "the rig kept changing while the answer was read in pages; ask for less, or try again "
            "when it is still"
        )

    def retrying(self, attempt: Callable[[float | None], T]) -> T:
        """Gives each attempt the seconds left. A server that never answered is not waited for."""
        deadline = None if self.timeout is None else time.monotonic() + self.timeout
        give_up_at, attempts = None, 0
        while True:
            attempts += 1
            try:
                result = attempt(None if deadline is None else deadline - time.monotonic())
                self._reached = True
                return result
            except grpc.RpcError as failure:
                error = self.failed(failure)
            give_up_at = give_up_at or time.monotonic() + self.retry_for
            if not self._worth_retrying(error, attempts) or time.monotonic() >= give_up_at:
                raise error
            time.sleep(RETRY_PAUSE_SECONDS)

    def failed(self, failure: grpc.RpcError) -> Error:
        """Takes note of a failure, and words it for the user."""
        code, detail = failure.code().name, failure.details() or ""
        if self.closed:
            return FailedPreconditionError("the client has been closed")
        if code == "UNAVAILABLE" and _is_server_fault(failure):
            self._reached = True
            return ServerFaultError(detail)
        if code == "UNAVAILABLE":
            # The old channel might repeat this failure, without trying, until its backoff ends.
            self._channel = self._open_channel()
            return UnavailableError(self._explain_unavailable(detail))
        self._reached = self._reached or code not in ("DEADLINE_EXCEEDED", "CANCELLED", "UNKNOWN")
        if code == "UNIMPLEMENTED" and not detail:
            detail = f"the server at {self.server} lacks this call; it may be an older release"
        return error_for(code, detail)

    def _worth_retrying(self, error: Error, attempts: int) -> bool:
        if not isinstance(error, UnavailableError) or isinstance(error, ServerFaultError):
            return False
        # A first connection can fail by chance, so a port on which something listens gets a few.
        return self._reached or (attempts < _FIRST_CONNECTION_ATTEMPTS and self._probe() is None)

    def _probe(self) -> OSError | None:
        """Why a plain TCP connection fails. gRPC gives every such failure the same code."""
        try:
            socket.create_connection(self._address, _PROBE_SECONDS).close()
        except OSError as error:
            return error
        except UnicodeError as error:  # No host has such a name.
            return OSError(error)
        return None

    def _open_channel(self) -> grpc.Channel:
        # Without the scheme, a host named "unix" or "dns" would be taken for one.
        target = f"dns:///{self.server}"
        if self._credentials is None:
            return grpc.insecure_channel(target, _CHANNEL_OPTIONS)
        return grpc.secure_channel(target, self._credentials, _CHANNEL_OPTIONS)

    def _explain_unavailable(self, detail: str) -> str:
        obstacle = self._probe()
        if isinstance(obstacle, ConnectionRefusedError):
            return (
                f"no server is running at {self.server}; start one with 'rigcast-server', or name "
                "another with connect('HOST:PORT') or RIGCAST_SERVER"
            )
        if self._reached:
            return f"lost the server at {self.server}: {detail}"
        hint = "that the server uses TLS, and ca_file"
        if self._credentials is None:
            hint = "and give tls=True if the server uses TLS"
        if obstacle is None:
            # gRPC does not say whether the status is its own or the server's.
            return (
                f"the server at {self.server} is unavailable: {detail}. If that is a failure to "
                f"connect, check the address, {hint}"
            )
        return f"cannot reach a server at {self.server}; check the address, {hint} ({detail})"


def _is_server_fault(failure: grpc.RpcError) -> bool:
    trailers = dict(failure.trailing_metadata() or ())
    status = v1.StatusDetails.FromString(trailers.get("grpc-status-details-bin", b""))
    return any(detail.Is(v1.ServerFault.DESCRIPTOR) for detail in status.details)


def _host_and_port(server: str) -> tuple[str, int]:
    with contextlib.suppress(ValueError):
        parts = urlsplit(f"//{server}")
        if parts.netloc == server and " " not in server:
            if parts.hostname and parts.port is not None:
                return parts.hostname, parts.port
    raise InvalidArgumentError(
        f"the server address {server!r} is not HOST:PORT, such as {DEFAULT_SERVER}"
    )


def _login_name() -> str:
    """The name that the other clients use, so that each can undo what another did."""
    try:
        import pwd

        return pwd.getpwuid(os.getuid()).pw_name
    except ImportError:
        return getpass.getuser()
    except KeyError:
        return f"user{os.getuid()}"


def _metadata(token: str | None, user: str) -> list[tuple[str, str | bytes]]:
    metadata: list[tuple[str, str | bytes]] = [("rigcast-user-bin", user.encode(errors="replace"))]
    if token and not re.fullmatch(r"[!-~]+", token):
        raise InvalidArgumentError(
            "the token holds a space, a line break or another character that no token has"
        )
    return [*metadata, ("authorization", f"Bearer {token}")] if token else metadata


def _tls_credentials(ca_file: FilePath | None) -> grpc.ChannelCredentials:
    if not ca_file:
        return grpc.ssl_channel_credentials()
    pem = Path(ca_file).read_bytes() if Path(ca_file).is_file() else b""
    if b"-----BEGIN CERTIFICATE-----" not in pem:
        raise InvalidArgumentError(f"cannot read a PEM certificate from '{ca_file}'")
    return grpc.ssl_channel_credentials(pem)


@functools.cache
def _route(request: Descriptor, response: Descriptor) -> tuple[str, str]:
    """The method's path, and the name of the channel's factory for it."""
    method: MethodDescriptor
    for service in request.file.services_by_name.values():
        for method in service.methods:
            if (method.input_type, method.output_type) == (request, response):
                return f"/{service.full_name}/{method.name}", _shape_of(method)
    raise TypeError(f"no call takes a {request.name} and returns a {response.name}")


def _shape_of(method: MethodDescriptor) -> str:
    declared = MethodDescriptorProto()
    method.CopyToProto(declared)
    sides = (declared.client_streaming, declared.server_streaming)
    return "_".join("stream" if streams else "unary" for streams in sides)


def _copy_of(original: M) -> M:
    copy: M = type(original)()
    copy.CopyFrom(original)
    return copy


def _with_request_id(request: Message) -> Message:
    """So that a change that is sent again applies once."""
    if getattr(request, "request_id", None) != "":
        return request
    copy = _copy_of(request)
    setattr(copy, "request_id", uuid.uuid4().hex)
    return copy


def _merged(pages: Iterator[M]) -> M | None:
    """None if the rig changed between two pages."""
    whole = next(pages)
    if not getattr(whole, "next_page_token", ""):
        return whole
    try:
        for page in pages:
            if getattr(page, "sequence", 0) != getattr(whole, "sequence", 0):
                return None
            whole.MergeFrom(page)
    except AbortedError:
        return None
    whole.ClearField("next_page_token")
    return whole
