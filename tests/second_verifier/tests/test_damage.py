"""Both verifiers refuse damaged proofs, and ours for the right reason."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from random import Random

import pytest

from .. import joint
from ..curves import ED25519, MONTGOMERY_A, Curve, Point
from ..encoding import Reader, decode_point, encode_point, encode_scalar, is_sec1, point_length
from ..errors import Invalid, Malformed, Refusal
from ..field import divide
from ..generators import offset
from ..group import add, multiply, negate
from ..joint import JointProof
from ..membership import read_proof, verify
from ..ordinary import OrdinaryProof
from ..parts import Part
from .harness import Claim, Group, Made, Recipe, ctree_verdicts

EVERY_TERM = Claim(scope="api", at_least=9, uses=5, where=("a1>17",))
ORDINARY = [
    Recipe(1, Group(), Claim(scope="poll")),
    Recipe(2, Group(depth=1), Claim(message=b"m" * (2**17 + 1))),
    *(Recipe(3, Group(keys), Claim(scope="poll")) for keys in ("ctree", "secp256k1", "ed25519")),
]
JOINT = [
    Recipe(4, Group(keys, depth=3, has_weights=True, attributes=1), EVERY_TERM, members=2, use=2)
    for keys in ("ctree", "secp256k1", "ed25519")
]

made_from = cache(Recipe.make)


@dataclass(frozen=True)
class Damage:
    name: str
    file: bytes
    reason: type[Refusal] = Refusal


class FieldFinder(Reader):
    """Notes where each field of a proof is, by reading it."""

    def __init__(self, made: Made) -> None:
        super().__init__(made.file, "the proof")
        self.fields: list[slice] = []
        self.points: list[tuple[slice, Curve]] = []
        self.scalars: list[tuple[slice, Curve]] = []

        root = made.claim.statement().root
        _, version, *_ = (self.take(length) for length in (6, 1, 1, 1, 8))
        if version[0] == joint.VERSION:
            JointProof.read(self, root.kind, root.depth)
        else:
            OrdinaryProof.read(self, version[0], root.kind, root.depth)
        self.finish()

    def take(self, length: int) -> bytes:
        start = len(self.so_far())
        self.fields.append(slice(start, start + length))
        return super().take(length)

    def point(self, curve: Curve) -> Point:
        point = super().point(curve)
        self.points.append((self.fields[-1], curve))
        return point

    def scalar(self, curve: Curve) -> int:
        scalar = super().scalar(curve)
        self.scalars.append((self.fields[-1], curve))
        return scalar


def spliced(data: bytes, field: slice, new: bytes) -> bytes:
    return data[: field.start] + new + data[field.stop :]


def random_point(curve: Curve, random: Random) -> Point:
    """It may be outside the subgroup."""
    while (point := curve.lift(random.randrange(curve.p), odd=random.random() < 0.5)) is None:
        pass
    return point


@cache
def torsion() -> list[Point]:
    """Points of Ed25519 of the orders 8, 4 and 2."""
    random = Random(0)
    point = None
    while multiply(ED25519, 4, point) is None:
        point = multiply(ED25519, ED25519.order, random_point(ED25519, random))
    points = [multiply(ED25519, factor, point) for factor in (1, 2, 4)]
    assert points[-1] == (divide(MONTGOMERY_A, 3, ED25519.p), 0)
    return points


def other_points(curve: Curve, old: bytes, random: Random) -> Iterator[Damage]:
    point = decode_point(curve, old)
    valid = {
        "negated": negate(curve, point),
        "another point": multiply(curve, curve.cofactor, random_point(curve, random)),
        "the identity": None,
        "−Δ": negate(curve, offset(curve)),
    }
    for name, other in valid.items():
        yield Damage(name, encode_point(curve, other), Invalid)

    on_curve = next(x for x in range(1, 19) if curve.lift(x, odd=False))
    off_curve = next(x for x in range(1, 19) if not curve.lift(x, odd=False))
    yield Damage("an x past the modulus", encode_point(curve, (on_curve + curve.p, 0)), Malformed)
    yield Damage("an x off the curve", encode_point(curve, (off_curve, 0)), Malformed)
    yield Damage("the identity, with an odd y", encode_point(curve, (0, 1)), Malformed)
    if is_sec1(curve):
        for first in (0, 4, 5):
            yield Damage(f"the first byte {first}", bytes([first]) + old[1:], Malformed)
    if curve == ED25519:
        for small in torsion():
            yield Damage("plus torsion", encode_point(curve, add(curve, point, small)), Malformed)


def other_scalars(curve: Curve, old: bytes, random: Random) -> Iterator[Damage]:
    scalar = int.from_bytes(old, curve.byte_order)
    for name, other in {"negated": -scalar, "zero": 0, "another": random.getrandbits(512)}.items():
        yield Damage(name, encode_scalar(curve, other), Invalid)
    # The same scalar in another spelling, where 32 bytes have room for one.
    unreduced = min(scalar + curve.order, 2**256 - 1)
    yield Damage("not reduced", unreduced.to_bytes(32, curve.byte_order), Malformed)


def damages(made: Made, random: Random) -> Iterator[Damage]:
    file = made.file
    found = FieldFinder(made)
    for field in found.fields:
        yield Damage(f"cut at {field.start}", file[: field.start], Malformed)
        # Each byte of a short field, and one in each few elements of a long one.
        length = field.stop - field.start
        step = 1 if length <= 8 else 128
        for start in range(field.start, field.stop, step):
            place = random.randrange(start, min(start + step, field.stop))
            flipped = bytes([file[place] ^ 1 << random.randrange(8)])
            yield Damage(f"a bit of {place}", spliced(file, slice(place, place + 1), flipped))
    for fields, others in ((found.points, other_points), (found.scalars, other_scalars)):
        for field, curve in fields:
            for other in others(curve, file[field], random):
                name = f"{other.name} at {field.start}"
                yield Damage(name, spliced(file, field, other.file), other.reason)
        for (first, curve), (second, next_curve) in pairwise(fields):
            if curve == next_curve:
                swapped = spliced(spliced(file, first, file[second]), second, file[first])
                yield Damage(f"swapped at {first.start}", swapped, Invalid)
    for version in {0, 1, 2, 3, 4, 5} - {file[6]}:
        yield Damage(f"version {version}", spliced(file, slice(6, 7), bytes([version])))
    yield Damage("one byte short", file[:-1], Malformed)
    for length in (1, 32, 2**19):
        yield Damage(f"{length} more bytes", file + bytes(length), Malformed)


@pytest.mark.parametrize("recipe", ORDINARY + JOINT, ids=str)
def test_both_verifiers_refuse_each_damaged_proof(recipe: Recipe) -> None:
    made = made_from(recipe)
    statement = made.claim.statement()
    damaged = list(damages(made, Random(str(recipe))))
    control, *verdicts = ctree_verdicts(made.claim, [made.file, *(one.file for one in damaged)])
    assert control == made.shown == verify(statement, made.file)
    for damage, verdict in zip(damaged, verdicts, strict=True):
        assert verdict is None, f"ctree accepts: {damage.name}"
        with pytest.raises(Refusal) as refused:
            verify(statement, damage.file)
        assert isinstance(refused.value, damage.reason), damage.name


def with_other_element(part: Part, index: int, random: Random) -> Part:
    """Swaps in 32 bytes that are both a point and a scalar, and so fit any place."""
    assert part.key is not None
    curve = part.key.circuit.curve
    element = b""
    while not element or int.from_bytes(element, curve.byte_order) >= curve.order:
        point = multiply(curve, curve.cofactor, random_point(curve, random))
        element = encode_point(curve, point)[point_length(curve) - 32 :]
    return replace(part, data=spliced(part.data, slice(32 * index, 32 * index + 32), element))


def parts_of(recipe: Recipe) -> tuple[list[Part], bytes]:
    made = made_from(recipe)
    statement = made.claim.statement()
    proof = read_proof(statement.root, made.file)
    return proof.parts(statement), proof.digest(statement)


# The Σ-protocol signs the parts, and so refuses any damage to them before they are looked at.
# The next two tests go past it.


@pytest.mark.parametrize("recipe", [ORDINARY[1], ORDINARY[2]], ids=str)
def test_every_element_of_a_half_counts(recipe: Recipe) -> None:
    (half, _), digest = parts_of(recipe)
    half.verify(digest)
    random = Random(str(recipe))
    for index in range(len(half.data) // 32):
        with pytest.raises(Invalid, match="equation"):
            with_other_element(half, index, random).verify(digest)


@pytest.mark.parametrize("recipe", ORDINARY + JOINT, ids=str)
def test_each_part_is_refused_on_its_own(recipe: Recipe) -> None:
    parts, digest = parts_of(recipe)
    random = Random(str(recipe))
    for part in parts:
        with pytest.raises(Malformed):
            replace(part, data=part.data + bytes(32)).verify(digest)
        if part.key is None:
            continue
        with pytest.raises(Malformed, match="cut short"):
            replace(part, data=part.data[:-1]).verify(digest)
        with pytest.raises(Malformed):
            replace(part, data=bytes(32) + part.data[32:]).verify(digest)
        with pytest.raises(Invalid, match="equation"):
            with_other_element(part, random.randrange(len(part.data) // 32), random).verify(digest)


def test_the_spare_bits_of_a_half_must_be_zero() -> None:
    (half, _), digest = parts_of(ORDINARY[3])
    with pytest.raises(Malformed, match="spare bits"):
        replace(half, data=half.data[:-1] + bytes([half.data[-1] | 0x80])).verify(digest)
