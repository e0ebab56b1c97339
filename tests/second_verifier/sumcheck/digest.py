"""The digests of a sum-check key and of a statement.

See docs/formats/sumcheck-proofs.md#the-key.
"""

from collections.abc import Iterable, Sequence

from ..circuits.circuit import Cell, Cells, Inputs, Vector
from ..circuits.expression import Column, Constant, Expression, Negated, Product, Query, Scaled, Sum
from ..curves import Curve, Point
from ..encoding import encode_point, encode_scalar, sized, u32
from ..generators import blinding_base
from ..hashes import key_hash
from .key import Key


def _list(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return u32(len(listed)) + b"".join(listed)


def _points(curve: Curve, points: Iterable[Point]) -> bytes:
    return b"".join(encode_point(curve, point) for point in points)


def _column(column: Column) -> bytes:
    return column.kind.name[0].encode() + u32(column.index)


def _cell(cell: Cell) -> bytes:
    return _column(cell.column) + u32(cell.row)


def _runs(curve: Curve, cells: Cells) -> bytes:
    runs = []
    for first, value in sorted(cells.items()):
        if value != 0 and cells.get(first - 1) != value:
            length = 1
            while cells.get(first + length) == value:
                length += 1
            runs.append(u32(first) + u32(length) + encode_scalar(curve, value))
    return _list(runs)


def _node(curve: Curve, node: Expression) -> bytes:
    match node:
        case Constant(value):
            return b"C" + encode_scalar(curve, value)
        case Query(column, rotation):
            return b"Q" + _column(column) + rotation.to_bytes(4, "little", signed=True)
        case Negated():
            return b"-"
        case Scaled(_, factor):
            return b"K" + encode_scalar(curve, factor)
        case Sum():
            return b"+"
        case Product():
            return b"*"
    raise TypeError(node)


def _vector(curve: Curve, vector: Vector) -> bytes:
    place = u32(vector.column.index) + u32(vector.first_row) + u32(vector.length)
    if isinstance(vector.generators, str):
        return place + b"L" + sized(vector.generators.encode())
    return place + b"G" + sized(_points(curve, (blinding_base(curve), *vector.generators)))


def key_digest(key: Key) -> bytes:
    circuit = key.circuit
    curve = circuit.curve
    body = (
        u32(key.rows),
        u32(circuit.instance_columns),
        sized(bytes(circuit.advice_is_ordinary)),
        _list(_runs(curve, cells) for cells in key.fixed),
        _list(b"".join(_node(curve, node) for node in gate.nodes()) for gate in key.constraints),
        _list([]),  # No circuit of a membership proof has a lookup.
        _list(_cell(first) + _cell(second) for first, second in key.pairs),
        _list(_vector(curve, vector) for vector in circuit.vectors),
        _points(curve, key.labelled),
    )
    return key_hash("sum-check key, version 1", curve.name.encode() + b"\0" + b"".join(body))


def statement_digest(key: Key, inputs: Sequence[Inputs]) -> bytes:
    curve = key.circuit.curve
    instances = b"".join(
        u32(len(column))
        + _list(u32(row) + encode_scalar(curve, value) for row, value in enumerate(column) if value)
        for copy in inputs
        for column in copy.instance
    )
    commitments = b"".join(_points(curve, copy.commitments) for copy in inputs)
    statement = key_digest(key) + u32(len(inputs)) + instances + commitments
    return key_hash("sum-check statement", statement)
