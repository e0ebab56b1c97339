"""Committed attributes meet some conditions. See docs/formats/circuits.md#conditions."""

from collections.abc import Sequence

from ..curves import Curve
from ..generators import ATTRIBUTES
from ..terms import Condition, Relation
from .circuit import Cell, Circuit, Vector, marker
from .expression import Column, Constant, Expression, Kind

WORK = Column(Kind.ADVICE, 0)
LOADED = Column(Kind.ADVICE, 1)
NUMBERS = Column(Kind.FIXED, 0)
INSTANCE = Column(Kind.INSTANCE, 0)

SELECTORS = 9
DIGIT, TOP_BIT, IN_RANGE, LESS_THAN, AT_MOST, DIFFERENCE, PRODUCT, IN_SET, TOTAL = range(SELECTORS)

ATTRIBUTE_BITS = 64


def _gates() -> list[Expression]:
    a, a1, a2 = (WORK.at(rotation) for rotation in range(3))
    q = a - a1 * 4
    h = a - a1 * 2
    bodies = {
        DIGIT: q * (q - Constant(1)) * (q - Constant(2)) * (q - Constant(3)),
        TOP_BIT: h * (h - Constant(1)),
        IN_RANGE: a,
        LESS_THAN: a1 - a - Constant(1) - a2,
        AT_MOST: a1 - a - Constant(0) - a2,
        DIFFERENCE: a - a1 - a2,
        PRODUCT: a * a1 - a2,
        IN_SET: a,
        TOTAL: a + a1 - a2,
    }
    gates = [Column(Kind.SELECTOR, index).at() * body for index, body in bodies.items()]
    return [*gates, marker(LOADED)]


class _Layout:
    """Adds regions to the column a, each directly under the last."""

    def __init__(self) -> None:
        self.rows = 0
        self.numbers: list[int] = []
        self.selectors: list[list[int]] = [[] for _ in range(SELECTORS)]
        self.copies: list[tuple[Cell, Cell]] = []

    def _next_row(self, *, selector: int | None = None, copy_of: Cell | None = None) -> Cell:
        cell = Cell(WORK, self.rows)
        self.rows += 1
        if selector is not None:
            self.selectors[selector].append(cell.row)
        if copy_of is not None:
            self.copies.append((cell, copy_of))
        return cell

    def _shift(self, bits: int) -> None:
        for selector in [DIGIT] * (bits // 2) + [TOP_BIT] * (bits % 2) + [IN_RANGE]:
            self._next_row(selector=selector)

    def range(self, value: Cell) -> None:
        self.copies.append((Cell(WORK, self.rows), value))
        self._shift(ATTRIBUTE_BITS)

    def constant(self, number: int) -> Cell:
        cell = self._next_row()
        self.copies.append((Cell(NUMBERS, len(self.numbers)), cell))
        self.numbers.append(number)
        return cell

    def at_most(self, low: Cell, high: Cell, bits: int) -> None:
        self._next_row(selector=AT_MOST, copy_of=low)
        self._next_row(copy_of=high)
        self._shift(bits)

    def one_of(self, value: Cell, constants: Sequence[Cell]) -> None:
        product = None
        for constant in constants:
            self._next_row(selector=DIFFERENCE, copy_of=value)
            self._next_row(copy_of=constant)
            if product is not None:
                self._next_row(selector=PRODUCT)
                self._next_row(copy_of=product)
            product = self._next_row()
        self.selectors[IN_SET].append(self.rows - 1)


def conditions_circuit(curve: Curve, attributes: int, conditions: Sequence[Condition]) -> Circuit:
    layout = _Layout()
    in_range = set()
    for condition in conditions:
        value = Cell(LOADED, condition.attribute)
        if value not in in_range:
            in_range.add(value)
            layout.range(value)
        constants = [layout.constant(number) for number in condition.numbers]
        match condition.relation:
            case Relation.AT_LEAST:
                layout.at_most(constants[0], value, ATTRIBUTE_BITS)
            case Relation.AT_MOST:
                layout.at_most(value, constants[0], condition.numbers[0].bit_length())
            case Relation.ONE_OF:
                layout.one_of(value, constants)
    return Circuit(
        curve=curve,
        used_rows=max(layout.rows, attributes),
        instance_columns=1,
        advice_is_ordinary=[True, False],
        fixed=[dict(enumerate(layout.numbers))],
        selectors=layout.selectors,
        gates=_gates(),
        vectors=[Vector(LOADED, 0, attributes, ATTRIBUTES)],
        copies=layout.copies,
        columns_with_equality=[WORK, INSTANCE, NUMBERS, LOADED],
    )
