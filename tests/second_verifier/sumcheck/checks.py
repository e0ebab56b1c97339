"""Merges the circuits, and adds the linear checks up to one claim.

See steps 3 and 4 of docs/formats/sumcheck-proofs.md#verifying.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, TypeAlias

from ..circuits.circuit import Cell, Inputs
from ..circuits.expression import Kind, Query
from ..field import horner, inner_product, lagrange_weights, powers, product, tensor
from ..group import Term
from .key import Key
from .proof import Proof, Sizes


class Entry(NamedTuple):
    """The entry of `w_term` at a position of the list."""

    term: int
    position: int


Form: TypeAlias = list[tuple[int, Entry | None]]
"""A sum of multiples of entries. None stands for the constant 1."""


def _scaled(factor: int, form: Form) -> Form:
    return [(factor * coefficient, entry) for coefficient, entry in form]


def _on(term: int, coefficients: Iterable[int], start: int = 0) -> Form:
    return [(value, Entry(term, position)) for position, value in enumerate(coefficients, start)]


@dataclass(frozen=True)
class Claim:
    """`Σ ⟨w_t, b_t⟩ = y`, where `B_t` commits to `w_t`."""

    commitments: list[list[Term]]
    """Each `B_t`, as a sum that is not computed yet."""
    forms: list[list[int]]
    y: int


class _Checks:
    """Each check is a form that must be 0: its left side less its right."""

    def __init__(self, key: Key, sizes: Sizes, inputs: Sequence[Inputs], proof: Proof) -> None:
        self.key = key
        self.sizes = sizes
        self.inputs = inputs
        self.proof = proof
        self.p = p = key.circuit.curve.order
        self.first_round = sizes.terms - len(sizes.digits)

        weights = [
            lagrange_weights(range(width), r, p)
            for width, r in zip(sizes.digits, proof.r, strict=True)
        ]
        self.row_weights = tensor(weights[: len(key.row_digits)], p)
        # The last circuit is repeated to pad the circuits, so it takes the padding's shares.
        padded = tensor(weights[len(key.row_digits) :], p)
        last = sizes.circuits - 1
        self.shares = [*padded[:last], sum(padded[last:]) % p]

    def commitments(self) -> list[list[Term]]:
        by_circuit = [
            [*copy.commitments, *advice]
            for copy, advice in zip(self.inputs, self.proof.advice, strict=True)
        ]
        merged = [
            list(zip(self.shares, points, strict=True)) for points in zip(*by_circuit, strict=True)
        ]
        return merged + [[(1, point)] for point in self.proof.rounds]

    def cell(self, cell: Cell) -> Form:
        """A cell's value, with the circuits merged."""
        key = self.key
        column, row = cell
        if not 0 <= row < len(self.row_weights):
            return []
        if column.kind is Kind.FIXED:
            return [(key.fixed[column.index].get(row, 0), None)]
        if column.kind is Kind.INSTANCE:
            columns = (copy.instance[column.index] for copy in self.inputs)
            values = (cells[row] if row < len(cells) else 0 for cells in columns)
            return [(inner_product(self.shares, values, self.p), None)]
        for term, vector in enumerate(key.circuit.vectors):
            if vector.column == column and 0 <= row - vector.first_row < vector.length:
                return [(1, Entry(term, key.positions[term][row - vector.first_row]))]
        if column in key.ordinary_columns:
            return [(1, Entry(len(key.positions) + key.ordinary_columns.index(column), row))]
        return []

    def query(self, query: Query) -> Form:
        """`Σ_row Λ(row)·column[row + rotation]`."""
        return [
            summand
            for row, weight in enumerate(self.row_weights)
            for summand in _scaled(weight, self.cell(Cell(query.column, row + query.rotation)))
        ]

    def value_count(self, digit: int) -> int:
        """How many values of its polynomial a round commits to. Masks raise the last degree."""
        width = self.sizes.digits[digit]
        is_last = digit == len(self.sizes.digits) - 1
        return self.key.degree * (width if is_last else width - 1) + 1

    def round_at_r(self, digit: int) -> Form:
        """`p_j(r_j)`."""
        nodes = range(self.value_count(digit))
        return _on(self.first_round + digit, lagrange_weights(nodes, self.proof.r[digit], self.p))

    def gates_at_r(self) -> Form:
        """G. It has degree 1 in the unsent queries together, so a few values give its form."""
        key = self.key
        known = dict(zip(key.sent, self.proof.e, strict=True)) | dict.fromkeys(key.unsent, 0)
        for query in key.queries:
            if query not in known:
                known[query] = sum(value for value, _ in self.query(query)) % self.p

        def evaluate(values: dict[Query, int]) -> int:
            terms = (constraint.evaluate(values, self.p) for constraint in key.constraints)
            return horner(terms, self.proof.alpha, self.p)

        constant = evaluate(known)
        form: Form = [(constant, None)]
        for query in key.unsent:
            form += _scaled(evaluate(known | {query: 1}) - constant, self.query(query))
        return form

    def __iter__(self) -> Iterator[Form]:
        key, proof, p = self.key, self.proof, self.p
        last = len(self.sizes.digits) - 1

        # 1. Σ τ^t·p_j(t) = p_(j−1)(r_(j−1)), or 0 in the first round.
        for digit, width in enumerate(self.sizes.digits):
            total = _on(self.first_round + digit, powers(proof.taus[digit], width, p))
            yield total + (_scaled(-1, self.round_at_r(digit - 1)) if digit else [])

        # 2. G = p(r).
        yield self.gates_at_r() + _scaled(-1, self.round_at_r(last))

        # 3. Σ Λ·column + s·Π (r − t) = e. Each s follows the last round's values.
        vanishing = product((proof.r[last] - t for t in range(self.sizes.digits[last])), p)
        for index, (query, e) in enumerate(zip(key.sent, proof.e, strict=True)):
            s = Entry(self.first_round + last, self.value_count(last) + index)
            yield [*self.query(query), (vanishing, s), (-e, None)]

        # 4. is for vectors that overlap, and these circuits have one vector in a column.
        assert all(a.column != b.column for a, b in combinations(key.circuit.vectors, 2))

        # 5. The two cells of a copy constraint are equal.
        for first, second in key.pairs:
            yield self.cell(first) + _scaled(-1, self.cell(second))

        # 6. is for lookups.
        # 7. A vector is 0 at every position that it does not own.
        positions = range(len(key.the_list))
        foreign = [[i for i in positions if i not in owned] for owned in key.positions]
        first_foreign = min(i for others in foreign for i in others)
        lambdas = powers(proof.lambda_, len(positions), p)
        for term, others in enumerate(foreign):
            yield [(lambdas[i - first_foreign], Entry(term, i)) for i in others]


def merge_checks(key: Key, sizes: Sizes, inputs: Sequence[Inputs], proof: Proof) -> Claim:
    """Check i, from 1, has the weight η^i."""
    p = key.circuit.curve.order
    checks = _Checks(key, sizes, inputs, proof)
    forms = [[0] * len(key.the_list) for _ in range(sizes.terms)]
    y = 0
    weight = 1
    for check in checks:
        weight = weight * proof.eta % p
        for coefficient, entry in check:
            if entry is None:
                y -= weight * coefficient
            else:
                forms[entry.term][entry.position] += weight * coefficient % p
    return Claim(checks.commitments(), forms, y % p)
