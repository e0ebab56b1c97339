"""Numbers, scalars and points as bytes. See docs/formats.md and docs/curves.md#encodings."""

from . import group
from .curves import Curve, Point
from .errors import Malformed

SCALAR_LENGTH = 32


def u32(number: int) -> bytes:
    return number.to_bytes(4, "little")


def u64(number: int) -> bytes:
    return number.to_bytes(8, "little")


def sized(data: bytes) -> bytes:
    return u32(len(data)) + data


def reduced(curve: Curve, digest: bytes) -> int:
    return int.from_bytes(digest, curve.byte_order) % curve.order


def is_sec1(curve: Curve) -> bool:
    """A coordinate of 256 bits leaves no room for y's bit, so a point takes SEC 1's 33 bytes."""
    return curve.p.bit_length() == 256


def point_length(curve: Curve) -> int:
    return 33 if is_sec1(curve) else 32


def encode_scalar(curve: Curve, scalar: int) -> bytes:
    return (scalar % curve.order).to_bytes(SCALAR_LENGTH, curve.byte_order)


def encode_point(curve: Curve, point: Point) -> bytes:
    if point is None:
        return bytes(point_length(curve))
    x, y = point
    if is_sec1(curve):
        return bytes([2 + y % 2]) + x.to_bytes(32, "big")
    return (x | y % 2 << 255).to_bytes(32, "little")


def decode_point(curve: Curve, data: bytes) -> Point:
    if not any(data):
        return None
    if is_sec1(curve):
        if data[0] not in (2, 3):
            raise Malformed(f"a point of {curve.name} starts with the byte {data[0]}")
        odd, x = data[0] - 2, int.from_bytes(data[1:], "big")
    else:
        odd, x = divmod(int.from_bytes(data, "little"), 1 << 255)
    if x >= curve.p:
        raise Malformed(f"a point of {curve.name} has an x that is not below the modulus")
    point = curve.lift(x, odd=odd == 1)
    if point is None:
        raise Malformed(f"a point is not on {curve.name}")
    if curve.cofactor != 1 and group.multiply(curve, curve.order, point) is not None:
        raise Malformed(f"a point of {curve.name} is outside the subgroup of prime order")
    return point


class Reader:
    """Takes fields from the front of some bytes. `what` names those bytes in refusals."""

    def __init__(self, data: bytes, what: str) -> None:
        self._data = data
        self._what = what
        self._position = 0

    def so_far(self) -> bytes:
        return self._data[: self._position]

    def take(self, length: int) -> bytes:
        start, end = self._position, self._position + length
        if end > len(self._data):
            raise Malformed(f"{self._what} is cut short")
        self._position = end
        return self._data[start:end]

    def number(self, length: int) -> int:
        return int.from_bytes(self.take(length), "little")

    def scalar(self, curve: Curve) -> int:
        scalar = int.from_bytes(self.take(SCALAR_LENGTH), curve.byte_order)
        if scalar >= curve.order:
            raise Malformed(f"{self._what} has a scalar that is not below the modulus")
        return scalar

    def point(self, curve: Curve) -> Point:
        return decode_point(curve, self.take(point_length(curve)))

    def finish(self) -> None:
        if self._position != len(self._data):
            raise Malformed(f"{self._what} has trailing bytes")
