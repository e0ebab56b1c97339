"""The group law and the hashes to curves, against plain twins and frozen values."""

from random import Random

import pytest

from ..curves import CURVES, ED25519, MONTGOMERY_A, STANDARD_BASE_POINTS, Curve
from ..encoding import decode_point, encode_point
from ..field import divide, square_root
from ..generators import NODE, generators
from ..group import add, msm, multiply, negate
from ..hash_to_curve import SUITES, hash_with_tag
from .harness import REPOSITORY

RFC_MESSAGES = [b"", b"abc", b"abcdef0123456789", b"q128_" + b"q" * 128, b"a512_" + b"a" * 512]


def from_edwards(x: int, y: int) -> tuple[int, int]:
    """See docs/curves.md#conversions."""
    p = ED25519.p
    u = divide(1 + y, 1 - y, p)
    c = square_root(-MONTGOMERY_A - 2, p, odd=True)
    assert c is not None
    return (u + divide(MONTGOMERY_A, 3, p)) % p, divide(c * u, x, p)


@pytest.mark.parametrize("name", ["secp256k1", "secq256k1", "helios", "selene", "ed25519"])
def test_hashes_of_the_rfcs_messages(name: str) -> None:
    curve = ED25519 if name == "ed25519" else CURVES[name]
    tag = f"QUUX-V01-CS02-with-{SUITES[curve].id}".encode()
    lines = (REPOSITORY / f"curve_cycles/tests/frozen/hash-{name}.txt").read_text().splitlines()
    for message, line in zip(RFC_MESSAGES, lines, strict=True):
        x, y = (int(word, 16) for word in line.split())
        expected = from_edwards(x, y) if curve == ED25519 else (x, y)
        assert hash_with_tag(curve, tag, message) == expected


@pytest.mark.parametrize("name", CURVES)
def test_points_are_in_the_group_and_survive_encoding(name: str) -> None:
    curve = CURVES[name]
    for point in [*generators(curve, NODE, 3), STANDARD_BASE_POINTS.get(curve)]:
        assert decode_point(curve, encode_point(curve, point)) == point
        assert multiply(curve, curve.order, point) is None
        assert multiply(curve, curve.order - 1, point) == negate(curve, point)


@pytest.mark.parametrize("curve", CURVES.values(), ids=list(CURVES))
def test_the_buckets_agree_with_doubling_and_adding(curve: Curve) -> None:
    random = Random(curve.name)
    first, second, *others = generators(curve, NODE, 20)
    scalar = random.randrange(curve.order)
    # Equal and opposite points meet in a bucket.
    terms = [(scalar, first), (scalar, first), (scalar, second), (scalar, negate(curve, second))]
    terms += [(0, first), (-1, second), (scalar, None)]
    terms += [(random.getrandbits(512), point) for point in others]
    for count in (0, 2, 4, len(terms)):
        multiples = (multiply(curve, k % curve.order, point) for k, point in terms[:count])
        assert msm(curve, terms[:count]) == add(curve, *multiples)
