"""The points that are hashed to each curve. See docs/formats/generators.md."""

from functools import cache

from .curves import STANDARD_BASE_POINTS, Curve, Point
from .encoding import sized, u32
from .hash_to_curve import hash_to_curve

NODE = "curve_trees/v1/node"
LEAF = "curve_trees/v1/leaf"
WEIGHT = "curve_trees/v1/weight"
ATTRIBUTES = "curve_trees/v1/attributes"
OFFSET = "curve_trees/v1/offset"
CELLS = "halo2_vc/sumcheck/v1/cells"
OPENING = "halo2_vc/sumcheck/v1/opening"

HALO2_DOMAIN = "Halo2-Parameters"


@cache
def generator(curve: Curve, label: str, index: int) -> Point:
    return hash_to_curve(curve, "halo2_zkfft-generators-v1", sized(label.encode()) + u32(index))


def generators(curve: Curve, label: str, count: int) -> list[Point]:
    return [generator(curve, label, index) for index in range(count)]


@cache
def blinding_base(curve: Curve) -> Point:
    """H, which is Halo2's W."""
    return hash_to_curve(curve, HALO2_DOMAIN, b"\1")


def key_base(curve: Curve) -> Point:
    """G, on the leaves' curve."""
    return STANDARD_BASE_POINTS.get(curve) or generator(curve, LEAF, 0)


def offset(curve: Curve) -> Point:
    """Δ."""
    return generator(curve, OFFSET, 0)
