import re

import pytest

from support import ROOT

# Each index, and the pages that it must list.
INDEXES = {
    ROOT / "README.md": [ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))],
    ROOT / "CONTRIBUTING.md": sorted((ROOT / "docs/contributing").glob("*.md")),
}
PAGES = [ROOT / "README.md", *(page for pages in INDEXES.values() for page in pages)]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def local_links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    links = re.findall(r"\]\(([^)\s]+)\)", text) + re.findall(r'src="([^"]+)"', text)
    return [link for link in links if "://" not in link]


def anchors(page):
    """As GitHub names them: lower case, no punctuation, and hyphens for spaces."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [link for link in local_links(page) if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize("index", INDEXES, ids=lambda page: page.name)
def test_an_index_links_to_each_of_its_pages(index):
    linked = {ROOT / link.partition("#")[0] for link in local_links(index)}
    assert [page.name for page in INDEXES[index] if page not in linked] == []
