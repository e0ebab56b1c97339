"""The two hashes with a purpose. See docs/formats.md#the-two-hashes."""

from hashlib import blake2b

from .encoding import u64


def tree_hash(purpose: str, *parts: bytes, last: bytes = b"") -> bytes:
    """The `hash` of Curve Trees. `last` follows the parts with no length in front."""
    state = blake2b(person=b"curve_trees-v1")
    for part in (purpose.encode(), *parts):
        state.update(u64(len(part)))
        state.update(part)
    state.update(last)
    return state.digest()


def key_hash(purpose: str, data: bytes) -> bytes:
    """The `hash` of key files, which sum-check proofs use too."""
    text = purpose.encode() + b"\0" + data
    return blake2b(text, digest_size=32, person=b"halo2_vc-key-v1").digest()
