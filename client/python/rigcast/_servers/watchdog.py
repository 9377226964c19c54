"""Leaving a server that has frozen, or been cut off, with its socket still open."""

import threading
import time
import weakref
from typing import Any

from rigcast._servers.endpoints import Endpoint, ServerList
from rigcast._servers.health import Health, check_health

_TICK_SECONDS = 0.25
# These three add up to the time that it takes to leave a frozen server.
_QUIET_SECONDS = 1.5
_QUICK_CHECK_SECONDS = 0.5
_FRESH_CHECK_SECONDS = 2


class Watchdog:
    """Cancels the calls on such a server, so that they can go on at another.

    A call that is only long looks the same, so a quiet server is sent health checks on the side.
    Its thread lives only while there are calls.
    """

    def __init__(self, servers: ServerList) -> None:
        self._servers = servers
        self._lock = threading.Lock()  # Guards the rest.
        # With the server of each, and when it began.
        self._calls: weakref.WeakKeyDictionary[Any, tuple[Endpoint, float]]
        self._calls = weakref.WeakKeyDictionary()
        self._is_running = False

    def watch(self, call: Any, server: Endpoint) -> None:
        """Until the call ends."""
        with self._lock:
            self._calls[call] = server, time.monotonic()
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._run, name="rigcast watchdog", daemon=True).start()

    def _run(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            with self._lock:
                silences = [
                    (max(start, server.heard_at), server)
                    for call, (server, start) in self._calls.items()
                    if not call.done()
                ]
                if not silences:
                    self._is_running = False
                    return
            quiet_since, server = min(silences, key=lambda each: each[0])
            if time.monotonic() - quiet_since > _QUIET_SECONDS and self._should_leave(server):
                self._leave(server)

    def _should_leave(self, server: Endpoint) -> bool:
        last_heard = server.heard_at
        # The first check may be stuck behind a transfer, so the second has a connection of its own.
        is_silent = check_health(server.channel, _QUICK_CHECK_SECONDS) is Health.SILENT
        if not is_silent or _answers_afresh(server):
            server.heard_at = time.monotonic()
            return False
        # If no other answers either, the fault may be in our own network, and may pass.
        others = (each for each in self._servers.in_order() if each is not server)
        return any(map(_answers_afresh, others)) and server.heard_at == last_heard

    def _leave(self, server: Endpoint) -> None:
        self._servers.demote(server)
        server.reopen()
        with self._lock:
            calls = [call for call, (its, _) in self._calls.items() if its is server]
        for call in calls:
            call.cancel()


def _answers_afresh(server: Endpoint) -> bool:
    with server.open_channel() as channel:
        return check_health(channel, _FRESH_CHECK_SECONDS).is_answer
