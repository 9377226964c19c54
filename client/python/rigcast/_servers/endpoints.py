"""The servers that a client was given, and the channel to each."""

import contextlib
import random
import socket
import threading
import time
from collections.abc import Sequence
from urllib.parse import urlsplit

import grpc

from rigcast._errors import InvalidArgumentError

DEFAULT_SERVER = "127.0.0.1:7410"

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


class Endpoint:
    """One server."""

    def __init__(self, address: str, credentials: grpc.ChannelCredentials | None) -> None:
        self.address = address
        self.uses_tls = credentials is not None
        self._credentials = credentials
        self.channel = self.open_channel()
        self.connected = False
        """Whether it has answered on this channel."""
        self.heard_at = 0.0

    def note_sign_of_life(self) -> None:
        self.connected, self.heard_at = True, time.monotonic()

    def reopen(self) -> None:
        """The old channel might repeat a failure, without trying, until its backoff ends."""
        self.channel, self.connected = self.open_channel(), False

    def open_channel(self) -> grpc.Channel:
        # Without the scheme, a host named "unix" or "dns" would be taken for one.
        target = f"dns:///{self.address}"
        if self._credentials is None:
            return grpc.insecure_channel(target, _CHANNEL_OPTIONS)
        return grpc.secure_channel(target, self._credentials, _CHANNEL_OPTIONS)

    def probe(self) -> OSError | None:
        """Why a plain TCP connection fails. gRPC gives every such failure the same code."""
        parts = urlsplit(f"//{self.address}")
        try:
            socket.create_connection((parts.hostname, parts.port or 0), _PROBE_SECONDS).close()
        except OSError as error:
            return error
        except UnicodeError as error:  # No host has such a name.
            return OSError(error)
        return None


class ServerList:
    """In the order in which to try them. Any thread may use it.

    That starts out random, so that clients with the same list spread over it.
    """

    def __init__(self, addresses: list[str], credentials: grpc.ChannelCredentials | None) -> None:
        self.listed = [Endpoint(address, credentials) for address in addresses]
        self.has_several = len(addresses) > 1
        # Workers of one script often give the global generator the same seed.
        self._order = random.SystemRandom().sample(self.listed, len(addresses))
        self._lock = threading.Lock()

    @property
    def current(self) -> Endpoint:
        return self._order[0]

    def in_order(self) -> list[Endpoint]:
        return list(self._order)

    def demote(self, server: Endpoint) -> None:
        """Makes it the last to be tried."""
        with self._lock:
            self._order = [*(each for each in self._order if each is not server), server]


def joined_addresses(servers: str | Sequence[str]) -> str:
    if isinstance(servers, str):
        return servers
    addresses = list(servers) if isinstance(servers, Sequence) else []
    if not addresses or not all(isinstance(address, str) for address in addresses):
        raise InvalidArgumentError(
            f"the server is HOST:PORT, or a list of one or more such addresses, not {servers!r}"
        )
    return ",".join(addresses)


def split_addresses(text: str) -> list[str]:
    """Those in "a:1,b:2", each once."""
    addresses = [each.strip() for each in text.split(",") if each.strip()] or [""]
    for address in addresses:
        if not _is_host_and_port(address):
            where = f" in {text!r}" if address != text else ""
            raise InvalidArgumentError(
                f"the server address {address!r}{where} is not HOST:PORT, such as "
                f"{DEFAULT_SERVER}; several are separated by commas"
            )
    return list(dict.fromkeys(addresses))


def _is_host_and_port(address: str) -> bool:
    with contextlib.suppress(ValueError):
        parts = urlsplit(f"//{address}")
        if parts.netloc == address and not set(address) & set("; "):
            return bool(parts.hostname) and parts.port is not None
    return False
