"""Finds the changes between two descriptor sets that would break a client of the older one."""

from collections.abc import Iterator

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
    MethodDescriptorProto,
)

from api.declarations import declarations, label_of, type_of

# A thing's kind and full name, and all else about it that clients depend on.
Promise = tuple[str, dict[str, object]]


def breaks(old: FileDescriptorSet, new: FileDescriptorSet) -> list[str]:
    """One line for each. Additions are none."""
    kept = dict(promise for file in new.file for promise in _promises(file))
    found = []
    for thing, traits in (promise for file in old.file for promise in _promises(file)):
        if thing not in kept:
            found.append(f"{thing} was removed or renamed")
            continue
        for trait, was in traits.items():
            if (now := kept[thing][trait]) != was:
                found.append(f"{thing} changed its {trait} from {was!r} to {now!r}")
    return found


def _promises(file: FileDescriptorProto) -> Iterator[Promise]:
    # The file counts, because it names the header or module that generated code imports.
    for service in file.service:
        name = f"{file.package}.{service.name}"
        yield f"service {name}", {"file": file.name}
        for method in service.method:
            yield f"method {name}.{method.name}", _signature(method)
    for declared in declarations(file):
        name = f"{file.package}.{declared.name}"
        if isinstance(declared.type, DescriptorProto):
            yield f"message {name}", {"file": file.name}
            yield from _fields(name, declared.type)
        else:
            yield f"enum {name}", {"file": file.name}
            for value in declared.type.value:
                yield f"enum value {name}.{value.name}", {"number": value.number}


def _signature(method: MethodDescriptorProto) -> dict[str, object]:
    return {
        "request": "stream " * method.client_streaming + method.input_type.removeprefix("."),
        "response": "stream " * method.server_streaming + method.output_type.removeprefix("."),
    }


def _fields(name: str, message: DescriptorProto) -> Iterator[Promise]:
    for field in message.field:
        yield f"field {name}.{field.name}", {
            "number": field.number,
            "type": type_of(field),
            "label": label_of(message, field),
            "JSON name": field.json_name,
        }
