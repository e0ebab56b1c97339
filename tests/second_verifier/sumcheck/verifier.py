"""Verifies a sum-check proof. See docs/formats/sumcheck-proofs.md#5-check-the-opening."""

from collections.abc import Sequence

from ..circuits.circuit import Inputs
from ..field import horner, inner_product, powers, tensor
from ..generators import OPENING, blinding_base, generators
from ..group import Term, msm
from ..transcript import Transcript
from .checks import merge_checks
from .key import Key
from .proof import read_proof, sizes_of


def is_valid(key: Key, inputs: Sequence[Inputs], transcript: Transcript, data: bytes) -> bool:
    """`inputs` has an entry for each circuit. Bytes that are no proof raise `Malformed`."""
    curve = key.circuit.curve
    p = curve.order
    sizes = sizes_of(key, len(inputs))
    proof = read_proof(key, sizes, inputs, transcript, data)
    claim = merge_checks(key, sizes, inputs, proof)

    # ζ·Σ ξ^t·B_t + E holds a vector whose value under b is ζ·ξ^(T−1)·y.
    xis = powers(proof.xi, 2 * sizes.terms, p)
    kappas = powers(proof.kappa, len(sizes.exponents), p)
    value = proof.zeta * xis[sizes.terms - 1] * claim.y
    b = [horner(entries, proof.xi, p) for entries in zip(*claim.forms, strict=True)]
    b += [-proof.zeta * kappas[slot] * xis[n] for slot, n in enumerate(sizes.exponents)]
    u_base, *slot_generators = generators(curve, OPENING, 1 + len(sizes.exponents))
    q = key.the_list + slot_generators

    # P, and then P ← L + x·P + x²·R for each halving.
    folded: list[Term] = [(1, proof.cross_terms), (proof.u * value, u_base)]
    for t, commitment in enumerate(claim.commitments):
        folded += [(proof.zeta * xis[t] * weight, point) for weight, point in commitment]
    for halving in proof.halvings:
        folded = [(halving.x * scalar % p, point) for scalar, point in folded]
        folded += [(1, halving.left), (halving.x**2, halving.right)]

    # Each halving multiplies the high half of Q and b by its x, so the first is the top digit.
    # The padding has the identity and zeros, and drops out.
    digits = [proof.last_entries, *([1, halving.x] for halving in reversed(proof.halvings))]
    s = tensor(digits, p)[: len(q)]
    opened: list[Term] = [
        *zip(s, q, strict=True),
        (proof.u * inner_product(s, b, p), u_base),
        (proof.blind, blinding_base(curve)),
    ]
    return msm(curve, opened + [(-scalar, point) for scalar, point in folded]) is None
