"""Computes the toy example of docs/tour.md, and finds each result on the page."""

from dataclasses import dataclass
from functools import reduce
from itertools import product

from .pages import REPOSITORY

TOUR = (REPOSITORY / "docs/tour.md").read_text(encoding="utf-8")

Point = tuple[int, int]


@dataclass(frozen=True)
class Curve:
    """y² = x³ + 7. The example never reaches the point at infinity."""

    modulus: int
    blinding: Point
    offset: Point
    node_generators: tuple[Point, Point]

    def points(self) -> list[Point]:
        pairs = product(range(self.modulus), repeat=2)
        return [(x, y) for x, y in pairs if (y * y - x**3 - 7) % self.modulus == 0]

    def add(self, p: Point, q: Point) -> Point:
        rise, run = (3 * p[0] ** 2, 2 * p[1]) if p == q else (q[1] - p[1], q[0] - p[0])
        slope = rise * pow(run, -1, self.modulus)
        x = (slope * slope - p[0] - q[0]) % self.modulus
        return x, (slope * (p[0] - x) - p[1]) % self.modulus

    def times(self, k: int, p: Point) -> Point:
        signed = p if k > 0 else (p[0], self.modulus - p[1])
        return reduce(self.add, [signed] * abs(k))

    def slot(self, child: Point) -> int:
        return self.add(child, self.offset)[0]

    def node(self, slots: list[int]) -> Point:
        return self.add(*map(self.times, slots, self.node_generators))

    def blinded(self, p: Point, blind: int) -> Point:
        return self.add(p, self.times(blind, self.blinding))


G = (25, 17)
A = Curve(67, (34, 7), (12, 44), ((48, 7), (54, 50)))
B = Curve(79, (19, 54), (35, 71), ((12, 32), (6, 12)))
SECRETS = {"Alice": 5, "Bob": 12, "Carol": 20, "Dave": 33}
LEAVES = {name: A.times(k, G) for name, k in SECRETS.items()}


def test_the_curves_form_a_cycle_and_have_the_fixed_points() -> None:
    assert (len(A.points()) + 1, len(B.points()) + 1) == (B.modulus, A.modulus)
    assert G in A.points()
    assert f"| {G} | |" in TOUR
    on_a, on_b = ([c.blinding, c.offset, *c.node_generators] for c in (A, B))
    for a, b in zip(on_a, on_b, strict=True):
        assert a in A.points()
        assert b in B.points()
        assert f"| {a} | {b} |" in TOUR


def test_the_tree_and_the_blinded_path() -> None:
    for name, leaf in LEAVES.items():
        assert f"| {name} | {SECRETS[name]} | {leaf} | {A.slot(leaf)} |" in TOUR
    slots = [A.slot(leaf) for leaf in LEAVES.values()]
    nodes = [B.node(slots[:2]), B.node(slots[2:])]
    for node, first, second in zip(nodes, slots[::2], slots[1::2], strict=True):
        assert f"{first}·u₀′ + {second}·u₁′ = {node}" in TOUR
    top = [B.slot(node) for node in nodes]
    assert f"{top[0]}·u₀ + {top[1]}·u₁ = {A.node(top)}" in TOUR

    assert f"{LEAVES['Carol']} + 3·H = {A.blinded(LEAVES['Carol'], 3)}" in TOUR
    assert f"{nodes[1]} + 5·H′ = {B.blinded(nodes[1], 5)}" in TOUR


def test_the_chain() -> None:
    point = A.add(LEAVES["Carol"], A.offset)
    for step in (1, -2, 4):
        assert f"| {point[0]} | {A.times(step, A.blinding)[0]} |" in TOUR
        point = A.blinded(point, step)
    published = A.blinded(LEAVES["Carol"], 3)
    assert point[0] == A.slot(published)
    assert f"x({published} + Δ) = {point[0]}" in TOUR
