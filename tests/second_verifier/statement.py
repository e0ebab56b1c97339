"""What a proof is checked against, and what a valid one shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .hashes import tree_hash
from .root import Root
from .terms import Terms


@dataclass(frozen=True)
class Statement:
    root: Root
    message: bytes = b""
    scope: bytes | None = None
    terms: Terms = field(default_factory=Terms)

    @property
    def is_long(self) -> bool:
        return len(self.message) > 2**17

    def hash(self, purpose: str, points: bytes, rest: Sequence[bytes] = ()) -> bytes:
        """`hash(purpose, the root's bytes, points, message, rest…)`, condensing a long message."""
        message = self.message
        if self.is_long:
            purpose, message = "condensed " + purpose, tree_hash("message", last=message)
        return tree_hash(purpose, self.root.encoded, points, message, *rest)


@dataclass(frozen=True)
class Verified:
    members: int
    nullifiers: list[bytes]
    """One for each member in a scope, and otherwise none."""
