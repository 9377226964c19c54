"""gRPC's standard health check, which needs no token and waits for no rig."""

import enum
import queue
import time
from typing import Any

import grpc

from rigcast._servers.endpoints import Endpoint

_SERVING_REPLY = b"\x08\x01"  # A HealthCheckResponse whose status is SERVING.
_HEAD_START_SECONDS = 0.25


class Health(enum.Enum):
    SERVING = enum.auto()
    NOT_SERVING = enum.auto()  # It answered, and said anything else.
    UNCONNECTED = enum.auto()
    SILENT = enum.auto()  # Nothing came back in time.

    @property
    def is_answer(self) -> bool:
        return self in (Health.SERVING, Health.NOT_SERVING)


def check_health(channel: grpc.Channel, seconds: float) -> Health:
    check = _start_check(channel, seconds)
    return Health.UNCONNECTED if check is None else _verdict(check)


def first_to_answer(
    servers: list[Endpoint], seconds: float
) -> tuple[Endpoint | None, list[Endpoint]]:
    """Asks each in turn, with a short head start on the next, so that a silent one costs little.

    Also returns those that could not be connected to.
    """
    end = time.monotonic() + seconds
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    checks: dict[Any, Endpoint] = {}
    unconnected: list[Endpoint] = []
    waiting = list(servers)
    try:
        while waiting or checks:
            if waiting:
                server = waiting.pop(0)
                if server.connected:
                    return server, unconnected
                if (check := _start_check(server.channel, end - time.monotonic())) is None:
                    break
                checks[check] = server
                check.add_done_callback(ended.put)
            try:
                check = ended.get(timeout=_HEAD_START_SECONDS if waiting else None)
            except queue.Empty:
                continue
            server, health = checks.pop(check), _verdict(check)
            if health.is_answer:
                server.note_sign_of_life()
                return server, unconnected
            if health is Health.UNCONNECTED:
                server.reopen()
                unconnected.append(server)
        return None, unconnected
    finally:
        for check in checks:
            check.cancel()


def _start_check(channel: grpc.Channel, seconds: float) -> Any:
    """A future, or None if the client has been closed."""
    try:
        return channel.unary_unary("/grpc.health.v1.Health/Check").future(b"", timeout=seconds)
    except ValueError:
        return None


def _verdict(check: Any) -> Health:
    code = check.code().name
    if code == "DEADLINE_EXCEEDED":
        return Health.SILENT
    if code in ("UNAVAILABLE", "CANCELLED"):
        return Health.UNCONNECTED
    is_serving = code == "OK" and check.result() == _SERVING_REPLY
    return Health.SERVING if is_serving else Health.NOT_SERVING
