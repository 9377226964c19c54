import pytest

import update_performance as update
from update_performance import FOR_DEVELOPERS, FOR_USERS

OUTPUT = """\
| Work | Solved | Error | Faster (target) |
|---|---|---|---|
| Arm (cold) | 99.00% (MISSES 99.9) | 3% (2%, MISSES) | 4.03x (2.5) |

| Work | Iterations |
|---|---|
| Arm | 5.0 (4) |
"""


def section(marker, text="old"):
    return f"<!-- bench:{marker} -->\n{text}\n<!-- /bench -->\n"


def test_each_table_goes_to_its_page_and_users_see_no_targets():
    pages = {FOR_USERS: section("fk Solved") + section("ik Solved"),
             FOR_DEVELOPERS: section("ik Iterations")}
    update.paste(pages, "ik", OUTPUT)
    assert pages[FOR_USERS].startswith(section("fk Solved"))
    assert update.parse_tables(pages[FOR_USERS]) == [
        [["Work", "Solved", "Error", "Faster"], ["Arm (cold)", "99.00%", "3%", "4.03x"]]]
    assert update.parse_tables(pages[FOR_DEVELOPERS]) == [
        [["Work", "Iterations"], ["Arm", "5.0 (4)"]]]


def test_a_table_with_no_section_is_an_error():
    with pytest.raises(SystemExit, match="Iterations"):
        update.paste({FOR_USERS: section("ik Solved")}, "ik", OUTPUT)


def test_every_table_of_the_manual_finds_its_own_section():
    pages = {path: path.read_text() for path in (FOR_USERS, FOR_DEVELOPERS)}
    pasted = dict(pages)
    sections = [found for page in pages.values() for found in update.SECTION.finditer(page)]
    assert len(sections) > 20
    for found in sections:
        update.paste(pasted, found[1], found[3])
    assert pasted == pages
