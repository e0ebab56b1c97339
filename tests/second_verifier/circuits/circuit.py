"""What a verifier knows of a circuit, whichever system proves it.

See docs/formats/circuits.md#how-to-read-a-circuit.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from ..curves import Curve, Point
from .expression import Column, Expression

Cells: TypeAlias = Mapping[int, int]
"""A public column's values by row. The other rows hold 0."""


class Cell(NamedTuple):
    column: Column
    row: int


@dataclass(frozen=True)
class Vector:
    """A committed vector, which fills its column from `first_row` on."""

    column: Column
    first_row: int
    length: int
    generators: str | tuple[Point, ...]
    """A label, or imported points. Either way the blinding base is H."""


@dataclass(frozen=True)
class Circuit:
    curve: Curve
    """The curve that commits to the columns. Cells are its scalars."""
    used_rows: int
    instance_columns: int
    advice_is_ordinary: Sequence[bool]
    """For each advice column, whether it has cells outside the vectors."""
    fixed: Sequence[Cells]
    selectors: Sequence[Collection[int]]
    """For each selector, the rows where it is on."""
    gates: Sequence[Expression]
    vectors: Sequence[Vector]
    copies: Sequence[tuple[Cell, Cell]] = ()
    """In the order in which the circuit makes them."""
    columns_with_equality: Sequence[Column] = ()


@dataclass(frozen=True)
class Inputs:
    """The public inputs of one copy of a circuit."""

    instance: Sequence[Sequence[int]]
    commitments: Sequence[Point]
    """One for each vector."""


def marker(column: Column) -> Expression:
    """The gate that marks a committed column. It holds on every row."""
    return column.at() * int.from_bytes(b"zkFFT-v1", "big") * 0
