"""A gate's polynomial, kept as it is written, since a key's digest covers the writing.

`a − b` is a sum with a negation, `a * b` is a product, and `a * 2` is a scaling.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum


class Kind(IntEnum):
    """The kinds of column, in the order that a sum-check key sorts its queries."""

    INSTANCE = 0
    ADVICE = 1
    FIXED = 2
    SELECTOR = 3


@dataclass(frozen=True, order=True)
class Column:
    kind: Kind
    index: int

    def at(self, rotation: int = 0) -> Query:
        return Query(self, rotation)


class Expression:
    def __neg__(self) -> Expression:
        return Negated(self)

    def __add__(self, other: Expression) -> Expression:
        return Sum(self, other)

    def __sub__(self, other: Expression) -> Expression:
        return Sum(self, Negated(other))

    def __mul__(self, other: Expression | int) -> Expression:
        return Scaled(self, other) if isinstance(other, int) else Product(self, other)

    def nodes(self) -> Iterator[Expression]:
        """Each node before its operands, from left to right."""
        yield self
        match self:
            case Negated(operand) | Scaled(operand, _):
                yield from operand.nodes()
            case Sum(left, right) | Product(left, right):
                yield from left.nodes()
                yield from right.nodes()

    def queries(self) -> list[Query]:
        return [node for node in self.nodes() if isinstance(node, Query)]

    def degree(self, counts: Callable[[Query], bool] = lambda _: True) -> int:
        """The degree as written, in the queries that count."""
        match self:
            case Query():
                return int(counts(self))
            case Negated(operand) | Scaled(operand, _):
                return operand.degree(counts)
            case Sum(left, right):
                return max(left.degree(counts), right.degree(counts))
            case Product(left, right):
                return left.degree(counts) + right.degree(counts)
        return 0

    def evaluate(self, values: Mapping[Query, int], p: int) -> int:
        match self:
            case Constant(value):
                return value % p
            case Query():
                return values[self]
            case Negated(operand):
                return -operand.evaluate(values, p) % p
            case Scaled(operand, factor):
                return operand.evaluate(values, p) * factor % p
            case Sum(left, right):
                return (left.evaluate(values, p) + right.evaluate(values, p)) % p
            case Product(left, right):
                return left.evaluate(values, p) * right.evaluate(values, p) % p
        raise TypeError(self)

    def substitute(self, replace: Callable[[Query], Expression]) -> Expression:
        match self:
            case Query():
                return replace(self)
            case Negated(operand):
                return Negated(operand.substitute(replace))
            case Scaled(operand, factor):
                return Scaled(operand.substitute(replace), factor)
            case Sum(left, right) | Product(left, right):
                return type(self)(left.substitute(replace), right.substitute(replace))
        return self


@dataclass(frozen=True)
class Constant(Expression):
    value: int


@dataclass(frozen=True, order=True)
class Query(Expression):
    column: Column
    rotation: int


@dataclass(frozen=True)
class Negated(Expression):
    operand: Expression


@dataclass(frozen=True)
class Scaled(Expression):
    operand: Expression
    factor: int


@dataclass(frozen=True)
class Sum(Expression):
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Product(Expression):
    left: Expression
    right: Expression
