"""A look at the start of an XML file, which is all that a client needs.

It is no parser: a damaged model must still reach the server, which says where the damage is.
"""

import re
from pathlib import Path

_START_BYTES = 1 << 16
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_ROOT = re.compile(r"\ufeff?\s*(?:<[?!][^>]*>\s*)*<([^\s/>?!]+)([^>]*)")


def read_start(path: Path) -> str:
    """As much of a file as the other functions need. Empty unless it is regular and readable."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as stream:
            return stream.read(_START_BYTES).decode(errors="replace")
    except OSError:
        return ""


def root_element(text: str) -> tuple[str, dict[str, str]]:
    """The tag and attributes of the outermost element. Both are empty if there is none."""
    found = _ROOT.match(_COMMENT.sub("", text[:_START_BYTES]))
    if not found:
        return "", {}
    attributes = re.findall(r"""\s([^\s=]+)\s*=\s*(["'])(.*?)\2""", found[2], re.S)
    return found[1], {name: value.strip() for name, _, value in attributes}


def element_text(text: str, tag: str) -> str:
    """The text of the first element with this tag and no attributes. Empty if there is none."""
    return _COMMENT.sub("", text).partition(f"<{tag}>")[2].partition("<")[0].strip()
