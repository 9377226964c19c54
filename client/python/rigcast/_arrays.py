"""Numpy arrays, and the packed fields that carry them.

A packed field of doubles is an array's own bytes on the wire. Going through those is many times
faster than protobuf's containers, which make a Python float of each number.
"""

from typing import Any

import numpy as np
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet
from numpy.typing import NDArray

from rigcast._errors import InvalidArgumentError

Array = NDArray[np.float64]

_LENGTH_DELIMITED = 2
_WIRE_TYPES = {
    FieldDescriptor.TYPE_DOUBLE: "<f8",
    FieldDescriptor.TYPE_FLOAT: "<f4",
    FieldDescriptor.TYPE_FIXED32: "<u4",
}


def as_array(value: Any, what: str) -> Array:
    try:
        array = np.asarray(value)
        # numpy would make NaN of None, and drop an imaginary part.
        if array.dtype.kind in "biuf":
            return array.astype(np.float64, copy=False)
        if array.dtype.kind == "O":
            return np.array([float(each) for each in array.flat]).reshape(array.shape)
    except (TypeError, ValueError):
        pass
    raise InvalidArgumentError(f"{what} takes numbers, not {value!r:.80}")


def as_rows(value: Any, width: int, what: str) -> Array:
    """Rows of `width` numbers, or one row that stands for all."""
    array = as_array(value, what)
    if array.shape == (0,):
        return array.reshape(0, width)
    if array.ndim not in (1, 2) or array.shape[-1] != width:
        raise InvalidArgumentError(
            f"{what} takes {width} numbers, or rows of {width}, not the shape {array.shape}"
        )
    return array


def side_by_side(blocks: dict[str, Array]) -> Array:
    """Joins blocks of columns, by what they hold. A 1-D block is repeated in each row."""
    counts = {what: len(block) for what, block in blocks.items() if block.ndim == 2}
    if len(set(counts.values())) > 1:
        sizes = ", ".join(f"{what} has {count}" for what, count in counts.items())
        raise InvalidArgumentError(f"the numbers of rows differ: {sizes}")
    rows = next(iter(counts.values()), 1)
    return np.hstack([np.broadcast_to(each, (rows, each.shape[-1])) for each in blocks.values()])


def append_numbers(message: Message, field: str, numbers: NDArray[Any]) -> None:
    """To a packed field of doubles, floats or fixed32s."""
    declared = message.DESCRIPTOR.fields_by_name[field]
    data = numbers.astype(_WIRE_TYPES[declared.type], copy=False).tobytes()
    tag = declared.number << 3 | _LENGTH_DELIMITED
    message.MergeFromString(_varint(tag) + _varint(len(data)) + data)


def read_numbers(message: Message, field: str) -> Array:
    """A packed field of doubles or floats."""
    declared = message.DESCRIPTOR.fields_by_name[field]
    number, wire_type = declared.number, _WIRE_TYPES[declared.type]
    # To a message without fields, every field is unknown and so stays as its bytes.
    opaque: Any = UnknownFieldSet(Empty.FromString(message.SerializeToString()))
    data = b"".join(each.data for each in opaque if each.field_number == number)
    return np.frombuffer(data, wire_type).astype(np.float64)


def _varint(number: int) -> bytes:
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes(encoded + bytes([number]))
