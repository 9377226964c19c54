"""Writes the API reference, as Markdown, from the comments in the .proto files."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
    ServiceDescriptorProto,
)

from api.declarations import Declaration, declarations, label_of, type_of

_INTRODUCTION = """\
<!-- Made by scripts/generate from the comments in proto/rigcast/v1. Edit those instead. -->

# API reference

Every call, message and enum of package `rigcast.v1`. [api.md](api.md) shows how they work together.
"""

# Fields that mean the same in dozens of messages, by name and type. A comment overrides these.
_USUAL_MEANINGS = {
    ("rig", "string"): "The rig's name.",
    ("clip", "string"): "The clip's name.",
    ("rig_id", "string"): "As in [RigInfo](#riginfo).",
    ("sequence", "uint64"): "As in [RigInfo](#riginfo).",
}

Place = tuple[int, ...]


def render(api: FileDescriptorSet) -> str:
    files = sorted(api.file, key=lambda file: (not file.service, file.name))
    sections = [_Section(file) for file in files]
    blocks = [_INTRODUCTION, _table(["File", "Topic"], [each.index_row() for each in sections])]
    blocks += [block for section in sections for block in section.blocks()]
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"


class _Section:
    """The part of the page that describes one file."""

    def __init__(self, file: FileDescriptorProto) -> None:
        self._file = file
        self._title = PurePath(file.name).name
        self._locations = {tuple(each.path): each for each in file.source_code_info.location}
        self._declared = {each.name: each for each in declarations(file)}
        syntax = self._locations[(file.SYNTAX_FIELD_NUMBER,)]
        self._topic = _prose("\n".join(syntax.leading_detached_comments))

    def index_row(self) -> list[str]:
        return [_link(self._title), re.split(r"(?<=\.)\s", self._topic)[0]]

    def blocks(self) -> Iterator[str]:
        yield f"## {self._title}"
        yield self._topic
        for i, service in enumerate(self._file.service):
            yield from self._service(service, (self._file.SERVICE_FIELD_NUMBER, i))
        for declared in sorted(self._declared.values(), key=self._first_line):
            if not _is_map_entry(declared):
                yield f"### {declared.name}"
                yield self._comment(declared.path)
                if isinstance(declared.type, DescriptorProto):
                    yield self._fields(declared.type, declared.path)
                else:
                    yield self._values(declared.type, declared.path)

    def _first_line(self, declared: Declaration) -> int:
        return 0 if _is_map_entry(declared) else int(self._locations[declared.path].span[0])

    def _comment(self, place: Place) -> str:
        location = self._locations[place]
        return _prose(location.leading_comments + location.trailing_comments)

    def _service(self, service: ServiceDescriptorProto, place: Place) -> Iterator[str]:
        yield f"### {service.name}"
        yield self._comment(place)
        rows = [
            [
                f"`{method.name}`",
                "stream " * method.client_streaming + self._type_link(method.input_type),
                "stream " * method.server_streaming + self._type_link(method.output_type),
                self._comment((*place, service.METHOD_FIELD_NUMBER, i)),
            ]
            for i, method in enumerate(service.method)
        ]
        yield _table(["Call", "Request", "Response", "Meaning"], rows)

    def _fields(self, message: DescriptorProto, place: Place) -> str:
        rows = [
            [
                f"`{field.name}`",
                str(field.number),
                self._field_type(message, field),
                self._comment((*place, message.FIELD_FIELD_NUMBER, i))
                or _USUAL_MEANINGS.get((field.name, type_of(field)), ""),
            ]
            for i, field in enumerate(message.field)
        ]
        return _table(["Field", "Number", "Type", "Meaning"], rows) if rows else "No fields."

    def _values(self, enum: EnumDescriptorProto, place: Place) -> str:
        rows = [
            [
                f"`{value.name}`",
                str(value.number),
                self._comment((*place, enum.VALUE_FIELD_NUMBER, i)),
            ]
            for i, value in enumerate(enum.value)
        ]
        return _table(["Value", "Number", "Meaning"], rows)

    def _field_type(self, message: DescriptorProto, field: FieldDescriptorProto) -> str:
        entry = self._declared.get(self._short_name(field.type_name))
        if entry and isinstance(entry.type, DescriptorProto) and _is_map_entry(entry):
            key, value = (self._type_link(type_of(part)) for part in entry.type.field)
            return f"map of {key} to {value}"
        label, name = label_of(message, field), self._type_link(type_of(field))
        return f"{name} ({label})" if label.startswith("oneof") else f"{label} {name}".strip()

    def _short_name(self, full_name: str) -> str:
        return full_name.removeprefix(".").removeprefix(self._file.package + ".")

    def _type_link(self, full_name: str) -> str:
        name = self._short_name(full_name)
        return name if name == full_name.removeprefix(".") else _link(name)


def _is_map_entry(declared: Declaration) -> bool:
    return isinstance(declared.type, DescriptorProto) and declared.type.options.map_entry


def _prose(comment: str) -> str:
    """Unwraps a comment, and escapes what Markdown would take for markup outside `code`."""
    paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", comment.strip()))
    return re.sub(r"(`[^`]*`)|[<*]", lambda m: m[1] or "\\" + m[0], "\n\n".join(paragraphs))


def _link(heading: str) -> str:
    return f"[{heading}](#{heading.replace('.', '').lower()})"


def _table(headings: list[str], rows: list[list[str]]) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(" ".join(c.replace("|", "\\|").split()) for c in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])
