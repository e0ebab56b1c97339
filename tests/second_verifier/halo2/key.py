"""The Halo2 key of a level's circuit. See docs/formats/zkfft-halves.md#the-key."""

from dataclasses import dataclass

from ..circuits.circuit import Cells, Circuit
from ..circuits.expression import Column, Constant, Expression, Kind, Query
from ..curves import Point
from ..generators import NODE, generators
from . import pinned
from .link import Link
from .parameters import Parameters, commit_fixed, parameters

BLINDING_ROWS = 6


@dataclass(frozen=True)
class Key:
    circuit: Circuit
    params: Parameters
    gates: list[Expression]
    """With fixed columns in place of the selectors."""
    fixed_commitments: list[Point]
    link: Link
    plain_digest: int
    full_digest: int


def _pack_selectors(circuit: Circuit) -> tuple[list[Cells], list[Expression]]:
    """Gives the fixed columns and the gates. See docs/formats/zkfft-halves.md#the-fixed-columns."""
    share_a_row = set(circuit.selectors[2]) & set(circuit.selectors[4])
    groups = [[0, 2], [1], [3, 4]] if share_a_row else [[0, 2, 4], [1], [3]]

    fixed = list(circuit.fixed)
    replacements = {}
    for selectors in groups:
        q = Column(Kind.FIXED, len(fixed)).at()
        numbered = dict(enumerate(selectors, 1))
        fixed.append({row: j for j, index in numbered.items() for row in circuit.selectors[index]})
        for j, index in numbered.items():
            replacement: Expression = q
            for other in numbered:
                if other != j:
                    replacement *= Constant(other) - q
            replacements[Column(Kind.SELECTOR, index).at()] = replacement

    def replace(query: Query) -> Expression:
        return replacements.get(query, query)

    return fixed, [gate.substitute(replace) for gate in circuit.gates]


def derive_key(circuit: Circuit) -> Key:
    """The circuit must be a level's, without weights."""
    curve = circuit.curve
    arity = circuit.vectors[0].length
    params = parameters(curve, k=(circuit.used_rows + BLINDING_ROWS - 1).bit_length())
    fixed, gates = _pack_selectors(circuit)
    fixed_commitments = [commit_fixed(params, cells) for cells in fixed]
    link = Link(params, generators(curve, NODE, arity))
    plain = pinned.plain_text(params, gates, fixed_commitments)
    return Key(
        circuit=circuit,
        params=params,
        gates=gates,
        fixed_commitments=fixed_commitments,
        link=link,
        plain_digest=pinned.text_digest(curve, plain),
        full_digest=pinned.text_digest(curve, pinned.full_text(plain, arity, link.digest)),
    )
