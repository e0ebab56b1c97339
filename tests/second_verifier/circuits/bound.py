"""A committed number is from 0 to a bound. See docs/formats/circuits.md#a-bounded-number."""

from ..curves import Curve, Point
from .circuit import Circuit, Vector, marker
from .expression import Column, Kind

R = Column(Kind.ADVICE, 0)
PIECE = Column(Kind.INSTANCE, 0)
STEP, DONE = (Column(Kind.SELECTOR, index).at() for index in range(2))


def bound_circuit(curve: Curve, base: Point, steps: int) -> Circuit:
    """The number is committed under `base`. On each row it loses that row's piece or nothing."""
    lost = R.at() - R.at(1)
    return Circuit(
        curve=curve,
        used_rows=steps + 1,
        instance_columns=1,
        advice_is_ordinary=[True],
        fixed=[],
        selectors=[range(steps), [steps]],
        gates=[marker(R), STEP * lost * (lost - PIECE.at()), DONE * R.at()],
        vectors=[Vector(R, 0, 1, (base,))],
    )


def pieces(bound: int, steps: int) -> list[int]:
    """Each is the larger half of what the earlier ones leave of the bound."""
    result = []
    for _ in range(steps):
        result.append((bound + 1) // 2)
        bound //= 2
    return result
