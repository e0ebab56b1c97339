"""Every frozen membership proof is valid. See docs/formats/samples.md#the-frozen-proofs."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest

from ..armour import proof_bytes
from ..curves import ED25519, SECP256K1, Point
from ..encoding import Reader, decode_point, encode_point, encode_scalar, u32
from ..errors import Malformed
from ..field import divide, square_root
from ..generators import NODE, generators, offset
from ..group import add, msm, multiply
from ..halo2.key import Key as Halo2Key
from ..hashes import tree_hash
from ..kinds import KeyKind, kind_of
from ..membership import verify
from ..parts import level_key
from ..root import Root, parse_root
from ..statement import Statement, Verified
from ..sumcheck.digest import key_digest
from ..transcript import Transcript
from .harness import REPOSITORY, root_text
from .samples import terms_of
from .test_curves import from_edwards

FROZEN = REPOSITORY / "curve_trees/tests/frozen"
SAMPLES = json.loads((FROZEN / "proofs.json").read_text())


def read(path: Path) -> bytes:
    return bytes.fromhex(path.read_text()) if path.suffix == ".hex" else path.read_bytes()


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["proof"])
def test_a_frozen_proof_is_valid(sample: Any) -> None:
    statement = Statement(
        root=parse_root((FROZEN / sample["root"]).read_text()),
        message=sample["message"].encode() * sample.get("repeat", 1),
        scope=sample["scope"].encode() if "scope" in sample else None,
        terms=terms_of(sample),
    )
    verified = verify(statement, read(FROZEN / sample["proof"]))
    assert [nullifier.hex() for nullifier in verified.nullifiers] == sample["nullifiers"]


def test_the_list_has_every_frozen_proof_and_every_version_of_every_kind() -> None:
    found = {}
    for path in [*FROZEN.rglob("*.hex"), *FROZEN.rglob("*.txt")]:
        try:
            found[path.relative_to(FROZEN).as_posix()] = proof_bytes(read(path))[6:8]
        except Malformed:
            continue
    assert set(found) == {sample["proof"] for sample in SAMPLES}
    versions = {"V": (1, 2, 3, 4), "P": (1, 2, 3, 4), "K": (3, 4), "E": (3, 4)}
    expected = {bytes([n, ord(letter)]) for letter, numbers in versions.items() for n in numbers}
    assert set(found.values()) == expected


def leaf_of(kind: KeyKind, key: bytes) -> Point:
    """See docs/formats/keys-and-trees.md#kinds-of-key."""
    if kind.leaves == SECP256K1:
        return decode_point(SECP256K1, b"\2" + key)
    if kind.leaves != ED25519:
        return decode_point(kind.leaves, key)
    # Section 5.1.3 of RFC 8032.
    p = ED25519.p
    odd, y = divmod(int.from_bytes(key, "little"), 2**255)
    d = divide(-121665, 121666, p)
    x = square_root(divide(y * y - 1, d * y * y + 1, p), p, odd=odd == 1)
    assert x is not None
    return multiply(ED25519, 8, from_edwards(x, y))


def root_of_set(kind: KeyKind, keys: Sequence[bytes]) -> Root:
    """For 2 to 500 keys, and so depth 1. See docs/formats/keys-and-trees.md#the-root-of-a-set."""
    shifted = (add(kind.leaves, leaf_of(kind, key), offset(kind.leaves)) for key in keys)
    slots = sorted({x for x, _ in filter(None, shifted)}, key=lambda x: encode_scalar(kind.odd, x))
    top = msm(kind.odd, zip(slots, generators(kind.odd, NODE, len(slots)), strict=True))
    shape = u32(len(slots)) + b"\1" + b"\1\0"
    return parse_root(root_text(b"\1" + kind.letter + shape + encode_point(kind.odd, top)))


@pytest.mark.parametrize("name", ["ctree", "secp256k1", "ed25519"])
def test_a_frozen_ballot_is_valid(name: str) -> None:
    """See docs/formats/polls.md."""
    folder = REPOSITORY / "ctree_poll/tests/frozen"
    poll = Reader((folder / f"{name}.poll").read_bytes(), "the poll")
    assert poll.take(7) == b"ctreeO\1"
    kind = kind_of(poll.take(1))
    _identifier = poll.take(32)
    _question = poll.take(poll.number(2))
    answers = [poll.take(poll.number(2)) for _ in range(poll.number(2))]
    root = root_of_set(kind, [poll.take(32) for _ in range(poll.number(4))])
    poll_hash = poll.take(32)

    ballot = Reader((folder / f"{name}.ballot").read_bytes(), "the ballot")
    assert ballot.take(39) == b"ctreeV\1" + poll_hash
    answer = answers[ballot.number(2)]
    nullifier = ballot.take(32)
    proof = ballot.take(ballot.number(2))
    assert verify(Statement(root, answer, poll_hash), proof) == Verified(1, [nullifier])


@pytest.mark.parametrize(
    ("by_zkfft", "line"),
    [
        (by_zkfft, line)
        for by_zkfft, name in ((True, "key-digests.txt"), (False, "key-digests-sumcheck.txt"))
        for line in (FROZEN / "vesta" / name).read_text().splitlines()
    ],
)
def test_a_frozen_digest_of_keys(by_zkfft: bool, line: str) -> None:
    """See docs/formats/membership-proofs.md#the-digest-of-a-verifiers-keys."""
    arity, depth, expected = line.split()
    kind = kind_of(b"V")
    digests = []
    for curve in (kind.odd, kind.even)[: int(depth)]:
        key = level_key(kind, curve, int(arity), has_weights=False, by_zkfft=by_zkfft)
        if isinstance(key, Halo2Key):
            transcript = Transcript(curve)
            transcript.absorb_scalars(key.full_digest)
            digests.append(encode_scalar(curve, transcript.challenge()))
        else:
            digests.append(key_digest(key))
    assert tree_hash("keys", *digests)[:32].hex() == expected
