"""The Σ-protocol that opens each blinded leaf.

See step 4 in docs/formats/membership-proofs.md and in docs/formats/joint-proofs.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from . import generators
from .curves import Curve, Point
from .encoding import Reader, encode_point, reduced
from .errors import Invalid
from .group import Term, msm
from .hash_to_curve import hash_to_curve
from .hashes import tree_hash


@dataclass(frozen=True)
class NullifierBase:
    """The J and s of `(k + s)·N = J`."""

    j: Point
    s: int

    @staticmethod
    def of(curve: Curve, purpose: str, name: bytes) -> "NullifierBase":
        """The purpose is `scope`, `quota` or `proof`."""
        j = hash_to_curve(curve, f"curve_trees-{purpose}-v1", name)
        return NullifierBase(j, reduced(curve, tree_hash(purpose, name)))


@dataclass(frozen=True)
class Responses:
    key: int
    attributes: list[int]
    delta: int
    rho: int | None

    @staticmethod
    def read(reader: Reader, curve: Curve, attributes: int, *, has_rho: bool) -> "Responses":
        return Responses(
            key=reader.scalar(curve),
            attributes=[reader.scalar(curve) for _ in range(attributes)],
            delta=reader.scalar(curve),
            rho=reader.scalar(curve) if has_rho else None,
        )


def leaf_mask(curve: Curve, e: int, z: Responses, leaf: Point) -> Point:
    """R = z_k·G + Σ z_i·G_i + z_δ·H − e·Ĉ."""
    terms: list[Term] = [
        (z.key, generators.key_base(curve)),
        (z.delta, generators.blinding_base(curve)),
        (-e, leaf),
    ]
    for index, response in enumerate(z.attributes, 1):
        terms.append((response, generators.generator(curve, generators.LEAF, index)))
    return msm(curve, terms)


def nullifier_mask(
    curve: Curve, e: int, z: Responses, base: NullifierBase, nullifier: Point
) -> Point:
    """R' = (z_k + e·s)·N − e·J."""
    return msm(curve, [(z.key + e * base.s, nullifier), (-e, base.j)])


def attributes_mask(curve: Curve, e: int, z: Responses, attributes: Point) -> Point:
    """R_A = Σ z_i·F_i + z_ρ·H − e·A."""
    assert z.rho is not None
    bases = generators.generators(curve, generators.ATTRIBUTES, len(z.attributes))
    terms = zip(z.attributes, bases, strict=True)
    return msm(curve, [*terms, (z.rho, generators.blinding_base(curve)), (-e, attributes)])


def check_challenge(curve: Curve, e: int, seal: bytes, points: Sequence[Point]) -> None:
    masks = b"".join(encode_point(curve, point) for point in points)
    if e != reduced(curve, tree_hash("leaf challenge", seal, masks)):
        raise Invalid("the Σ-protocol's challenge is not the hash of this statement and proof")
