"""A rig as a notebook shows it: the server's page, in a frame.

A notebook is saved with its output, and passed on. So the frame never has the client's own token,
but a share that can only view this rig, and expires.
"""

import html
import time
import weakref
from datetime import timedelta

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._connection import Connection
from rigcast._errors import Error
from rigcast._sharing.links import create_share

_LIFETIME = timedelta(hours=12)

# By the rig's name and the server to which the link leads, so that running a cell again does not
# make another share.
_shares: "weakref.WeakKeyDictionary[Connection, dict[tuple[str, str], v1.CreateShareResponse]]"
_shares = weakref.WeakKeyDictionary()


def live_view(rig: RigAddress) -> str:
    """HTML, which says why if the rig cannot be shown."""
    name = html.escape(rig.name)
    try:
        address, mark, fragment = _link(rig).partition("#")
    except Error as error:
        server, reason = html.escape(rig.connection.server), html.escape(str(error))
        return f"<p>Rig <code>{name}</code> at {server} has no live view: {reason}.</p>"
    source = html.escape(f"{address}&bare=1{mark}{fragment}")
    return (
        f'<iframe src="{source}" title="Rig {name}" width="100%" height="480" '
        'style="border: 0" allow="fullscreen"></iframe>'
    )


def _link(rig: RigAddress) -> str:
    made = _shares.setdefault(rig.connection, {})
    known = made.get(key := _key(rig))
    # Asking about the share may itself show that its server has gone.
    if known is None or not _will_last(rig, known.share) or _key(rig) != key:
        known = create_share(rig, edit=False, expires=_LIFETIME, guest="notebook")
        made[_key(rig)] = known
    link: str = known.link
    return link


def _key(rig: RigAddress) -> tuple[str, str]:
    return rig.name, rig.connection.servers.current.address


def _will_last(rig: RigAddress, share: v1.Share) -> bool:
    if share.expire_time.seconds - time.time() < _LIFETIME.total_seconds() / 2:
        return False
    return share in rig.call(v1.ListSharesRequest, v1.ListSharesResponse).shares
