"""The text that identifies a Halo2 key. See docs/formats/zkfft-halves.md#the-keys-digests."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from ..circuits.expression import (
    Column,
    Constant,
    Expression,
    Kind,
    Negated,
    Product,
    Query,
    Scaled,
    Sum,
)
from ..circuits.level import CARRY, INSTANCE, SLOTS, X
from ..curves import Curve, Point
from ..encoding import reduced, u64
from .parameters import Parameters

QUERIES = {
    Kind.ADVICE: [SLOTS.at(), X.at(), X.at(1), CARRY.at(), CARRY.at(1)],
    Kind.INSTANCE: [INSTANCE.at()],
    Kind.FIXED: [Column(Kind.FIXED, index).at() for index in range(4)],
}
"""The level's queries of each kind, in the order of the text and of a proof's values."""


def _number(value: int) -> str:
    return f"0x{value:064x}"


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _struct(name: str, **fields: object) -> str:
    return f"{name} {{ {', '.join(f'{field}: {value}' for field, value in fields.items())} }}"


def _point(point: Point) -> str:
    assert point is not None
    return f"({_number(point[0])}, {_number(point[1])})"


def _gate(node: Expression, p: int) -> str:
    match node:
        case Constant(value):
            return f"Constant({_number(value % p)})"
        case Query(column, rotation):
            return _struct(
                column.kind.name.title(),
                query_index=QUERIES[column.kind].index(node),
                column_index=column.index,
                rotation=f"Rotation({rotation})",
            )
        case Negated(operand):
            return f"Negated({_gate(operand, p)})"
        case Scaled(operand, factor):
            return f"Scaled({_gate(operand, p)}, {_number(factor % p)})"
        case Sum(left, right):
            return f"Sum({_gate(left, p)}, {_gate(right, p)})"
        case Product(left, right):
            return f"Product({_gate(left, p)}, {_gate(right, p)})"
    raise TypeError(node)


def _queries(kind: Kind) -> str:
    def text(query: Query) -> str:
        column = _struct("Column", index=query.column.index, column_type=kind.name.title())
        return f"({column}, Rotation({query.rotation}))"

    return _list(map(text, QUERIES[kind]))


def plain_text(params: Parameters, gates: Sequence[Expression], fixed: Sequence[Point]) -> str:
    curve = params.curve
    return _struct(
        "PinnedVerificationKey",
        base_modulus=f'"{_number(curve.p)}"',
        scalar_modulus=f'"{_number(curve.order)}"',
        domain=_struct(
            "PinnedEvaluationDomain",
            k=params.k,
            extended_k=params.k + 2,
            omega=_number(params.omega),
        ),
        cs=_struct(
            "PinnedConstraintSystem",
            num_fixed_columns=4,
            num_advice_columns=3,
            num_instance_columns=1,
            num_selectors=5,
            gates=_list(_gate(gate, curve.order) for gate in gates),
            advice_queries=_queries(Kind.ADVICE),
            instance_queries=_queries(Kind.INSTANCE),
            fixed_queries=_queries(Kind.FIXED),
            permutation=_struct("Argument", columns="[]"),
            lookups="[]",
            constants="[]",
            minimum_degree="None",
        ),
        fixed_commitments=_list(map(_point, fixed)),
        permutation=_struct("VerifyingKey", commitments="[]"),
    )


def full_text(plain: str, arity: int, link_digest: bytes) -> str:
    vector = _struct(
        "FusedVector",
        column_index=0,
        first_row=0,
        len=arity,
        link_index=0,
        link_digest=f'"{link_digest.hex()}"',
    )
    return f"{plain.removesuffix(' }')}, committed_vectors: [{vector}] }}"


def text_digest(curve: Curve, text: str) -> int:
    data = u64(len(text)) + text.encode()
    return reduced(curve, blake2b(data, person=b"Halo2-Verify-Key").digest())
