"""The circuit proofs inside a membership proof.

See step 5 in docs/formats/membership-proofs.md and in docs/formats/joint-proofs.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from . import generators, group
from .circuits.circuit import Inputs
from .circuits.level import level_circuit, level_instance
from .curves import Curve, Point
from .encoding import encode_point, reduced
from .errors import Invalid, Malformed
from .halo2 import key as halo2_key
from .halo2 import verifier as halo2
from .kinds import KeyKind
from .root import Root
from .sumcheck import key as sumcheck_key
from .sumcheck import verifier as sumcheck
from .transcript import Transcript


@dataclass(frozen=True)
class Part:
    """A half, a sum, a quota or conditions. A part that the statement lacks has no key."""

    name: str
    data: bytes
    key: sumcheck_key.Key | halo2_key.Key | None = None
    inputs: Sequence[Inputs] = ()

    def verify(self, digest: bytes) -> None:
        if self.key is None:
            if self.data:
                raise Malformed(f"{self.name} is not empty, though this statement has none")
            return
        curve = self.key.circuit.curve
        transcript = Transcript(curve)
        transcript.absorb_scalars(reduced(curve, digest))
        try:
            if isinstance(self.key, sumcheck_key.Key):
                is_valid = sumcheck.is_valid(self.key, self.inputs, transcript, self.data)
            else:
                is_valid = halo2.is_valid(self.key, self.inputs, transcript, self.data)
        except Malformed as error:
            raise Malformed(f"in {self.name}: {error}") from error
        if not is_valid:
            raise Invalid(f"the equation of {self.name} fails")


@dataclass(frozen=True)
class BlindedPath:
    nodes: Sequence[Point]
    """Ĉ for each height from 0 to depth − 1."""
    weights: Point = None
    """W."""
    own_weight: Point = None
    """D."""

    def encode_nodes(self, kind: KeyKind) -> bytes:
        return b"".join(
            encode_point(kind.curve_at(height), node) for height, node in enumerate(self.nodes)
        )

    def check_leaf(self, kind: KeyKind) -> None:
        if group.add(kind.leaves, self.nodes[0], generators.offset(kind.leaves)) is None:
            raise Invalid("a blinded leaf is −Δ, whose slot is the empty one")


@cache
def level_key(
    kind: KeyKind, curve: Curve, arity: int, *, has_weights: bool, by_zkfft: bool
) -> sumcheck_key.Key | halo2_key.Key:
    circuit = level_circuit(kind, curve, arity, has_weights=has_weights)
    return halo2_key.derive_key(circuit) if by_zkfft else sumcheck_key.derive_key(circuit)


def _level_inputs(root: Root, path: BlindedPath, height: int) -> Inputs:
    curve = root.kind.curve_at(height)
    parent = root.top if height == root.depth else path.nodes[height]
    if not root.has_weights or height % 2 == 0:
        commitments = [parent]
    elif height == 1:
        slots = group.add(curve, parent, group.negate(curve, path.weights))
        commitments = [slots, path.weights, path.own_weight]
    else:
        commitments = [parent, None, None]
    return Inputs(level_instance(root.kind, height, path.nodes[height - 1]), commitments)


def half(
    root: Root, paths: Sequence[BlindedPath], data: bytes, *, odd: bool, by_zkfft: bool = False
) -> Part:
    """The first member's levels from the lowest, then the second's, and so on."""
    name = "the odd half" if odd else "the even half"
    heights = range(1 if odd else 2, root.depth + 1, 2)
    if not heights:
        return Part(name, data)
    key = level_key(
        root.kind,
        root.kind.curve_at(heights[0]),
        root.arity,
        has_weights=odd and root.has_weights,
        by_zkfft=by_zkfft,
    )
    inputs = [_level_inputs(root, path, height) for path in paths for height in heights]
    return Part(name, data, key, inputs)
