"""Both verifiers find a proof in the same texts."""

import base64
from collections.abc import Iterator
from random import Random

from .. import armour
from ..errors import Malformed
from .harness import Claim, Group, Recipe, ctree_verdicts

BEGIN, END = "-----BEGIN CTREE PROOF V1-----", "-----END CTREE PROOF-----"

# What the reader ignores, what it takes for a dash, and characters that are nearly either.
STRAY = " \t\n\r\v\f\x85\xa0\u1680\u2003\u2028\u202f\u3000>|=`\xad\u200b\ufeff-\u2010\u2015\u2212"
STRAY += "\0\x1c\x1f\u180e\u200c\u2016\u2060\ufffd_*<Av1"


def armoured(data: bytes) -> str:
    return f"{BEGIN}\n{base64.b64encode(data).decode()}\n{END}\n"


def spellings(text: str, proof: bytes) -> Iterator[bytes]:
    for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
        for opening in ("", "\ufeff", "é", "語"):
            yield (opening + text).encode(encoding)
    yield b"\xff\xc0" + text.encode() + b"\xe2"
    yield text.encode("utf-16-le") + b"!"
    yield b"redb\x1a\n\xa9\r\n" + text.encode()

    body = text.removeprefix(BEGIN).removesuffix(END + "\n").rstrip()
    assert len(proof) % 3, "the last digit must have spare bits"
    texts = [
        armoured(proof),
        "".join(f"> | {line}\r\n" for line in text.splitlines()),
        f"begin ctree proof v1 {body} End Ctree Proof",
        f"BEGIN CTREE PROOF {body} {END}",
        f"BEGIN CTREE PROOF V2 {body} {END}",
        f"BEGİN CTREE PROOF V1 {body} {END}",
        BEGIN + body,
        body + END,
        BEGIN + body[:-1] + chr(ord(body[-1]) + 1) + END,
        BEGIN + text,
        END + text + END,
        text + text,
        text + armoured(b"other"),
        text + armoured(b""),
        text + f"{BEGIN} not base64! {END}",
        armoured(text.encode()),
        text.ljust(2**20),
        text.ljust(2**20 + 1),
    ]
    openings = ["ctree", "ctpub1", "ctroot_", "ctsecret_", "zkFFT", "redb", " ctreeP"]
    openings += ["ctree spent nullifiers, version", "ctree spent nullifiers, version "]
    openings += [f"ctree{letter}" for letter in "BGKOPQTVZ"]
    texts += [opening + text for opening in openings]

    # Each stray character goes once into each marker, and once into the base64.
    random = Random(0)
    end = text.index(END)
    for character in STRAY:
        for start, stop in ((0, len(BEGIN)), (len(BEGIN), end), (end, len(text))):
            place = random.randrange(start, stop)
            texts.append(text[:place] + character + text[place:])
        texts.append(text[:end] + character + text[end:])
    yield from (text.encode() for text in texts)


def test_both_verifiers_read_the_same_spellings() -> None:
    made = Recipe(3, Group(depth=1), Claim(), armour=True).make()
    proof = armour.proof_bytes(made.file)

    def holds_the_proof(file: bytes) -> bool:
        try:
            return armour.proof_bytes(file) == proof
        except Malformed:
            return False

    files = list(spellings(made.file.decode(), proof))
    theirs = [verdict == made.shown for verdict in ctree_verdicts(made.claim, files)]
    for file, is_valid in zip(files, theirs, strict=True):
        assert holds_the_proof(file) == is_valid, file[:2000]
    assert min(theirs.count(True), theirs.count(False)) > 50
