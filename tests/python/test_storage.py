"""Damage, faults of the disk, and names that must stay text."""

import csv
import io
import os
import struct
import subprocess
from pathlib import Path

import pytest

import rigcast


def cli(server, *arguments, text=""):
    program = Path(os.environ["RIGCAST_SERVER_PROGRAM"]).with_name("rigcast")
    command = [program, "--server", server.address, *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)


def test_a_damaged_rig_is_reported_and_mended(rigcast_server, client, arm, tmp_path):
    arm.set_pose({"waist": 1.2345})
    rigcast_server.stop()
    file = rigcast_server.data_dir / "rigcast.db"
    file.write_bytes(file.read_bytes().replace(struct.pack("<d", 1.2345), struct.pack("<d", 1.2)))
    rigcast_server.restart()

    assert "revision 2" in client.rigs()[0].damage
    assert [damage.rig for damage in client.verify().damage] == ["arm"]
    with pytest.raises(rigcast.DataLossError):
        arm.pose()
    with pytest.raises(rigcast.DataLossError, match="The copy is kept"):
        client.backup(tmp_path / "copy")
    assert (tmp_path / "copy/rigcast.db").exists()
    assert arm.restore_last_sound().target_revision == 1
    assert not client.verify().damage


def test_a_storage_fault_is_called_that_and_not_waited_out(rigcast_server, arm):
    patient = rigcast_server.connect(retry_for=3600)
    (rigcast_server.data_dir / "rigcast.db").rename(rigcast_server.data_dir / "elsewhere")
    with pytest.raises(rigcast.ServerFaultError, match="^the server's storage failed"):
        patient.verify()
    assert cli(rigcast_server, "verify").stderr.startswith("rigcast: the server's storage failed")
    # Each client asked once.
    assert rigcast_server.log().count('method="VerifyStorage" status="UNAVAILABLE"') == 2
    assert 'event="storage fault"' in rigcast_server.log()


def test_names_stay_text_in_csv_and_on_the_terminal(rigcast_server, client):
    nodes = [
        {"name": "a", "joint": {"name": "=cmd()", "prismatic": {"axis": {"x": 1}}}},
        {"name": "tip", "parent": "a"},
        {"name": "b\u009b\u202e\u2066"},
    ]
    client.load(rigcast.message(rigcast.v1.Rig, nodes=nodes), "odd")
    solved = cli(rigcast_server, "ik", "odd", "tip", "--csv", "-", text="x,y,z\n-2,0,0\n").stdout
    (row,) = csv.DictReader(io.StringIO(solved))
    assert float(row["'=cmd()"]) == pytest.approx(-2, abs=1e-4)
    placed = cli(rigcast_server, "fk", "odd", "tip", "--csv", "-", text=solved).stdout
    assert float(placed.splitlines()[1].split(",")[0]) == pytest.approx(-2, abs=1e-4)
    for flags in ([], ["--json"]):
        assert "b\\u009b\\u202e\\u2066" in cli(rigcast_server, "show", "odd", *flags).stdout
