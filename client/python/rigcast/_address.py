"""Calls that are about one rig."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from google.protobuf.message import Message

from rigcast._connection import Connection
from rigcast._messages import M, message

# Called with how much is done, and how much there is in all.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class RigAddress:
    """A rig's name on a server, and the conditions that changes to it carry."""

    connection: Connection
    name: str
    expected_revision: int | None = None
    request_id: str | None = None

    def request(self, kind: type[M], /, **fields: Any) -> M:
        common = {
            "rig": self.name,
            "expected_revision": self.expected_revision,
            "request_id": self.request_id,
        }
        known = kind.DESCRIPTOR.fields_by_name
        return message(kind, **{key: each for key, each in common.items() if key in known} | fields)

    def call(self, kind: type[Message], response: type[M], /, **fields: Any) -> M:
        return self.connection.call_paged(self.request(kind, **fields), response)

    def follow(
        self, kind: type[Message], response: type[M], report: Callable[[M], None], /, **fields: Any
    ) -> M:
        """Makes a call that streams its progress, and returns the last reply."""

        def read(replies: Iterator[M]) -> M:
            last: M = response()
            for last in replies:
                report(last)
            return last

        return self.connection.stream(self.request(kind, **fields), response, read)


class Topic:
    """A group of calls about one rig."""

    def __init__(self, address: RigAddress) -> None:
        self._rig = address
