from api import generate


def test_the_python_package_makes_every_call():
    package = generate.ROOT / generate.STUBS.parent
    written = [path for path in package.rglob("*.py") if path.parent.name != generate.STUBS.name]
    source = "".join(path.read_text() for path in written)
    api = generate.describe(generate.ROOT / "proto")
    calls = [each.name for file in api.file for service in file.service for each in service.method]
    assert [call for call in calls if f"v1.{call}Request" not in source] == []
