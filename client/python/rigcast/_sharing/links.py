"""Links that open a rig in a browser."""

import math
from datetime import timedelta

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._errors import InvalidArgumentError
from rigcast._servers.endpoints import Endpoint


def create_share(
    rig: RigAddress, edit: bool, expires: float | timedelta | None, guest: str | None
) -> v1.CreateShareResponse:
    seconds = expires.total_seconds() if isinstance(expires, timedelta) else expires
    if seconds is not None and not 0 < seconds < 2**63:
        raise InvalidArgumentError(f"expires must be a positive length of time, not {expires!r}")

    def attempt(server: Endpoint, timeout: float | None) -> v1.CreateShareResponse:
        request = rig.request(
            v1.CreateShareRequest,
            role=v1.ROLE_EDIT if edit else v1.ROLE_VIEW,
            name=guest,
            lifetime=None if seconds is None else math.ceil(seconds),
            # The link leads to the server that makes it, by the name under which we reached it.
            host=server.address.rpartition(":")[0],
        )
        reply: v1.CreateShareResponse = rig.connection.start(
            server, v1.CreateShareRequest, v1.CreateShareResponse, request, timeout
        )
        return reply

    return rig.connection.retrying(attempt)
