"""Sending the rows of a batch to all of a client's servers at once."""

import collections
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from rigcast._servers.endpoints import Endpoint, ServerList
from rigcast._servers.health import Health, check_health

# Answers wait in memory for those before them, so a slow server must hold the others back.
_PIECES_AHEAD_PER_SERVER = 3
_HELPER_CHECK_SECONDS = 2
_HELPER_REST_SECONDS = 0.5


@dataclass(frozen=True)
class Piece:
    """The answer to some rows."""

    rows: range
    reply: Any
    seconds: float
    next_count: int
    """How many rows to send next, to judge by this piece."""


# Answers the rows, in pieces of at most the given size. None stands for the current server.
Sender = Callable[[range, int, Endpoint | None], Iterator[Piece]]


def spread_rows(servers: ServerList, previous: Piece, end: int, send: Sender) -> Iterator[Piece]:
    """The answers to the rows that follow `previous`, in order.

    As from one server, their revisions never go back. The error that is raised is that of the
    earliest rows.
    """
    queue = _PieceQueue(range(previous.rows.stop, end), len(servers.listed))
    try:
        for helper in [None, *servers.listed]:
            arguments = queue, servers, helper, send, previous.next_count
            threading.Thread(
                target=_send_pieces, args=arguments, name="rigcast batch", daemon=True
            ).start()
        while previous.rows.stop < end:
            for piece in queue.take_next():
                # Then it overtook earlier rows, and the rig changed in between. Or its server has
                # another rig of that name.
                is_stale = (
                    piece.reply.revision < previous.reply.revision
                    or piece.reply.rig_id != previous.reply.rig_id
                )
                for previous in send(piece.rows, len(piece.rows), None) if is_stale else [piece]:
                    yield previous
    finally:
        queue.close()


class _PieceQueue:
    """Hands rows out to the threads that send them, and their answers back in order."""

    def __init__(self, rows: range, servers: int) -> None:
        self.closed = threading.Event()
        self._fair_share = -(-len(rows) // servers)
        self._capacity = _PIECES_AHEAD_PER_SERVER * servers
        self._changed = threading.Condition()  # Guards the rest.
        self._rows = rows
        self._answers: collections.deque[Future[list[Piece]]] = collections.deque()

    def claim(self, count: int) -> tuple[range, Future[list[Piece]]] | None:
        """None once all rows are taken, or nobody waits for them."""
        with self._changed:
            self._changed.wait_for(lambda: len(self._answers) < self._capacity or not self._rows)
            if not self._rows:
                return None
            count = min(count, self._fair_share)
            taken, self._rows = self._rows[:count], self._rows[count:]
            self._answers.append(Future())
            self._changed.notify_all()
            return taken, self._answers[-1]

    def take_next(self) -> list[Piece]:
        """Waits for the earliest rows, and raises what sending them raised."""
        with self._changed:
            self._changed.wait_for(lambda: self._answers)
            answer = self._answers.popleft()
            self._changed.notify_all()
        return answer.result()

    def close(self) -> None:
        self.closed.set()
        with self._changed:
            self._rows = range(0)
            self._changed.notify_all()


def _send_pieces(
    queue: _PieceQueue, servers: ServerList, helper: Endpoint | None, send: Sender, count: int
) -> None:
    """With no `helper` it sends to the current server, whatever its health, so that a batch with no
    server left fails as any call does.
    """
    while not queue.closed.is_set():
        if helper is not None and (helper is servers.current or not _is_well(helper)):
            queue.closed.wait(_HELPER_REST_SECONDS)
            continue
        if (claim := queue.claim(count)) is None:
            return
        rows, answer = claim
        try:
            pieces = list(send(rows, count, helper))
        except Exception as error:
            answer.set_exception(error)
            return
        count = pieces[-1].next_count
        answer.set_result(pieces)


def _is_well(helper: Endpoint) -> bool:
    """Asked before each piece, so that a dead helper holds nothing up and one may come back."""
    health = check_health(helper.channel, _HELPER_CHECK_SECONDS)
    if health is Health.UNCONNECTED:
        helper.reopen()
    return health is Health.SERVING
