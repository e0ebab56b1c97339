"""A sum-check proof's messages and challenges.

See docs/formats/sumcheck-proofs.md#2-read-the-proof.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..circuits.circuit import Inputs
from ..curves import Curve, Point
from ..encoding import SCALAR_LENGTH, Reader, is_sec1
from ..errors import Malformed
from ..transcript import ProofStream, Transcript
from .digest import statement_digest
from .key import Key, cover

MASKS = 6
"""How many of E's slots are masks."""


@dataclass(frozen=True)
class Sizes:
    """What depends on the number of circuits, as well as on the key."""

    circuits: int
    digits: list[int]
    """The rows' widths, and then the circuits'."""
    terms: int
    """T, the number of the commitments B."""
    exponents: list[int]
    """n(i), the power of X that slot i of E is for."""
    halvings: int
    last_entries: int


def sizes_of(key: Key, circuits: int) -> Sizes:
    digits = key.row_digits + cover(circuits, 8)
    terms = len(key.circuit.vectors) + len(key.ordinary_columns) + len(digits)
    exponents = [n for n in range(2 * terms - 1) if n != terms - 1] + [2 * terms - 1] * MASKS
    halvings, entries = 0, len(key.the_list) + len(exponents)
    while entries > 5:
        halvings, entries = halvings + 1, (entries + 1) // 2
    return Sizes(circuits, digits, terms, exponents, halvings, entries)


@dataclass(frozen=True)
class Halving:
    left: Point
    right: Point
    x: int


@dataclass(frozen=True)
class Proof:
    advice: list[list[Point]]
    """For each circuit, its ordinary columns."""
    alpha: int
    taus: list[int]
    rounds: list[Point]
    r: list[int]
    e: list[int]
    eta: int
    lambda_: int
    kappa: int
    cross_terms: Point
    """E."""
    xi: int
    zeta: int
    u: int
    halvings: list[Halving]
    last_entries: list[int]
    blind: int


def _with_sec1_points(curve: Curve, layout: str, data: bytes) -> bytes:
    """Moves each point's bit of y from the end of the proof to the front of its x."""
    reader = Reader(data, "a sum-check proof")
    elements = [reader.take(SCALAR_LENGTH) for _ in layout]
    bits = reader.number((layout.count("P") + 7) // 8)
    reader.finish()
    for place, element in enumerate(layout):
        if element == "P":
            bits, odd = divmod(bits, 2)
            elements[place] = bytes([2 + odd]) + elements[place]
    if bits:
        raise Malformed("a sum-check proof has spare bits that are not zero")
    return b"".join(elements)


def _layout(key: Key, sizes: Sizes) -> str:
    """A `P` for each point of a proof and an `S` for each scalar, in order."""
    return (
        "P" * (sizes.circuits * len(key.ordinary_columns) + len(sizes.digits))
        + "S" * len(key.sent)
        + "P" * (1 + 2 * sizes.halvings)
        + "S" * (sizes.last_entries + 1)
    )


def read_proof(
    key: Key, sizes: Sizes, inputs: Sequence[Inputs], transcript: Transcript, data: bytes
) -> Proof:
    curve = key.circuit.curve
    if is_sec1(curve):
        data = _with_sec1_points(curve, _layout(key, sizes), data)
    stream = ProofStream(transcript, data, "a sum-check proof")
    challenge = transcript.challenge

    transcript.absorb_hash(statement_digest(key, inputs))
    challenge()  # Only the prover's masks use this one.
    advice = [stream.points(len(key.ordinary_columns)) for _ in inputs]
    challenge()  # θ and β are for lookups, which these circuits lack.
    challenge()
    alpha = challenge()
    taus = [challenge() for _ in sizes.digits]
    rounds, r = [], []
    for _ in sizes.digits:
        rounds.append(stream.point())
        r.append(challenge())

    # Arguments are evaluated in the order that they are written, which is the transcript's.
    proof = Proof(
        advice=advice,
        alpha=alpha,
        taus=taus,
        rounds=rounds,
        r=r,
        e=stream.scalars(len(key.sent)),
        eta=challenge(),
        lambda_=challenge(),
        kappa=challenge(),
        cross_terms=stream.point(),
        xi=challenge(),
        zeta=challenge(),
        u=challenge(),
        halvings=[
            Halving(stream.point(), stream.point(), challenge()) for _ in range(sizes.halvings)
        ],
        last_entries=stream.scalars(sizes.last_entries),
        blind=stream.scalar(),
    )
    stream.finish()
    return proof
