"""The fused link, which opens Halo2's last claim and ties each level's slots to its parent.

See docs/formats/zkfft-halves.md#4-the-fused-link.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from ..curves import Point
from ..encoding import encode_point, encode_scalar, u64
from ..field import horner, powers, tensor
from ..group import Term, msm
from ..transcript import ProofStream, Transcript
from .multiopen import Claim
from .parameters import Parameters


def absorb_parent(transcript: Transcript, parent: Point) -> None:
    if parent is None:
        transcript.absorb_scalars(0)
    else:
        transcript.absorb_points(parent)


def _text(text: str) -> bytes:
    return u64(len(text)) + text.encode()


@dataclass(frozen=True)
class Link:
    params: Parameters
    u: Sequence[Point]
    """The generators of a node's slots."""

    @cached_property
    def digest(self) -> bytes:
        """See docs/formats/zkfft-halves.md#the-links-digest."""
        params, curve = self.params, self.params.curve
        fields = [_text("link"), u64(params.n), u64(len(self.u))]
        fields += [
            _text("coset"),
            u64(2),
            encode_scalar(curve, params.omega),
            encode_scalar(curve, 1),
        ]
        for points in (params.g, [params.w, params.u], self.u, [params.w]):
            fields += [_text(curve.name), u64(len(points))]
            fields += [encode_point(curve, point) for point in points]
        return blake2b(b"".join(fields), digest_size=32, person=b"zkFFT-Digest-v1").digest()

    def holds(
        self, stream: ProofStream, pairs: Sequence[tuple[Point, Point]], claim: Claim
    ) -> bool:
        """Reads the rest of the half. Each pair is a commitment A to the slots, and a parent C."""
        params, transcript = self.params, stream.transcript
        p = params.curve.order

        transcript.absorb_scalars(int.from_bytes(b"fused-v1", "big"))
        transcript.absorb_hash(self.digest)
        transcript.absorb_scalars(len(pairs))
        for slots, parent in pairs:
            transcript.absorb_points(slots)
            absorb_parent(transcript, parent)
        transcript.absorb_scalars(claim.point, claim.value)
        s = transcript.challenge()
        d = stream.point()
        a_z = stream.scalar()
        rho, xi, eta = (transcript.challenge() for _ in range(3))

        # T = P + ξ·D + ρ·Σ s^j·(A_j + ξ·C_j) + η·(p_z + ρ·a_z)·U, and then each round's L and R.
        folded = [*claim.commitment, (xi, d), (eta * (claim.value + rho * a_z), params.u)]
        for weight, (slots, parent) in zip(powers(s, len(pairs), p), pairs, strict=True):
            folded += [(rho * weight, slots), (rho * weight * xi, parent)]
        ys = []
        for _ in range(params.k):
            left, right = stream.points(2)
            ys.append(transcript.challenge())
            folded += [(ys[-1], left), (pow(ys[-1], -1, p), right)]
        q = stream.point()
        e = transcript.challenge()
        a_response, r_response = stream.scalars(2)
        stream.finish()

        # G*, for the polynomial w = Π (1 + y_i·X^(2^i)).
        w = tensor(([1, y] for y in ys), p)
        last_generator: list[Term] = [
            *zip(w, params.g, strict=True),
            *((xi * value, u) for value, u in zip(params.values(w), self.u, strict=False)),
            (eta * horner(reversed(w), claim.point, p), params.u),
        ]

        # Q + e·(the folded T) = a'·G* + r'·W
        terms = [(1, q), (-r_response, params.w)]
        terms += [(e * scalar, point) for scalar, point in folded]
        terms += [(-a_response * scalar, point) for scalar, point in last_generator]
        return msm(params.curve, terms) is None
