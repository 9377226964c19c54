"""A flat list of the messages and enums in a .proto file, nested ones included."""

from dataclasses import dataclass

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
)


@dataclass(frozen=True)
class Declaration:
    name: str  # Without the package: "Joint.Ball".
    path: tuple[int, ...]  # Its place, as SourceCodeInfo gives it.
    type: DescriptorProto | EnumDescriptorProto


def declarations(file: FileDescriptorProto) -> list[Declaration]:
    """Each message comes before those nested in it."""
    found = []
    pending = _members("", (file.MESSAGE_TYPE_FIELD_NUMBER,), list(file.message_type))
    pending += _members("", (file.ENUM_TYPE_FIELD_NUMBER,), list(file.enum_type))
    while pending:
        outer = pending.pop(0)
        found.append(outer)
        if isinstance(message := outer.type, DescriptorProto):
            scope = outer.name + "."
            messages = (*outer.path, message.NESTED_TYPE_FIELD_NUMBER)
            enums = (*outer.path, message.ENUM_TYPE_FIELD_NUMBER)
            pending[:0] = _members(scope, enums, list(message.enum_type))
            pending[:0] = _members(scope, messages, list(message.nested_type))
    return found


def type_of(field: FieldDescriptorProto) -> str:
    """A scalar's keyword, or a message's or enum's full name."""
    keyword = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    return str(field.type_name.removeprefix(".") or keyword)


def label_of(message: DescriptorProto, field: FieldDescriptorProto) -> str:
    """'repeated', 'optional', 'oneof NAME' or nothing."""
    if field.label == FieldDescriptorProto.LABEL_REPEATED:
        return "repeated"
    if field.proto3_optional:
        return "optional"
    if field.HasField("oneof_index"):
        return f"oneof {message.oneof_decl[field.oneof_index].name}"
    return ""


def _members(
    scope: str, path: tuple[int, ...], types: list[DescriptorProto | EnumDescriptorProto]
) -> list[Declaration]:
    return [Declaration(scope + each.name, (*path, i), each) for i, each in enumerate(types)]
