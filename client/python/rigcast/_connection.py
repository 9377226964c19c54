"""Calls to a server: credentials, retries, pages and errors.

Every RPC has its own request message, so a request names its method. The fields that the API's
rules fix (request_id, page_token, sequence) are found by reflection.
"""

import contextlib
import functools
import getpass
import math
import os
import re
import threading
import time
import uuid
import weakref
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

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
)
from rigcast._messages import M
from rigcast._servers.endpoints import (
    DEFAULT_SERVER,
    Endpoint,
    ServerList,
    joined_addresses,
    split_addresses,
)
from rigcast._servers.route import Route
from rigcast._servers.watchdog import Watchdog

T = TypeVar("T")
FilePath = str | os.PathLike[str]

RETRY_PAUSE_SECONDS = 0.1

_PAGING_ATTEMPTS = 5
_FIRST_CONNECTION_ATTEMPTS = 4


class Connection:
    """Made on first use and remade when lost. Any thread may use it."""

    def __init__(
        self,
        server: str | Sequence[str] | None,
        token: str | None,
        tls: bool,
        ca_file: FilePath | None,
        user: str | None,
        timeout: float | None,
        retry_for: float,
    ) -> None:
        given = "" if server is None else joined_addresses(server)
        self.server = given or os.environ.get("RIGCAST_SERVER") or DEFAULT_SERVER
        addresses = split_addresses(self.server)
        self.timeout = timeout
        self.retry_for = retry_for
        self.closed = False
        self.reached = False
        """Whether a server has ever answered."""
        self._metadata = _metadata(token or os.environ.get("RIGCAST_TOKEN"), user or _login_name())
        self.servers = ServerList(addresses, _tls_credentials(ca_file) if tls or ca_file else None)
        self._watchdog = Watchdog(self.servers) if self.servers.has_several else None
        # A call may outlive the channel on which it began; see Endpoint.reopen().
        self._calls: weakref.WeakSet[Any] = weakref.WeakSet()
        self._calls_lock = threading.Lock()

    def close(self) -> None:
        self.closed = True
        for server in self.servers.listed:
            server.channel.close()
        with self._calls_lock:
            for call in self._calls:
                call.cancel()

    def require_open(self) -> None:
        if self.closed:
            raise FailedPreconditionError("the client has been closed") from None

    def reach(self) -> None:
        """Makes the first connection, before a call that cannot be sent again."""
        if not self.reached and not self.servers.has_several:  # A route does that for several.
            with contextlib.suppress(Error):  # That call will meet the same error.
                self.call(v1.WhoAmIRequest(), v1.WhoAmIResponse)

    def start(
        self,
        server: Endpoint,
        kind: type[Message],
        response: type[Message],
        sent: Any,
        timeout: float | None = None,
    ) -> Any:
        """One attempt, as gRPC gives it. `sent` is a request of that kind, or a stream of them."""
        path, shape = _method_of(kind.DESCRIPTOR, response.DESCRIPTOR)
        is_unary = shape.endswith("_unary")
        try:
            factory = getattr(server.channel, shape)
            invoke = factory(path, kind.SerializeToString, response.FromString)
            if is_unary and self._watchdog is None:
                return invoke(sent, timeout=timeout, metadata=self._metadata)
            # A future is slower than a plain call, but another thread can cancel it.
            begin = invoke.future if is_unary else invoke
            call = begin(sent, timeout=timeout, metadata=self._metadata)
        except ValueError:
            self.require_open()
            raise
        with self._calls_lock:
            self._calls.add(call)
        if self._watchdog is not None:
            self._watchdog.watch(call, server)
        return _result_of(call) if is_unary else call

    def call(self, request: Message, response: type[M], first_choice: Endpoint | None = None) -> M:
        sent = _with_request_id(request)

        def attempt(server: Endpoint, timeout: float | None) -> M:
            reply: M = self.start(server, type(sent), response, sent, timeout)
            return reply

        return self.retrying(attempt, first_choice)

    def stream(self, request: Message, response: type[M], read: Callable[[Iterator[M]], T]) -> T:
        """Hands a stream of replies to `read`, again from the start if the connection is lost."""
        sent = _with_request_id(request)

        def attempt(server: Endpoint, timeout: float | None) -> T:
            replies = self.start(server, type(sent), response, sent, timeout)
            try:
                return read(noting_progress(server, replies))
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

    def retrying(
        self, attempt: Callable[[Endpoint, float | None], T], first_choice: Endpoint | None = None
    ) -> T:
        """Gives each attempt the seconds left. A server that never answered is not waited for."""
        deadline = math.inf if self.timeout is None else time.monotonic() + self.timeout
        give_up_at, rounds = None, 0
        while True:
            rounds += 1
            route = Route(self, deadline, first_choice)
            for server in route:
                try:
                    result = attempt(server, route.seconds_left())
                    self.reached = True
                    server.note_sign_of_life()
                    return result
                except grpc.RpcError as failure:
                    route.failed(server, failure)
            error = route.error()
            give_up_at = give_up_at or time.monotonic() + self.retry_for
            if not self._worth_retrying(error, rounds) or time.monotonic() >= give_up_at:
                raise error
            time.sleep(RETRY_PAUSE_SECONDS)

    def _worth_retrying(self, error: Error, rounds: int) -> bool:
        if not isinstance(error, UnavailableError) or isinstance(error, ServerFaultError):
            return False
        # A first connection can fail by chance, so a port on which something listens gets a few.
        return self.reached or (
            rounds < _FIRST_CONNECTION_ATTEMPTS
            and any(server.probe() is None for server in self.servers.listed)
        )


def noting_progress(server: Endpoint, messages: Iterator[T]) -> Iterator[T]:
    """A transfer that is getting on spares the server health checks."""
    for each in messages:
        yield each
        server.heard_at = time.monotonic()


def _result_of(call: Any) -> Any:
    try:
        return call.result()
    except grpc.FutureCancelledError:
        raise call from None  # It is also the RpcError that a cancelled stream raises.
    finally:
        call.cancel()  # In case of Ctrl-C.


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
def _method_of(request: Descriptor, response: Descriptor) -> tuple[str, str]:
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
