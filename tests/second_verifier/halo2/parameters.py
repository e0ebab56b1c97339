"""Halo2's table of 2^k rows, and commitments to its public columns.

See docs/formats/zkfft-halves.md#rows-and-commitments.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ..circuits.circuit import Cells
from ..curves import Curve, Point
from ..encoding import u32
from ..field import powers
from ..generators import HALO2_DOMAIN, blinding_base
from ..group import msm
from ..hash_to_curve import hash_to_curve


def _fft(coefficients: Sequence[int], omega: int, p: int) -> list[int]:
    """The polynomial's values at the powers of omega, whose order is the length."""
    if len(coefficients) == 1:
        return list(coefficients)
    even = _fft(coefficients[0::2], omega * omega % p, p)
    odd = _fft(coefficients[1::2], omega * omega % p, p)
    half = len(even)
    points = powers(omega, 2 * half, p)
    return [(even[i % half] + x * odd[i % half]) % p for i, x in enumerate(points)]


@dataclass(frozen=True, eq=False)
class Parameters:
    curve: Curve
    k: int
    n: int
    omega: int
    g: list[Point]
    w: Point
    u: Point

    def values(self, coefficients: Sequence[int]) -> list[int]:
        """The column that a polynomial stands for."""
        return _fft(coefficients, self.omega, self.curve.order)

    def unblinded(self, cells: Cells) -> Point:
        """`Σ coefficient_i·g[i]`, for the column's polynomial."""
        p = self.curve.order
        column = [cells.get(row, 0) * pow(self.n, -1, p) for row in range(self.n)]
        coefficients = _fft(column, pow(self.omega, -1, p), p)
        return msm(self.curve, zip(coefficients, self.g, strict=True))


@cache
def parameters(curve: Curve, k: int) -> Parameters:
    n = 2**k
    return Parameters(
        curve=curve,
        k=k,
        n=n,
        omega=pow(5, (curve.order - 1) // n, curve.order),
        g=[hash_to_curve(curve, HALO2_DOMAIN, b"\0" + u32(i)) for i in range(n)],
        w=blinding_base(curve),
        u=hash_to_curve(curve, HALO2_DOMAIN, b"\2"),
    )


def commit_fixed(params: Parameters, cells: Cells) -> Point:
    return msm(params.curve, [(1, params.unblinded(cells)), (1, params.w)])


@cache
def _row_base(params: Parameters, row: int) -> Point:
    return params.unblinded({row: 1})


def commit_instance(params: Parameters, column: Sequence[int]) -> Point:
    """As `commit_fixed`, but quicker for a column that always has the same few cells."""
    terms = [(value, _row_base(params, row)) for row, value in enumerate(column) if value]
    return msm(params.curve, [*terms, (1, params.w)])
