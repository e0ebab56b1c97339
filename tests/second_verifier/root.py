"""A tree's root, which also fixes its shape. See docs/formats/keys-and-trees.md#roots."""

import re
from dataclasses import dataclass

from .curves import Point
from .encoding import Reader
from .errors import Malformed
from .hashes import tree_hash
from .kinds import KeyKind, kind_of

PREFIX = "ctroot_"


@dataclass(frozen=True)
class Root:
    kind: KeyKind
    has_weights: bool
    arity: int
    depth: int
    attributes: int
    top: Point
    encoded: bytes
    """The root's bytes, with the prefix and without the checksum."""

    @property
    def hint(self) -> bytes:
        return tree_hash("checksum", self.encoded)[:8]


def parse_root(text: str) -> Root:
    spelled = re.fullmatch(PREFIX + "((?:[0-9a-f]{2}){5,})", text.strip())
    if spelled is None:
        raise Malformed(f"a root is {PREFIX} and then lower-case hex")
    data = bytes.fromhex(spelled[1])
    encoded = PREFIX.encode() + data[:-4]
    if tree_hash("checksum", encoded)[:4] != data[-4:]:
        raise Malformed("the root's checksum is wrong")

    reader = Reader(data[:-4], "the root")
    version = reader.number(1)
    if version not in (1, 2):
        raise Malformed(f"a root has no version {version}")
    kind = kind_of(reader.take(1))
    arity = reader.number(4)
    depth = reader.number(1)
    entries = reader.number(2)
    if not (2 <= arity <= 2**16 and 1 <= depth <= 64 and arity**depth <= 2**64):
        raise Malformed(f"arity {arity} and depth {depth} are outside the limits")
    if not 1 <= entries <= 256:
        raise Malformed(f"a leaf cannot have {entries} entries")
    top = reader.point(kind.curve_at(depth))
    reader.finish()
    return Root(kind, version == 2, arity, depth, entries - 1, top, encoded)
