"""Links that open a rig in a browser."""

import math
from datetime import timedelta

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._errors import InvalidArgumentError


def create_share(
    rig: RigAddress, edit: bool, expires: float | timedelta | None, guest: str | None
) -> v1.CreateShareResponse:
    seconds = expires.total_seconds() if isinstance(expires, timedelta) else expires
    if seconds is not None and not 0 < seconds < 2**63:
        raise InvalidArgumentError(f"expires must be a positive length of time, not {expires!r}")
    return rig.call(
        v1.CreateShareRequest,
        v1.CreateShareResponse,
        role=v1.ROLE_EDIT if edit else v1.ROLE_VIEW,
        name=guest,
        lifetime=None if seconds is None else math.ceil(seconds),
        host=rig.connection.server.rpartition(":")[0],
    )
