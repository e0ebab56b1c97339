"""What a sum-check verifier derives from a circuit. See docs/formats/sumcheck-proofs.md#sizes."""

import math
from dataclasses import dataclass
from itertools import cycle

from .. import generators
from ..circuits.circuit import Cell, Cells, Circuit
from ..circuits.expression import Column, Expression, Kind, Query
from ..curves import Point


def cover(count: int, widest: int) -> list[int]:
    """The digits' widths. Their product is at least `count`."""
    digits: list[int] = []
    while math.prod(digits) < count:
        digits.append(widest)
    for place in cycle(reversed(range(len(digits)))):
        if math.prod(digits) // digits[place] * (digits[place] - 1) < count:
            break
        digits[place] -= 1
    return digits


@dataclass(frozen=True)
class Key:
    circuit: Circuit
    rows: int
    row_digits: list[int]
    fixed: list[Cells]
    """The circuit's fixed columns, and then one for each selector."""
    constraints: list[Expression]
    degree: int
    pairs: list[tuple[Cell, Cell]]
    """The cells that must be equal."""
    ordinary_columns: list[Column]
    queries: list[Query]
    sent: list[Query]
    unsent: list[Query]
    labelled: list[Point]
    """The start of the list: g, and the other labels' points."""
    the_list: list[Point]
    positions: list[range]
    """For each vector, the positions in the list that it owns."""


def _selectors_as_fixed_columns(circuit: Circuit) -> list[Expression]:
    def as_fixed(query: Query) -> Query:
        if query.column.kind is not Kind.SELECTOR:
            return query
        return Column(Kind.FIXED, len(circuit.fixed) + query.column.index).at()

    return [gate.substitute(as_fixed) for gate in circuit.gates]


def _pairs(circuit: Circuit) -> list[tuple[Cell, Cell]]:
    """See docs/formats/sumcheck-proofs.md#the-order-of-copies."""
    successor = {cell: cell for copy in circuit.copies for cell in copy}

    def rest_of_cycle(start: Cell) -> list[Cell]:
        cells = [start]
        while successor[cells[-1]] != start:
            cells.append(successor[cells[-1]])
        return cells[1:]

    def rank(cell: Cell) -> tuple[int, int]:
        return circuit.columns_with_equality.index(cell.column), cell.row

    for first, second in circuit.copies:
        if second not in rest_of_cycle(first):
            successor[first], successor[second] = successor[second], successor[first]

    pairs = []
    listed: set[Cell] = set()
    for least in sorted(successor, key=rank):
        if least not in listed:
            others = rest_of_cycle(least)
            listed.update(others)
            pairs += [(least, cell) for cell in others]
    return pairs


def _unsent_queries(constraints: list[Expression], advice: list[Query]) -> list[Query]:
    unsent: list[Query] = []
    for query in advice:
        together = {*unsent, query}
        if all(
            len(list(constraint.nodes())) <= 256 and constraint.degree(together.__contains__) <= 1
            for constraint in constraints
            if query in constraint.queries()
        ):
            unsent.append(query)
    return unsent


def _label_lengths(circuit: Circuit, g_length: int) -> dict[str, int]:
    """How many points each label has in the list, in order. The first label is g's."""
    lengths: dict[str, int] = {}
    for vector in circuit.vectors:
        if isinstance(label := vector.generators, str):
            lengths[label] = max(lengths.get(label, 0), vector.length)
    g_label = next(iter(lengths), generators.CELLS)
    lengths[g_label] = max(lengths.get(g_label, 0), g_length)
    return lengths


def derive_key(circuit: Circuit) -> Key:
    constraints = _selectors_as_fixed_columns(circuit)
    degree = max(constraint.degree() for constraint in constraints)
    queries = sorted({query for constraint in constraints for query in constraint.queries()})
    advice = [query for query in queries if query.column.kind is Kind.ADVICE]
    unsent = _unsent_queries(constraints, advice)
    sent = [query for query in advice if query not in unsent]

    rows = circuit.used_rows + max(0, *(query.rotation for query in queries))
    row_digits = cover(max(rows, 2), 24 if rows <= 576 else 16)
    g_length = max(math.prod(row_digits), degree * max(row_digits[0], 8) + 1 + len(sent))

    labelled: list[Point] = []
    starts = {}
    for label, length in _label_lengths(circuit, g_length).items():
        starts[label] = len(labelled)
        labelled += generators.generators(circuit.curve, label, length)

    # No circuit of a membership proof imports a point that the list already has.
    the_list = list(labelled)
    positions = []
    for vector in circuit.vectors:
        if isinstance(vector.generators, str):
            start = starts[vector.generators]
        else:
            start = len(the_list)
            the_list += vector.generators
        positions.append(range(start, start + vector.length))

    return Key(
        circuit=circuit,
        rows=rows,
        row_digits=row_digits,
        fixed=[*circuit.fixed, *(dict.fromkeys(on, 1) for on in circuit.selectors)],
        constraints=constraints,
        degree=degree,
        pairs=_pairs(circuit),
        ordinary_columns=[
            Column(Kind.ADVICE, index)
            for index, is_ordinary in enumerate(circuit.advice_is_ordinary)
            if is_ordinary
        ],
        queries=queries,
        sent=sent,
        unsent=unsent,
        labelled=labelled,
        the_list=the_list,
        positions=positions,
    )
