"""Builds the API's messages from plain Python values."""

import difflib
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from google.protobuf.message import Message

from rigcast import v1
from rigcast._arrays import Array, append_numbers, as_array
from rigcast._errors import InvalidArgumentError

M = TypeVar("M", bound=Message)

# One name, or several.
Names = str | Iterable[str]

# Messages that a sequence of numbers may stand for: how many, and the fields that they fill.
_SEQUENCES: dict[type[Message], tuple[tuple[int, ...], Iterable[str]]] = {
    v1.Vector2: ((2,), "xy"),
    v1.MapPoint: ((2,), "xy"),
    v1.Vector3: ((3,), "xyz"),
    v1.Scale: ((3,), "xyz"),
    v1.Quaternion: ((4,), "xyzw"),
    v1.Color: ((3, 4), "rgba"),
}


def message(kind: type[M], /, **fields: Any) -> M:
    """Makes any message of `rigcast.v1`, more leniently than its constructor does.

    A field that is None is left out. A nested message may be a dict. A vector, quaternion or colour
    may be a sequence, a range a pair, and a transform a 4x4 matrix. An enum value may be its short
    name in lower case, and a list of one name may be that name.
    """
    made: M = kind()
    return fill(made, fields)


def fill(target: M, fields: Mapping[str, Any]) -> M:
    known = target.DESCRIPTOR.fields_by_name
    for name, value in fields.items():
        if name not in known:
            raise unknown_name(f"{target.DESCRIPTOR.name} has no field", name, known)
        if value is None:
            continue
        try:
            _set_field(target, known[name], value)
        except InvalidArgumentError:
            raise
        except (TypeError, ValueError) as error:
            raise InvalidArgumentError(f"'{name}' cannot be {value!r:.80}: {error}") from None
    return target


def unknown_name(complaint: str, name: object, known: Iterable[str]) -> InvalidArgumentError:
    choices = list(known)
    close = difflib.get_close_matches(str(name), choices, 1)
    cure = f"did you mean '{close[0]}'?" if close else f"there are: {', '.join(choices)}"
    return InvalidArgumentError(f"{complaint} {name!r}; {cure}")


def name_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def short_names(kind: type[Message], field: str) -> dict[int, str]:
    """The values of an enum field, by number: 'out_of_reach' for OUTCOME_OUT_OF_REACH."""
    enum: Any = kind.DESCRIPTOR.fields_by_name[field].enum_type
    prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
    return {value.number: value.name.removeprefix(prefix).lower() for value in enum.values}


def vector(value: v1.Vector3) -> Array:
    return np.array([value.x, value.y, value.z])


def quaternion(value: v1.Quaternion) -> Array:
    return np.array([value.x, value.y, value.z, value.w])


def _set_field(target: Message, field: Any, value: Any) -> None:
    place = getattr(target, field.name)
    if isinstance(place, Message):
        _set_message(place, value, f"'{field.name}'")
    elif field.message_type and field.message_type.GetOptions().map_entry:
        if not hasattr(value, "items"):
            raise InvalidArgumentError(f"'{field.name}' takes a dict by name, not {value!r:.80}")
        for key, each in value.items():
            _set_message(place[key], each, f"'{key}'")
    elif field.message_type:
        for each in [value] if isinstance(value, (Mapping, Message)) else value:
            _set_message(place.add(), each, f"'{field.name}'")
    elif not hasattr(place, "extend"):
        setattr(target, field.name, _scalar(target, field, value))
    elif field.type == field.TYPE_DOUBLE:
        append_numbers(target, field.name, as_array(value, f"'{field.name}'"))
    else:
        several = isinstance(value, Iterable) and not isinstance(value, str)
        place.extend([_scalar(target, field, each) for each in (value if several else [value])])


def _scalar(target: Message, field: Any, value: Any) -> Any:
    if field.enum_type and isinstance(value, str):
        if value in field.enum_type.values_by_name:
            return field.enum_type.values_by_name[value].number
        numbers = {name: n for n, name in short_names(type(target), field.name).items() if n}
        if value not in numbers:
            raise unknown_name(f"there is no {field.name}", value, numbers)
        return numbers[value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if isinstance(value, np.generic) else value


def _set_message(target: Message, value: Any, what: str) -> None:
    target.SetInParent()
    if isinstance(value, Message):
        target.CopyFrom(value)
    elif isinstance(value, Mapping):
        fill(target, value)
    elif type(target) in _SEQUENCES:
        counts, names = _SEQUENCES[type(target)]
        numbers = as_array(value, what)
        if numbers.ndim != 1 or len(numbers) not in counts:
            wanted = " or ".join(map(str, counts))
            raise InvalidArgumentError(f"{what} takes {wanted} numbers, not {value!r:.80}")
        for name, number in zip(names, numbers.tolist()):
            setattr(target, name, number)
    elif hasattr(value, "__dataclass_fields__"):
        fill(target, vars(value))
    else:
        fill(target, _fields_for(target, value, what))


def _fields_for(target: Message, value: Any, what: str) -> dict[str, Any]:
    if isinstance(target, v1.JointValue):
        return _joint_fields(as_array(value, f"joint {what}"), what)
    if isinstance(target, v1.Range):
        lower, upper = (None if end in (None, np.inf, -np.inf) else end for end in value)
        return {"lower": lower, "upper": upper}
    if isinstance(target, v1.Slack):
        bands = dict(zip("xyz", np.broadcast_to(as_array(value, what), 3)))
        return dict((f"free_{a}", True) if b == np.inf else (a, b) for a, b in bands.items())
    if isinstance(target, v1.Transform) and np.shape(value) == (4, 4):
        return {"matrix": as_array(value, what).T}
    raise InvalidArgumentError(
        f"{what} takes a dict or a v1.{target.DESCRIPTOR.name}, not {value!r:.80}"
    )


def _joint_fields(numbers: Array, what: str) -> dict[str, Any]:
    """No two kinds of joint that differ in their fields pack into as many numbers."""
    count = numbers.size if numbers.ndim <= 1 else 0
    if count == 1:
        return {"value": numbers.item()}
    if count in (2, 3):
        return {"values": numbers}
    if count == 4:
        return {"rotation": numbers}
    if count == 7:
        return {"translation": numbers[:3], "rotation": numbers[3:]}
    if count >= 10:
        parts = np.split(numbers, [3, 7, 10])
        return dict(zip(["translation", "rotation", "scale", "weights"], parts))
    raise InvalidArgumentError(f"joint {what}: no joint takes numbers of the shape {numbers.shape}")
