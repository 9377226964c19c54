import html
import os
import re
import subprocess
from datetime import timedelta

import pytest

import rigcast
from rigcast import v1
from rigcast.testing import Server
from support import EXAMPLES, write

ARM = EXAMPLES / "arm.rig"


def web_server(*flags):
    try:
        return Server("--web", "127.0.0.1:0", ARM, *flags)
    except rigcast.FailedPreconditionError as error:
        if "--no-web" in str(error):
            pytest.skip("the server was built without the page")
        raise


@pytest.fixture
def tokens(tmp_path):
    """The file, and a secret for each role."""
    file = write(tmp_path / "tokens")

    def create(role):
        words = ["token", "create", role, "--role", role, "--tokens", file]
        return subprocess.check_output([os.environ["RIGCAST_SERVER_PROGRAM"], *words], text=True)

    return file, {role: create(role).strip() for role in ("view", "edit")}


def framed(rig):
    return html.unescape(re.fullmatch(r'<iframe src="([^"]+)".*', rig._repr_html_())[1])


def test_a_share_is_made_listed_used_and_revoked(tokens):
    file, secrets = tokens
    with web_server("--tokens", file) as server:
        owner = server.connect(token=secrets["edit"])
        made = owner.rig("arm").share(edit=True, expires=timedelta(hours=1), guest="Ana")
        assert made.link.endswith(f"/?rig=arm#token={made.token}")
        assert owner.shares() == owner.shares("arm") == [made.share]
        assert owner.shares("other") == []

        guest = server.connect(token=made.token)
        me = guest.whoami()
        assert (me.name, me.role, me.rigs) == ("Ana (guest)", v1.ROLE_EDIT, ["arm"])
        assert me.expire_time.seconds > 0
        owner.unshare(made.share.id)
        with pytest.raises(rigcast.UnauthenticatedError):
            guest.whoami()


@pytest.mark.parametrize("expires", [0, -1, float("nan"), timedelta(0), 1e12, 1e30])
def test_a_share_needs_a_sensible_lifetime(arm, expires):
    with pytest.raises(rigcast.InvalidArgumentError):
        arm.share(expires=expires)


def test_a_notebook_frames_the_bare_page():
    with web_server() as server:
        rig = server.connect().load(ARM, '"><b>')
        assert re.fullmatch(r"http://127.0.0.1:\d+/\?rig=%22%3E%3Cb%3E&bare=1", framed(rig))
        assert "<b>" not in rig._repr_html_()


def test_a_notebook_never_holds_the_clients_own_token(tokens):
    file, secrets = tokens
    with web_server("--tokens", file) as server:
        owner = server.connect(token=secrets["edit"])
        link = framed(owner.rig("arm"))
        assert secrets["edit"] not in owner.rig("arm")._repr_html_()
        me = server.connect(token=link.partition("&bare=1#token=")[2]).whoami()
        assert (me.role, me.rigs, me.HasField("expire_time")) == (v1.ROLE_VIEW, ["arm"], True)

        assert framed(owner.rig("arm")) == link
        (share,) = owner.shares()
        owner.unshare(share.id)
        assert framed(owner.rig("arm")) != link

        shown = server.connect(token=secrets["view"]).rig("arm")._repr_html_()
        assert "no live view" in shown and secrets["view"] not in shown


def test_a_notebook_says_when_the_server_has_no_page(arm):
    assert re.fullmatch(r"<p>.*--web HOST:PORT.*</p>", arm._repr_html_())
