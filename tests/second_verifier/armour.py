"""Finds a proof in a text. See docs/formats/membership-proofs.md#a-proof-as-text."""

import base64
import re

from .errors import Malformed

PROOF_PREFIX = b"ctreeP"
LONGEST_TEXT = 2**20

_OTHER_KINDS_OF_FILE = re.compile(
    b"ctree[BGKOQTV]|ctroot_|ctsecret_|ctree spent nullifiers, version |redb\x1a\n\xa9\r\n"
)

# Unicode's White_Space. Python's own `\s` also has U+001C to U+001F.
_WHITE_SPACE = "\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_IGNORED = re.compile(f"[{_WHITE_SPACE}>|=`\xad\u200b\ufeff]")
_DASHES = "-\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
_BEGIN = re.compile("beginctreeproof", re.IGNORECASE | re.ASCII)
_END = re.compile("endctreeproof", re.IGNORECASE | re.ASCII)


def _text(file: bytes) -> str:
    zeros = [byte == 0 for byte in file[:2]]
    if file.startswith(b"\xff\xfe") or zeros == [False, True]:
        return file.decode("utf-16-le", "replace")
    if file.startswith(b"\xfe\xff") or zeros == [True, False]:
        return file.decode("utf-16-be", "replace")
    return file.decode("utf-8", "replace")


def _block_bytes(block: str) -> bytes | None:
    if not block.startswith(("V1", "v1")):
        return None
    digits = block[2:].strip(_DASHES)
    try:
        data = base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True)
    except ValueError:
        return None
    # Python ignores the spare bits, so compare with the one spelling that has them zero.
    return data if base64.b64encode(data).decode().rstrip("=") == digits else None


def proof_bytes(file: bytes) -> bytes:
    """The file may hold the bytes themselves, or a text."""
    if file.startswith(PROOF_PREFIX):
        return file
    if _OTHER_KINDS_OF_FILE.match(file):
        raise Malformed("this is one of ctree's other kinds of file, and no proof")
    if len(file) > LONGEST_TEXT:
        raise Malformed("a text with a proof has at most 1 MiB")
    proofs = set()
    for after_begin in _BEGIN.split(_IGNORED.sub("", _text(file)))[1:]:
        end = _END.search(after_begin)
        if end and (data := _block_bytes(after_begin[: end.start()])) is not None:
            proofs.add(data)
    if not proofs:
        raise Malformed("the file is no proof, and no text with an intact proof in it")
    if len(proofs) > 1:
        raise Malformed("the text has two different proofs")
    return proofs.pop()
