"""Calls to one server: credentials, retries, pages and errors.

Every RPC has its own request message, so a request names its method. The fields that the API's
rules fix (request_id, page_token, sequence) are found by reflection.
"""

import functools
import getpass
import os
import re
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import grpc
from google.protobuf.descriptor import Descriptor, MethodDescriptor
from google.protobuf.descriptor_pb2 import MethodDescriptorProto
from google.protobuf.message import Message

from rigcast._errors import (
    AbortedError,
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    UnavailableError,
    error_for,
)
from rigcast._messages import M

T = TypeVar("T")
FilePath = str | os.PathLike[str]

DEFAULT_SERVER = "127.0.0.1:7410"
RETRY_PAUSE_SECONDS = 0.1

_PAGING_ATTEMPTS = 5
_CHANNEL_OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    # A connection of its own, so that one client's transfer does not delay another's poses.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.keepalive_time_ms", 15_000),
    ("grpc.keepalive_timeout_ms", 15_000),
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
        self.server = _checked_address(server or os.environ.get("RIGCAST_SERVER") or DEFAULT_SERVER)
        self.timeout = timeout
        self.retry_for = retry_for
        self.closed = False
        self._metadata = _metadata(token or os.environ.get("RIGCAST_TOKEN"), user or _login_name())
        self._credentials = _tls_credentials(ca_file) if tls or ca_file else None
        self._channel = self._open_channel()
        self._reached = False

    def close(self) -> None:
        self.closed = True
        self._channel.close()

    def start(
        self, kind: type[Message], response: type[Message], sent: Any, timeout: float | None = None
    ) -> Any:
        """One attempt, as gRPC gives it. `sent` is a request of that kind, or a stream of them."""
        path, shape = _route(kind.DESCRIPTOR, response.DESCRIPTOR)
        try:
            factory = getattr(self._channel, shape)
            invoke = factory(path, kind.SerializeToString, response.FromString)
            return invoke(sent, timeout=timeout, metadata=self._metadata)
        except ValueError:
            if self.closed:
                raise FailedPreconditionError("the client has been closed") from None
            raise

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
        give_up_at = None
        while True:
            try:
                result = attempt(None if deadline is None else deadline - time.monotonic())
                self._reached = True
                return result
            except grpc.RpcError as failure:
                error = self.failed(failure)
            give_up_at = give_up_at or time.monotonic() + self.retry_for
            lost = isinstance(error, UnavailableError) and self._reached
            if not lost or time.monotonic() >= give_up_at:
                raise error
            time.sleep(RETRY_PAUSE_SECONDS)

    def failed(self, failure: grpc.RpcError) -> Error:
        """Takes note of a failure, and words it for the user."""
        code, detail = failure.code().name, failure.details() or ""
        if self.closed:
            return FailedPreconditionError("the client has been closed")
        if code == "UNAVAILABLE" and _never_connected(detail):
            # The old channel would repeat this failure, without trying, until its backoff ends.
            self._channel = self._open_channel()
            return UnavailableError(self._explain_no_connection(detail))
        if code == "UNAVAILABLE":
            return UnavailableError(f"lost the server at {self.server}: {detail}")
        if code == "UNIMPLEMENTED" and not detail:
            detail = f"the server at {self.server} lacks this call; it may be an older release"
        return error_for(code, detail)

    def _open_channel(self) -> grpc.Channel:
        # Without the scheme, a host named "unix" or "dns" would be taken for one.
        target = f"dns:///{self.server}"
        if self._credentials is None:
            return grpc.insecure_channel(target, _CHANNEL_OPTIONS)
        return grpc.secure_channel(target, self._credentials, _CHANNEL_OPTIONS)

    def _explain_no_connection(self, detail: str) -> str:
        if "Connection refused" in detail:
            return (
                f"no server is running at {self.server}; start one with 'rigcast-server', or name "
                "another with connect('HOST:PORT') or RIGCAST_SERVER"
            )
        hint = "that the server uses TLS, and ca_file"
        if self._credentials is None:
            hint = "and give tls=True if the server uses TLS"
        return f"cannot reach a server at {self.server}; check the address, {hint} ({detail})"


def _never_connected(detail: str) -> bool:
    # gRPC gives these the same code as a connection that broke; only the text tells them apart.
    return detail.startswith(("failed to connect", "DNS resolution failed", "errors resolving"))


def _checked_address(server: str) -> str:
    if not re.fullmatch(r"[^/\s]+:[0-9]+", server):
        raise InvalidArgumentError(
            f"the server address {server!r} is not HOST:PORT, such as {DEFAULT_SERVER}"
        )
    return server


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
