"""Version 1 only grows, and the check that says so notices each way of breaking it."""

import shutil

import pytest

from api import generate


@pytest.fixture
def tree(tmp_path):
    """A copy of all that scripts/generate reads and writes."""
    for folder in ("proto", generate.STUBS):
        shutil.copytree(generate.ROOT / folder, tmp_path / folder)
    (tmp_path / "docs").mkdir()
    shutil.copy(generate.ROOT / generate.REFERENCE, tmp_path / generate.REFERENCE)
    return tmp_path


def edit(tree, name, old, new):
    path = tree / "proto/rigcast/v1" / f"{name}.proto"
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def test_version_1_is_unbroken():
    assert generate.broken_promises(generate.ROOT) == []


def test_the_stubs_the_reference_and_the_descriptor_set_are_fresh():
    assert generate.stale_files(generate.ROOT) == [], "run scripts/generate"


WHO = "rpc WhoAmI(WhoAmIRequest) returns (WhoAmIResponse);"
METHOD = "method rigcast.v1.AdminService.WhoAmI"
FLAG = "bool authenticated = 3;"
FIELD = "field rigcast.v1.WhoAmIResponse.authenticated"
VALUE = "enum value rigcast.v1.Role.ROLE_EDIT"
GONE = "was removed or renamed"

BREAKS = {
    "method removed": (WHO, "", f"{METHOD} {GONE}"),
    "method renamed": ("rpc WhoAmI", "rpc Who", f"{METHOD} {GONE}"),
    "request retyped": ("(WhoAmIRequest)", "(BackupRequest)", f"{METHOD} changed its request"),
    "response retyped": ("(WhoAmIResponse)", "(BackupResponse)", f"{METHOD} changed its response"),
    "request streamed": ("(WhoAmIRe", "(stream WhoAmIRe", f"{METHOD} changed its request"),
    "response streamed": ("(WhoAmIRes", "(stream WhoAmIRes", f"{METHOD} changed its response"),
    "service renamed": ("service AdminService", "service Admin", f"{METHOD} {GONE}"),
    "field removed": (FLAG, "", f"{FIELD} {GONE}"),
    "field reserved": (FLAG, "reserved 3;", f"{FIELD} {GONE}"),
    "field renamed": (FLAG, "bool vouched = 3;", f"{FIELD} {GONE}"),
    "field renumbered": (FLAG, "bool authenticated = 30;", f"{FIELD} changed its number from 3"),
    "field retyped": (FLAG, "uint32 authenticated = 3;", f"{FIELD} changed its type from 'bool'"),
    "field repeated": (FLAG, f"repeated {FLAG}", f"{FIELD} changed its label"),
    "field optional": (FLAG, f"optional {FLAG}", f"{FIELD} changed its label"),
    "field in a oneof": (FLAG, f"oneof proof {{ {FLAG} }}", f"{FIELD} changed its label"),
    "JSON name": (FLAG, FLAG[:-1] + ' [json_name = "a"];', f"{FIELD} changed its JSON name"),
    "enum field retyped": ("Role role", "int32 role", "WhoAmIResponse.role changed its type"),
    "enum value removed": ("ROLE_EDIT = 2;", "", f"{VALUE} {GONE}"),
    "enum value renamed": ("ROLE_EDIT = 2;", "ROLE_WRITE = 2;", f"{VALUE} {GONE}"),
    "enum value renumbered": ("ROLE_EDIT = 2;", "ROLE_EDIT = 9;", f"{VALUE} changed its number"),
}


@pytest.mark.parametrize("old, new, complaint", BREAKS.values(), ids=BREAKS.keys())
def test_a_break_is_named(tree, old, new, complaint):
    edit(tree, "admin_service", old, new)
    assert complaint in "\n".join(generate.broken_promises(tree))


@pytest.mark.parametrize("name, old, new, complaint", [
    ("joint", "Vector3 normal", "Vector2 normal", "Joint.Planar.normal changed its type"),
    ("ik", "<string, JointValue>", "<string, Vector3>", "JointsEntry.value changed its type"),
    ("watch_service", "uint32 watches = 2", "uint32 watches = 9", "User.watches changed its num"),
])
def test_nested_messages_and_maps_are_checked(tree, name, old, new, complaint):
    edit(tree, name, old, new)
    [found] = generate.broken_promises(tree)
    assert complaint in found


def test_a_file_may_not_be_renamed(tree):
    folder = tree / "proto/rigcast/v1"
    (folder / "history_service.proto").rename(folder / "undo_service.proto")
    assert "rigcast.v1.UndoRequest changed its file" in str(generate.broken_promises(tree))


def test_a_break_is_never_written_into_the_promise(tree):
    before = (tree / generate.PROMISE).read_bytes()
    edit(tree, "admin_service", FLAG, "")
    with pytest.raises(SystemExit, match="authenticated was removed"):
        generate.regenerate(tree)
    assert (tree / generate.PROMISE).read_bytes() == before


def test_additions_are_allowed_and_then_kept(tree):
    edit(tree, "admin_service", FLAG, FLAG + "\n// Ticks <since> a * b | c.\nuint64 age = 99;")
    edit(tree, "admin_service", "ROLE_EDIT = 2;", "ROLE_EDIT = 2; ROLE_OWN = 99;")
    edit(tree, "admin_service", WHO, WHO + WHO.replace("rpc WhoAmI", "rpc Again"))
    assert generate.broken_promises(tree) == []
    stubs = {generate.STUBS / f"admin_service_pb2.{ending}" for ending in ("py", "pyi")}
    assert set(generate.stale_files(tree)) == {generate.PROMISE, generate.REFERENCE, *stubs}

    generate.regenerate(tree)
    assert generate.stale_files(tree) == []
    row = r"| `age` | 99 | uint64 | Ticks \<since> a \* b \| c. |"
    assert row in (tree / generate.REFERENCE).read_text()
    edit(tree, "admin_service", "uint64 age = 99;", "")
    assert generate.broken_promises(tree) == [f"field rigcast.v1.WhoAmIResponse.age {GONE}"]


def test_a_changed_comment_makes_the_reference_stale(tree):
    edit(tree, "admin_service", "May call every method.", "May call any method.")
    assert generate.stale_files(tree) == [generate.REFERENCE]


def test_a_stub_without_a_proto_is_stale(tree):
    (tree / generate.STUBS / "old_pb2.py").touch()
    assert generate.stale_files(tree) == [generate.STUBS / "old_pb2.py"]
