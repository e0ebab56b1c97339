"""The group law, and sums of multiples of points. Nothing here is secret, so time may vary."""

from collections.abc import Iterable
from typing import TypeAlias

from .curves import Curve, Point

Term: TypeAlias = tuple[int, Point]
"""A scalar and the point that it multiplies."""

_Jacobian: TypeAlias = tuple[int, int, int]
"""The point (X/Z², Y/Z³), or the identity if Z is 0."""

_IDENTITY = (1, 1, 0)


def _double(curve: Curve, point: _Jacobian) -> _Jacobian:
    p = curve.p
    x, y, z = point
    yy = y * y % p
    s = 4 * x * yy % p
    slope = (3 * x * x + (curve.a and curve.a * pow(z, 4, p))) % p
    new_x = (slope * slope - 2 * s) % p
    return new_x, (slope * (s - new_x) - 8 * yy * yy) % p, 2 * y * z % p


def _add(curve: Curve, left: _Jacobian, right: _Jacobian) -> _Jacobian:
    p = curve.p
    x1, y1, z1 = left
    x2, y2, z2 = right
    if z1 == 0:
        return right
    if z2 == 0:
        return left
    # Bring both points to the denominator z1·z2. Most right operands are affine.
    if z2 != 1:
        zz2 = z2 * z2 % p
        x1, y1 = x1 * zz2 % p, y1 * zz2 * z2 % p
    zz1 = z1 * z1 % p
    run = (x2 * zz1 - x1) % p
    rise = (y2 * zz1 * z1 - y1) % p
    if run == 0:
        return _double(curve, left) if rise == 0 else _IDENTITY
    run_squared = run * run % p
    run_cubed = run_squared * run % p
    scaled_x1 = x1 * run_squared % p
    x3 = (rise * rise - run_cubed - 2 * scaled_x1) % p
    return x3, (rise * (scaled_x1 - x3) - y1 * run_cubed) % p, z1 * z2 * run % p


def _affine(curve: Curve, point: _Jacobian) -> Point:
    x, y, z = point
    if z == 0:
        return None
    inverse = pow(z, -1, curve.p)
    return x * inverse**2 % curve.p, y * inverse**3 % curve.p


def negate(curve: Curve, point: Point) -> Point:
    return None if point is None else (point[0], -point[1] % curve.p)


def add(curve: Curve, *points: Point) -> Point:
    total = _IDENTITY
    for point in points:
        if point is not None:
            total = _add(curve, total, (*point, 1))
    return _affine(curve, total)


def multiply(curve: Curve, factor: int, point: Point) -> Point:
    """Doubles and adds. The factor is a natural number and is not reduced, so torsion shows."""
    if point is None:
        return None
    total = _IDENTITY
    for bit in f"{factor:b}":
        total = _double(curve, total)
        if bit == "1":
            total = _add(curve, total, (*point, 1))
    return _affine(curve, total)


def msm(curve: Curve, terms: Iterable[Term]) -> Point:
    """Σ scalar·point by Pippenger's buckets, for points of the subgroup of prime order."""
    pairs = [(scalar % curve.order, (*point, 1)) for scalar, point in terms if point is not None]
    pairs = [(scalar, point) for scalar, point in pairs if scalar]
    width = max(2, len(pairs).bit_length() * 2 // 3)
    mask = (1 << width) - 1
    total = _IDENTITY
    for shift in reversed(range(0, curve.order.bit_length(), width)):
        for _ in range(width):
            total = _double(curve, total)
        buckets = [_IDENTITY] * (mask + 1)
        for scalar, point in pairs:
            if digit := scalar >> shift & mask:
                buckets[digit] = _add(curve, buckets[digit], point)
        # Bucket i is in i of the running sums.
        running = _IDENTITY
        for bucket in reversed(buckets[1:]):
            running = _add(curve, running, bucket)
            total = _add(curve, total, running)
    return _affine(curve, total)
