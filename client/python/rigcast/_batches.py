"""Batches of any length, sent in pieces that fit the server's limits."""

import copy
import functools
import time
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rigcast import v1
from rigcast._address import Progress, RigAddress
from rigcast._arrays import Array, append_numbers, as_array, read_numbers, side_by_side
from rigcast._collisions import Checks, CollisionsLike, collisions_message
from rigcast._errors import AbortedError, InvalidArgumentError, ResourceExhaustedError
from rigcast._frames import FrameBatch
from rigcast._goals import Goals, goals_and_rows
from rigcast._messages import M, Names
from rigcast._servers.endpoints import Endpoint
from rigcast._servers.spread import Piece, spread_rows
from rigcast._solving import Answers, problem

_PIECE_BYTES = 2e6  # Half of what a reply may hold.
_PIECE_SECONDS = 1
_PIECE_ROWS = 20_000
_FIRST_PIECE_ROWS = 1000
# With several servers, the first piece only finds out whether the others are worth a connection.
_TRIAL_PIECE_ROWS = 100
_SPREAD_SECONDS = 0.1

_Request = v1.BatchSolveIkRequest | v1.BatchComputeFkRequest | v1.BatchCheckCollisionsRequest


def solve_ik_batch(
    rig: RigAddress,
    goals: Goals,
    seeds: ArrayLike | None,
    options: Mapping[str, Any],
    progress: Progress | None,
) -> Answers:
    messages, targets = goals_and_rows(goals)
    fields = {"targets": targets}
    if seeds is not None:
        fields["seeds"] = _matrix(seeds, "'seeds'")
        if len(fields["seeds"]) != len(targets):
            raise InvalidArgumentError(
                f"there are {len(fields['seeds'])} rows of seeds for {len(targets)} of targets"
            )
    request = v1.BatchSolveIkRequest(problem=problem(rig, messages, options))
    pieces = [each for each, _ in _pieces(rig, request, v1.BatchSolveIkResponse, fields, progress)]
    if any(each.layout != pieces[0].layout for each in pieces):
        raise _edited_meanwhile()
    return Answers(pieces, len(messages))


def fk_batch(
    rig: RigAddress,
    joints: Mapping[str, ArrayLike] | ArrayLike,
    nodes: Names | None,
    progress: Progress | None,
) -> FrameBatch:
    names, values = _joint_rows(joints)
    request = rig.request(v1.BatchComputeFkRequest, joint_names=names, nodes=nodes)
    pieces = _pieces(rig, request, v1.BatchComputeFkResponse, {"values": values}, progress)
    first, frames, done = None, np.empty(0), 0
    for piece, count in pieces:
        if first is None:
            first, frames = piece, np.empty((len(values), len(piece.nodes), 7))
        if piece.nodes != first.nodes:
            raise _edited_meanwhile()
        numbers = read_numbers(piece, "frames")
        # The server sees only a run of numbers, and cuts it into rows of the right width.
        if numbers.size != count * len(piece.nodes) * 7:
            raise InvalidArgumentError(f"these joints do not take {values.shape[1]} numbers a row")
        frames[done:done + count] = numbers.reshape(count, len(piece.nodes), 7)
        done += count
    assert first is not None
    return FrameBatch(first, frames)


def check_collisions_batch(
    rig: RigAddress,
    joints: Mapping[str, ArrayLike] | ArrayLike,
    collisions: CollisionsLike,
    with_contacts: bool,
    progress: Progress | None,
) -> Checks:
    names, values = _joint_rows(joints)
    request = rig.request(
        v1.BatchCheckCollisionsRequest,
        joint_names=names,
        collisions=collisions_message(collisions),
        with_contacts=with_contacts,
    )
    replies = []
    for piece, count in _pieces(
        rig, request, v1.BatchCheckCollisionsResponse, {"values": values}, progress
    ):
        if len(piece.colliding) != count:
            raise InvalidArgumentError(f"these joints do not take {values.shape[1]} numbers a row")
        replies.append(piece)
    return Checks(replies)


def _joint_rows(joints: Mapping[str, ArrayLike] | ArrayLike) -> tuple[list[str] | None, Array]:
    if isinstance(joints, Mapping):
        return list(joints), _joint_columns(joints)
    return None, _matrix(joints, "'joints'")


def _matrix(rows: object, what: str) -> Array:
    array = as_array(rows, what)
    if array.ndim != 2:
        raise InvalidArgumentError(f"{what} takes rows of numbers, not the shape {array.shape}")
    return array


def _joint_columns(joints: Mapping[str, ArrayLike]) -> Array:
    """One number stands for every row, and a 1-D array has one for each."""
    if not joints:
        raise InvalidArgumentError("a batch needs the values of at least one joint")
    blocks = {}
    for name, given in joints.items():
        what = f"joint '{name}'"
        array = as_array(given, what)
        blocks[what] = array[..., None] if array.ndim < 2 else _matrix(array, what)
    return side_by_side(blocks)


def _pieces(
    rig: RigAddress,
    request: _Request,
    response: type[M],
    fields: Mapping[str, Array],
    progress: Progress | None,
) -> Iterator[tuple[M, int]]:
    """Each reply, with its number of rows; there is one even for no rows."""
    total = len(next(iter(fields.values())))
    for piece in _pieces_from_any_server(rig, request, response, fields, total):
        yield piece.reply, len(piece.rows)
        if progress:
            progress(piece.rows.stop, total)


def _pieces_from_any_server(
    rig: RigAddress, request: _Request, response: type[M], fields: Mapping[str, Array], total: int
) -> Iterator[Piece]:
    servers = rig.connection.servers
    send = functools.partial(_send_rows, rig, request, response, fields)
    first_size = _TRIAL_PIECE_ROWS if servers.has_several else _FIRST_PIECE_ROWS
    for piece in send(range(total), first_size):
        yield piece
        left = total - piece.rows.stop
        is_long = left * piece.seconds > _SPREAD_SECONDS * len(piece.rows)
        if servers.has_several and (is_long or left > piece.next_count):
            yield from spread_rows(servers, piece, total, send)
            return


def _send_rows(
    rig: RigAddress,
    template: _Request,
    response: type[M],
    fields: Mapping[str, Array],
    rows: range,
    size: float,
    first_choice: Endpoint | None = None,
) -> Iterator[Piece]:
    """Only the server knows how large and slow a row's answer is, so each piece sizes the next."""
    row_bytes = sum(array[:1].nbytes for array in fields.values())
    size = min(size, _PIECE_BYTES / max(row_bytes, 1))
    while True:
        part = rows[:max(int(size), 1)]
        request = copy.deepcopy(template)
        for name, array in fields.items():
            append_numbers(request, name, array[part.start:part.stop])
        start = time.perf_counter()
        try:
            reply = rig.connection.call(request, response, first_choice)
        except ResourceExhaustedError:
            if len(part) <= 1:
                raise
            size = len(part) / 4
            continue
        except InvalidArgumentError as error:
            if part.start == 0:
                raise
            raise InvalidArgumentError(f"after the first {part.start} rows: {error}") from None
        seconds = time.perf_counter() - start
        room = _PIECE_BYTES / max(len(part) * row_bytes, reply.ByteSize(), 1)
        size = min(_PIECE_ROWS, len(part) * room, len(part) * _PIECE_SECONDS / seconds)
        yield Piece(part, reply, seconds, max(int(size), 1))
        if not (rows := rows[len(part):]):
            return


def _edited_meanwhile() -> AbortedError:
    return AbortedError("the rig was edited while the batch was sent in pieces; send it again")
