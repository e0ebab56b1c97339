"""Ordinary proofs, of versions 1 to 3. See docs/formats/membership-proofs.md."""

from dataclasses import dataclass

from . import sigma
from .curves import Point
from .encoding import Reader, encode_point
from .errors import Malformed, Mismatch
from .hashes import tree_hash
from .kinds import KeyKind
from .parts import BlindedPath, Part, half
from .statement import Statement, Verified
from .terms import Terms

BY_SUM_CHECK = 3
LONGEST_PROOF = 2**16


@dataclass(frozen=True)
class OrdinaryProof:
    version: int
    kind: KeyKind
    path: BlindedPath
    nullifiers: list[Point]
    """N in a scope, and otherwise nothing."""
    odd_half: bytes
    even_half: bytes
    challenge: int
    responses: sigma.Responses

    @staticmethod
    def read(reader: Reader, version: int, kind: KeyKind, depth: int) -> "OrdinaryProof":
        """Reads what follows the root's hint."""
        if version != BY_SUM_CHECK and not kind.is_ctrees_own:
            raise Malformed("proofs by zkFFT are for ctree's own keys")
        nodes = [reader.point(kind.curve_at(height)) for height in range(depth)]
        count = reader.number(1)
        if count > 1:
            raise Malformed(f"an ordinary proof cannot have {count} nullifiers")
        nullifiers = [reader.point(kind.leaves) for _ in range(count)]
        odd_half = reader.take(reader.number(2))
        even_half = reader.take(reader.number(2))
        attributes = reader.number(1)
        challenge = reader.scalar(kind.leaves)
        responses = sigma.Responses.read(reader, kind.leaves, attributes, has_rho=False)
        return OrdinaryProof(
            version, kind, BlindedPath(nodes), nullifiers, odd_half, even_half, challenge, responses
        )

    def check_fit(self, statement: Statement) -> None:
        if statement.root.has_weights or statement.terms != Terms():
            raise Mismatch("weights and terms need a joint proof")
        if self.version == 2 and not statement.is_long:
            raise Mismatch("a proof of version 2 is for a message of over 2^17 bytes")
        if len(self.responses.attributes) != statement.root.attributes:
            raise Mismatch("the proof and the root have different numbers of attributes")
        if bool(self.nullifiers) != (statement.scope is not None):
            raise Mismatch("a proof has a nullifier exactly if it is for a scope")
        self.path.check_leaf(self.kind)

    def digest(self, statement: Statement) -> bytes:
        nodes = self.path.encode_nodes(self.kind)
        rest = []
        if statement.scope is not None:
            rest = [statement.scope, encode_point(self.kind.leaves, self.nullifiers[0])]
        if self.version == 1:
            return tree_hash("statement", statement.root.encoded, nodes, statement.message, *rest)
        purpose = "sum-check statement" if self.version == BY_SUM_CHECK else "statement"
        return statement.hash(purpose, nodes, rest)

    def check_sigma(self, statement: Statement, digest: bytes) -> None:
        curve, e, z = self.kind.leaves, self.challenge, self.responses
        masks = [sigma.leaf_mask(curve, e, z, self.path.nodes[0])]
        if statement.scope is not None:
            base = sigma.NullifierBase.of(curve, "scope", statement.scope)
            masks.append(sigma.nullifier_mask(curve, e, z, base, self.nullifiers[0]))
        seal = tree_hash("seal", digest, self.odd_half, self.even_half)
        sigma.check_challenge(curve, e, seal, masks)

    def parts(self, statement: Statement) -> list[Part]:
        paths = [self.path]
        by_zkfft = self.version != BY_SUM_CHECK
        return [
            half(statement.root, paths, self.odd_half, odd=True, by_zkfft=by_zkfft),
            half(statement.root, paths, self.even_half, odd=False, by_zkfft=by_zkfft),
        ]

    def shown(self) -> Verified:
        return Verified(1, [self.kind.nullifier_bytes(point) for point in self.nullifiers])
