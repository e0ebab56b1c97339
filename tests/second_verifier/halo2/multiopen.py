"""Reduces many claims about committed polynomials to one.

See docs/formats/zkfft-halves.md#3-the-multi-point-opening.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import Invalid
from ..field import divide, horner, inner_product, lagrange_weights, product
from ..group import Term
from ..transcript import ProofStream


@dataclass(frozen=True)
class Member:
    commitment: Sequence[Term]
    """A sum that is not computed yet."""
    values: Sequence[int]
    """At each of its set's points."""


@dataclass(frozen=True)
class PointSet:
    points: Sequence[int]
    members: Sequence[Member]


@dataclass(frozen=True)
class Claim:
    """The polynomial in P has the value p_z at x₃."""

    commitment: Sequence[Term]
    point: int
    value: int


def _horner_of_sums(sums: Sequence[Sequence[Term]], x: int, p: int) -> list[Term]:
    total: list[Term] = []
    for terms in sums:
        total = [*((x * scalar % p, point) for scalar, point in total), *terms]
    return total


def reduce_claims(stream: ProofStream, sets: Sequence[PointSet]) -> Claim:
    challenge = stream.transcript.challenge
    p = stream.transcript.curve.order
    x1 = challenge()
    x2 = challenge()
    f_commitment = stream.point()
    x3 = challenge()
    q_values = stream.scalars(len(sets))
    x4 = challenge()

    q_commitments, f_values = [], []
    for point_set, q in zip(sets, q_values, strict=True):
        points, members = point_set.points, point_set.members
        if x3 in points:
            raise Invalid("the challenge x₃ is one of the opened points")
        q_commitments.append(_horner_of_sums([member.commitment for member in members], x1, p))
        values = [
            horner((member.values[i] for member in members), x1, p) for i in range(len(points))
        ]
        r = inner_product(values, lagrange_weights(points, x3, p), p)
        f_values.append(divide(q - r, product((x3 - point for point in points), p), p))

    return Claim(
        commitment=_horner_of_sums([[(1, f_commitment)], *q_commitments], x4, p),
        point=x3,
        value=horner([horner(f_values, x2, p), *q_values], x4, p),
    )
