"""Arithmetic modulo a prime, on plain integers."""

from collections.abc import Iterable, Sequence
from functools import cache


def is_square(value: int, p: int) -> bool:
    """Euler's criterion. Zero is a square."""
    return pow(value, (p - 1) // 2, p) != p - 1


@cache
def _two_adic_form(p: int) -> tuple[int, int, int]:
    """Gives s, the odd t with p − 1 = 2^s·t, and an element of order 2^s."""
    s = ((p - 1) & (1 - p)).bit_length() - 1
    t = (p - 1) >> s
    non_square = next(z for z in range(2, p) if not is_square(z, p))
    return s, t, pow(non_square, t, p)


def square_root(value: int, p: int, *, odd: bool) -> int | None:
    """The root with the given low bit, by Tonelli and Shanks. The root of 0 is 0 either way."""
    value %= p
    if value == 0:
        return 0
    log_order, t, unit = _two_adic_form(p)
    power = pow(value, (t - 1) // 2, p)
    root = value * power % p
    # root² = value·error throughout, and each step lowers the error's order.
    error = root * power % p
    while error != 1:
        log_error_order, square = 0, error
        while square != 1:
            log_error_order, square = log_error_order + 1, square * square % p
        if log_error_order == log_order:
            return None
        step = pow(unit, 1 << (log_order - log_error_order - 1), p)
        log_order, unit = log_error_order, step * step % p
        root, error = root * step % p, error * unit % p
    return root if root % 2 == odd else p - root


def divide(numerator: int, denominator: int, p: int) -> int:
    return numerator * pow(denominator, -1, p) % p


def product(factors: Iterable[int], p: int) -> int:
    result = 1
    for factor in factors:
        result = result * factor % p
    return result


def powers(base: int, count: int, p: int) -> list[int]:
    """1, base, base², and so on."""
    result = [1] * count
    for i in range(1, count):
        result[i] = result[i - 1] * base % p
    return result


def horner(terms: Iterable[int], x: int, p: int) -> int:
    """Horner's rule from the first term, which so gets the highest power of x."""
    result = 0
    for term in terms:
        result = (result * x + term) % p
    return result


def inner_product(left: Iterable[int], right: Iterable[int], p: int) -> int:
    return sum(a * b for a, b in zip(left, right, strict=True)) % p


def lagrange_weights(nodes: Sequence[int], x: int, p: int) -> list[int]:
    """The weights that take a polynomial's values at the nodes to its value at x."""
    return [
        divide(
            product((x - other for other in nodes if other != node), p),
            product((node - other for other in nodes if other != node), p),
            p,
        )
        for node in nodes
    ]


def tensor(factors: Iterable[Sequence[int]], p: int) -> list[int]:
    """Every product of one entry from each factor. The first factor's index is the lowest digit."""
    result = [1]
    for factor in factors:
        result = [high * low % p for high in factor for low in result]
    return result
