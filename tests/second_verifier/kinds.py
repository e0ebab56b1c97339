"""The kinds of key, and the curves of their trees.

See docs/formats/keys-and-trees.md#kinds-of-key.
"""

from dataclasses import dataclass

from .curves import ED25519, HELIOS, PALLAS, SECP256K1, SECQ256K1, SELENE, VESTA, Curve, Point
from .encoding import encode_point
from .errors import Malformed


@dataclass(frozen=True)
class KeyKind:
    letter: bytes
    leaves: Curve
    odd: Curve
    even: Curve
    steps: int
    """The steps of a level's chain."""

    @property
    def is_ctrees_own(self) -> bool:
        return self.leaves in (PALLAS, VESTA)

    def curve_at(self, height: int) -> Curve:
        if height == 0:
            return self.leaves
        return self.odd if height % 2 else self.even

    def nullifier_bytes(self, nullifier: Point) -> bytes:
        """The 32 bytes that are shown and recorded. On secp256k1 they are x alone."""
        return encode_point(self.leaves, nullifier)[-32:]


KINDS = (
    KeyKind(b"V", leaves=VESTA, odd=PALLAS, even=VESTA, steps=254),
    KeyKind(b"P", leaves=PALLAS, odd=VESTA, even=PALLAS, steps=254),
    KeyKind(b"K", leaves=SECP256K1, odd=SECQ256K1, even=SECP256K1, steps=256),
    KeyKind(b"E", leaves=ED25519, odd=SELENE, even=HELIOS, steps=255),
)


def kind_of(letter: bytes) -> KeyKind:
    for kind in KINDS:
        if kind.letter == letter:
            return kind
    raise Malformed(f"the byte {letter.hex()} names no kind of key")
