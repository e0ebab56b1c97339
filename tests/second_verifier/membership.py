"""Verifies a membership proof of any version. See docs/formats/membership-proofs.md#verifying."""

from . import joint, ordinary
from .armour import PROOF_PREFIX, proof_bytes
from .encoding import Reader
from .errors import Malformed, Mismatch
from .joint import JointProof
from .kinds import kind_of
from .ordinary import OrdinaryProof
from .root import Root
from .statement import Statement, Verified


def read_proof(root: Root, file: bytes) -> OrdinaryProof | JointProof:
    """Reads a proof, as bytes or as text, if it says that it is for this root."""
    data = proof_bytes(file)
    reader = Reader(data, "the proof")
    if reader.take(len(PROOF_PREFIX)) != PROOF_PREFIX:
        raise Malformed("this is no membership proof")
    version = reader.number(1)
    if not 1 <= version <= joint.VERSION:
        raise Malformed(f"a proof has no version {version}")
    if len(data) > (joint.LONGEST_PROOF if version == joint.VERSION else ordinary.LONGEST_PROOF):
        raise Malformed(f"a proof of version {version} cannot have {len(data)} bytes")
    if kind_of(reader.take(1)) != root.kind:
        raise Mismatch("the proof is for another kind of key")
    if reader.number(1) != root.depth or reader.take(len(root.hint)) != root.hint:
        raise Mismatch("the proof is for another root")

    proof: OrdinaryProof | JointProof
    if version == joint.VERSION:
        proof = JointProof.read(reader, root.kind, root.depth)
    else:
        proof = OrdinaryProof.read(reader, version, root.kind, root.depth)
    reader.finish()
    return proof


def verify(statement: Statement, file: bytes) -> Verified:
    """Gives what a valid proof shows, and raises a `Refusal` for anything else."""
    proof = read_proof(statement.root, file)
    proof.check_fit(statement)
    digest = proof.digest(statement)
    proof.check_sigma(statement, digest)
    for part in proof.parts(statement):
        part.verify(digest)
    return proof.shown()
