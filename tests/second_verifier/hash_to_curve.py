"""RFC 9380's `hash_to_curve`, in each curve's suite. See docs/curves.md#hashing-to-a-curve."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from . import group
from .curves import (
    ED25519,
    HELIOS,
    MONTGOMERY_A,
    PALLAS,
    SECP256K1,
    SECQ256K1,
    SELENE,
    VESTA,
    Curve,
    Point,
)
from .field import divide, is_square, square_root


def _expand_message_xmd(hash_name: str, message: bytes, tag: bytes, length: int) -> bytes:
    """Section 5.3.1. Every tag of a membership proof is shorter than 256 bytes."""
    suffix = tag + bytes([len(tag)])
    padding = bytes(hashlib.new(hash_name).block_size)
    seed = hashlib.new(hash_name, padding + message + length.to_bytes(2, "big") + b"\0" + suffix)
    blocks = [bytes(seed.digest_size)]
    while (len(blocks) - 1) * seed.digest_size < length:
        mixed = bytes(a ^ b for a, b in zip(seed.digest(), blocks[-1], strict=True))
        blocks.append(hashlib.new(hash_name, mixed + bytes([len(blocks)]) + suffix).digest())
    return b"".join(blocks[1:])[:length]


def _inv0(value: int, p: int) -> int:
    return pow(value, -1, p) if value % p else 0


def _shallue_van_de_woestijne(curve: Curve, u: int, *, z: int) -> Point:
    """Section 6.6.1."""
    p = curve.p
    g_z = curve.y_squared(z)
    h = 3 * z * z + 4 * curve.a
    plus, minus = 1 + u * u * g_z, 1 - u * u * g_z
    inverse = _inv0(plus * minus, p)
    root = square_root(-g_z * h, p, odd=False)
    assert root is not None
    middle = divide(-z, 2, p)
    spread = u * minus * inverse * root
    x3 = z + divide(-4 * g_z, h, p) * (plus * plus * inverse) ** 2
    odd = u % 2 == 1
    return (
        curve.lift((middle - spread) % p, odd=odd)
        or curve.lift((middle + spread) % p, odd=odd)
        or curve.lift(x3 % p, odd=odd)
    )


def _simplified_swu(curve: Curve, u: int, *, z: int) -> Point:
    """Section 6.6.2."""
    p = curve.p
    zuu = z * u * u % p
    denominator = (zuu * zuu + zuu) % p
    if denominator == 0:
        x1 = divide(curve.b, z * curve.a, p)
    else:
        x1 = divide(-curve.b * (denominator + 1), curve.a * denominator, p)
    odd = u % 2 == 1
    return curve.lift(x1, odd=odd) or curve.lift(zuu * x1 % p, odd=odd)


def _swu_and_isogeny(curve: Curve, u: int, *, z: int, a: int, b: int, kernel_x: int) -> Point:
    """Section 6.6.3. The isogeny from y² = x³ + a·x + b is Vélu's, followed by (x/9, y/27)."""
    p = curve.p
    isogenous = replace(curve, a=a, b=b)
    point = _simplified_swu(isogenous, u, z=z)
    if point is None or point[0] == kernel_x:
        return None
    x, y = point
    v = 6 * kernel_x**2 + 2 * a
    w = 4 * isogenous.y_squared(kernel_x)
    t = pow(x - kernel_x, -1, p)
    return divide(x + v * t + w * t**2, 9, p), divide(y * (1 - v * t**2 - 2 * w * t**3), 27, p)


def _elligator2(curve: Curve, u: int) -> Point:
    """Section 6.7.1 with Z = 2, and then the Weierstrass form of the RFC's Edwards point."""
    p = curve.p
    shift = divide(MONTGOMERY_A, 3, p)
    x1 = divide(-MONTGOMERY_A, 1 + 2 * u * u, p)
    # The RFC goes to Edwards form with the even root of −486664, and our conversion comes back
    # with the odd one. So y has the other sign than in section 6.7.1.
    if is_square(curve.y_squared(x1 + shift), p):
        return curve.lift((x1 + shift) % p, odd=False)
    return curve.lift((-x1 - MONTGOMERY_A + shift) % p, odd=True)


@dataclass(frozen=True)
class Suite:
    id: str
    hash_name: str
    element_length: int
    """The RFC's L."""
    map_to_curve: Callable[[Curve, int], Point]


SUITES = {
    PALLAS: Suite(
        "pallas_XMD:BLAKE2b_SSWU_RO_",
        "blake2b",
        64,
        partial(
            _swu_and_isogeny,
            z=-13,
            a=0x18354A2EB0EA8C9C49BE2D7258370742B74134581A27A59F92BB4B0B657A014B,
            b=1265,
            kernel_x=0x115468C111FB318052CFC0198FDB5AC34301A71D1FF0C7CD6A57031B4BA19471,
        ),
    ),
    VESTA: Suite(
        "vesta_XMD:BLAKE2b_SSWU_RO_",
        "blake2b",
        64,
        partial(
            _swu_and_isogeny,
            z=-13,
            a=0x267F9B2EE592271A81639C4D96F787739673928C7D01B212C515AD7242EAA6B1,
            b=1265,
            kernel_x=0x1AE90DBD54BF6D1575D5C33AD251D4A6BF4C98BD6FEF5204EA8F4DD1286F2E8C,
        ),
    ),
    SECP256K1: Suite(
        "secp256k1_XMD:SHA-256_SSWU_RO_",
        "sha256",
        48,
        partial(
            _swu_and_isogeny,
            z=-11,
            a=0x3F8731ABDD661ADCA08A5558F0F5D272E953D363CB6F0E5D405447C01A444533,
            b=1771,
            kernel_x=0x89291C84DE3E11F1041DA6957255EED5FC964A4DF050DF221D6AD4CE6AB9C5A5,
        ),
    ),
    SECQ256K1: Suite(
        "secq256k1_XMD:SHA-256_SVDW_RO_", "sha256", 48, partial(_shallue_van_de_woestijne, z=1)
    ),
    HELIOS: Suite("helios_XMD:SHA-256_SSWU_RO_", "sha256", 48, partial(_simplified_swu, z=8)),
    SELENE: Suite("selene_XMD:SHA-256_SSWU_RO_", "sha256", 48, partial(_simplified_swu, z=6)),
    ED25519: Suite("edwards25519_XMD:SHA-512_ELL2_RO_", "sha512", 48, _elligator2),
}


def hash_with_tag(curve: Curve, tag: bytes, message: bytes) -> Point:
    """Section 3."""
    suite = SUITES[curve]
    length = suite.element_length
    uniform = _expand_message_xmd(suite.hash_name, message, tag, 2 * length)
    first, second = (
        suite.map_to_curve(curve, int.from_bytes(half, "big") % curve.p)
        for half in (uniform[:length], uniform[length:])
    )
    return group.multiply(curve, curve.cofactor, group.add(curve, first, second))


def hash_to_curve(curve: Curve, domain: str, message: bytes) -> Point:
    """The tag is the domain, a hyphen and the suite's ID."""
    return hash_with_tag(curve, f"{domain}-{SUITES[curve].id}".encode(), message)
