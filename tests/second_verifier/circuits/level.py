"""One level of a tree: a parent holds a child. See docs/formats/circuits.md#a-level."""

from collections.abc import Sequence
from functools import cache

from .. import generators, group
from ..curves import ED25519, HELIOS, SELENE, Curve, Point
from ..kinds import KeyKind
from .circuit import Circuit, Vector, marker
from .expression import Column, Constant, Expression, Kind

SLOTS, CARRY, X, WEIGHTS, OWN_WEIGHT = (Column(Kind.ADVICE, index) for index in range(5))
T = Column(Kind.FIXED, 0)
INSTANCE, IS_ED25519, T_DIFFERENCE = (Column(Kind.INSTANCE, index) for index in range(3))
START, CHAIN, END, SELECT, DONE = (Column(Kind.SELECTOR, index).at() for index in range(5))


@cache
def _chain_xs(curve: Curve, steps: int) -> list[int]:
    """x(2^j·H) for each step j."""
    xs = []
    point = generators.blinding_base(curve)
    for _ in range(steps):
        assert point is not None
        xs.append(point[0])
        point = group.add(curve, point, point)
    return xs


def _chain_gate(curve: Curve, other: Curve) -> Expression:
    """The summation polynomial S₃(x, t, x') of the other curve in the cycle."""
    x, x_next = X.at(), X.at(1)
    t: Expression = T.at()
    if curve == SELENE:
        # Where the verifier fills in f and d, they turn Helios's chain into Ed25519's.
        f = IS_ED25519.at()
        t += T_DIFFERENCE.at()
        a = Constant(other.a) + f * (ED25519.a - other.a)
        b = Constant(other.b) + f * (ED25519.b - other.b)
        plus, minus = x * t + a, x * t - a
        twice_b = b * 2
        last = (x + t) * b * 4
    else:
        plus = x * t + Constant(other.a) if other.a else x * t
        minus = x * t - Constant(other.a) if other.a else x * t
        twice_b = Constant(2 * other.b)
        last = (x + t) * (4 * other.b)
    linear = ((x + t) * plus + twice_b) * 2
    return ((x - t) * (x - t) * x_next - linear) * x_next + minus * minus - last


def level_circuit(kind: KeyKind, curve: Curve, arity: int, *, has_weights: bool) -> Circuit:
    """The circuit for parents on `curve`."""
    other = kind.even if curve == kind.odd else kind.odd
    n = kind.steps
    carry_moves = SELECT * (CARRY.at(1) - CARRY.at())
    gates = [
        marker(SLOTS),
        CHAIN * _chain_gate(curve, other),
        END * (X.at() - INSTANCE.at()),
        START * (CARRY.at() - X.at()),
        carry_moves * (CARRY.at() - SLOTS.at()),
        DONE * CARRY.at(),
    ]
    vectors = [Vector(SLOTS, 0, arity, generators.NODE)]
    advice_is_ordinary = [False, True, True]
    if has_weights:
        gates += [
            marker(WEIGHTS),
            marker(OWN_WEIGHT),
            carry_moves * (OWN_WEIGHT.at() - WEIGHTS.at()),
            SELECT * (OWN_WEIGHT.at(1) - OWN_WEIGHT.at()),
        ]
        vectors += [
            Vector(WEIGHTS, 0, arity, generators.WEIGHT),
            Vector(OWN_WEIGHT, 0, arity + 1, generators.NODE),
        ]
        advice_is_ordinary += [False, False]
    return Circuit(
        curve=curve,
        used_rows=max(n, arity) + 1,
        instance_columns=3 if curve == SELENE else 1,
        advice_is_ordinary=advice_is_ordinary,
        fixed=[dict(enumerate(_chain_xs(other, n)))],
        selectors=[[0], range(n), [n], range(arity), [arity]],
        gates=gates,
        vectors=vectors,
    )


def level_instance(kind: KeyKind, height: int, child: Point) -> Sequence[Sequence[int]]:
    """The instance columns for a parent at `height`, whose blinded child is `child`."""
    n = kind.steps
    child_curve = kind.curve_at(height - 1)
    shifted = group.add(child_curve, child, generators.offset(child_curve))
    slot = [0] * n + [0 if shifted is None else shifted[0]]
    if kind.curve_at(height) != SELENE:
        return [slot]
    if height > 1:
        return [slot, [], []]
    pairs = zip(_chain_xs(ED25519, n), _chain_xs(HELIOS, n), strict=True)
    return [slot, [1] * n, [(ours - helios) % SELENE.order for ours, helios in pairs]]
