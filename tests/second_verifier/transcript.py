"""Halo2's transcript, which both systems use.

See docs/formats/sumcheck-proofs.md#the-transcript.
"""

from hashlib import blake2b

from .curves import Curve, Point
from .encoding import Reader, encode_scalar, reduced
from .errors import Invalid, Malformed


class Transcript:
    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self._state = blake2b(person=b"Halo2-Transcript")

    def absorb_points(self, *points: Point) -> None:
        for point in points:
            if point is None:
                raise Malformed("a transcript cannot absorb the identity")
            x, y = (coordinate.to_bytes(32, self.curve.byte_order) for coordinate in point)
            self._state.update(b"\1" + x + y)

    def absorb_scalars(self, *scalars: int) -> None:
        for scalar in scalars:
            self._state.update(b"\2" + encode_scalar(self.curve, scalar))

    def absorb_hash(self, digest: bytes) -> None:
        """A hash of 32 bytes goes in as two scalars."""
        self.absorb_scalars(*(int.from_bytes(digest[i : i + 16], "little") for i in (0, 16)))

    def challenge(self) -> int:
        self._state.update(b"\0")
        challenge = reduced(self.curve, self._state.digest())
        if challenge == 0:
            raise Invalid("a challenge is zero")
        return challenge


class ProofStream:
    """Reads a proof's points and scalars, and absorbs each as it is read."""

    def __init__(self, transcript: Transcript, data: bytes, what: str) -> None:
        self.transcript = transcript
        self._reader = Reader(data, what)

    def point(self) -> Point:
        point = self._reader.point(self.transcript.curve)
        self.transcript.absorb_points(point)
        return point

    def scalar(self) -> int:
        scalar = self._reader.scalar(self.transcript.curve)
        self.transcript.absorb_scalars(scalar)
        return scalar

    def points(self, count: int) -> list[Point]:
        return [self.point() for _ in range(count)]

    def scalars(self, count: int) -> list[int]:
        return [self.scalar() for _ in range(count)]

    def finish(self) -> None:
        self._reader.finish()
