import re

from api import generate

PAGE = (generate.ROOT / generate.REFERENCE).read_text()


def test_every_link_leads_to_one_heading():
    anchors = [each.replace(".", "").lower() for each in re.findall(r"^#+ (.*)", PAGE, re.M)]
    links = set(re.findall(r"\]\(#(.*?)\)", PAGE))
    assert len(links) > 100
    assert [link for link in links if anchors.count(link) != 1] == []


def test_every_call_is_there_with_its_messages():
    for file in generate.describe(generate.ROOT / "proto").file:
        for method in (method for service in file.service for method in service.method):
            assert re.search(rf"\| `{method.name}` \| (stream )?\[{method.name}Request\]", PAGE)


def test_fields_show_their_types_and_comments():
    assert "| `value` | 1 | optional double | Revolute and continuous: radians." in PAGE
    assert "| `seed` | 3 | map of string to [JointValue](#jointvalue) | Where to start" in PAGE
    assert "| `ball` | 7 | [Joint.Ball](#jointball) (oneof kind) |" in PAGE
