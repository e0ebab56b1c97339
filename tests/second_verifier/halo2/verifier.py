"""Verifies a half by zkFFT. See docs/formats/zkfft-halves.md#verifying."""

from collections.abc import Sequence

from ..circuits.circuit import Inputs
from ..circuits.expression import Kind, Query
from ..circuits.level import CARRY, INSTANCE, SLOTS, X
from ..errors import Invalid
from ..field import divide, horner, powers
from ..transcript import ProofStream, Transcript
from .key import Key
from .link import absorb_parent
from .multiopen import Member, PointSet, reduce_claims
from .parameters import commit_instance
from .pinned import QUERIES

QUOTIENT_PIECES = 4


def _read_values(stream: ProofStream, kind: Kind) -> dict[Query, int]:
    return {query: stream.scalar() for query in QUERIES[kind]}


def is_valid(key: Key, levels: Sequence[Inputs], transcript: Transcript, data: bytes) -> bool:
    """Bytes that are no half raise `Malformed`."""
    params = key.params
    p = params.curve.order
    stream = ProofStream(transcript, data, "a half")

    # 1. The statement and the columns.
    parents = [level.commitments[0] for level in levels]
    transcript.absorb_scalars(key.full_digest)
    for parent in parents:
        absorb_parent(transcript, parent)
    instances = [commit_instance(params, level.instance[0]) for level in levels]
    transcript.absorb_scalars(key.plain_digest)
    transcript.absorb_points(*instances)
    columns = [
        {INSTANCE: instance} | {column: stream.point() for column in (SLOTS, CARRY, X)}
        for instance in instances
    ]
    for _ in range(3):
        transcript.challenge()  # These are for lookups and copies, which a level lacks.
    mask = stream.point()
    y = transcript.challenge()
    pieces = stream.points(QUOTIENT_PIECES)
    z = transcript.challenge()
    values = [_read_values(stream, Kind.INSTANCE) for _ in levels]
    values = [of_level | _read_values(stream, Kind.ADVICE) for of_level in values]
    fixed_values = _read_values(stream, Kind.FIXED)
    mask_value = stream.scalar()

    # 2. The gates give the value that the quotient must have.
    z_n = pow(z, params.n, p)
    if z_n == 1:
        raise Invalid("the point of evaluation is a row")
    gates = (gate.evaluate(of_level | fixed_values, p) for of_level in values for gate in key.gates)
    h = divide(horner(gates, y, p), z_n - 1, p)
    quotient = list(zip(powers(z_n, QUOTIENT_PIECES, p), pieces, strict=True))

    # 3. The multi-point opening.
    at_z, at_z_and_next = [], []
    for points, of_level in zip(columns, values, strict=True):
        for column in (INSTANCE, SLOTS):
            at_z.append(Member([(1, points[column])], [of_level[column.at()]]))
        for column in (X, CARRY):
            both = [of_level[column.at()], of_level[column.at(1)]]
            at_z_and_next.append(Member([(1, points[column])], both))
    for point, value in zip(key.fixed_commitments, fixed_values.values(), strict=True):
        at_z.append(Member([(1, point)], [value]))
    at_z += [Member(quotient, [h]), Member([(1, mask)], [mask_value])]
    sets = [PointSet([z], at_z), PointSet([z, params.omega * z % p], at_z_and_next)]
    claim = reduce_claims(stream, sets)

    # 4. The fused link.
    pairs = [(points[SLOTS], parent) for points, parent in zip(columns, parents, strict=True)]
    return key.link.holds(stream, pairs, claim)
