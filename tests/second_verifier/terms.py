"""What a joint proof shows besides membership. See docs/formats/joint-proofs.md#terms."""

from dataclasses import dataclass
from enum import IntEnum

from .encoding import u64
from .errors import Malformed


class Relation(IntEnum):
    """A condition's kind, by its number in the conditions' bytes."""

    AT_LEAST = 0
    AT_MOST = 1
    ONE_OF = 2


@dataclass(frozen=True)
class Condition:
    attribute: int
    """Counted from 0."""
    relation: Relation
    numbers: tuple[int, ...]

    def __post_init__(self) -> None:
        most = 256 if self.relation is Relation.ONE_OF else 1
        if not 1 <= len(self.numbers) <= most:
            raise Malformed(f"this kind of condition cannot have {len(self.numbers)} numbers")
        if not all(0 <= number < 2**64 for number in (self.attribute, *self.numbers)):
            raise Malformed("a condition's numbers are from 0 to 2^64 − 1")
        if list(self.numbers) != sorted(set(self.numbers)):
            raise Malformed("a set's numbers must be in ascending order, without repeats")

    def encode(self) -> bytes:
        return b"".join(map(u64, (self.attribute, self.relation, len(self.numbers), *self.numbers)))


@dataclass(frozen=True)
class Terms:
    least_sum: int | None = None
    quota: int | None = None
    conditions: tuple[Condition, ...] = ()

    def __post_init__(self) -> None:
        if self.least_sum is not None and not 0 <= self.least_sum < 2**128:
            raise Malformed("a sum is from 0 to 2^128 − 1")
        if self.quota is not None and not 1 <= self.quota <= 2**32:
            raise Malformed("a quota is from 1 to 2^32")
        if len(self.conditions) > 64:
            raise Malformed("a proof has at most 64 conditions")

    def encode(self) -> list[bytes]:
        """The digest's three parts. A term that is absent has no bytes."""
        return [
            b"" if self.least_sum is None else self.least_sum.to_bytes(16, "little"),
            b"" if self.quota is None else u64(self.quota),
            b"".join(condition.encode() for condition in self.conditions),
        ]
