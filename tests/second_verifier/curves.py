"""The seven curves, each y² = x³ + a·x + b. See docs/curves.md#curves."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from .field import divide, square_root

Point: TypeAlias = tuple[int, int] | None
"""Affine coordinates, or None for the identity."""


@dataclass(frozen=True)
class Curve:
    name: str
    p: int
    """The modulus of the coordinates."""
    order: int
    """The modulus of the scalars."""
    a: int
    b: int
    cofactor: int = 1
    byte_order: Literal["little", "big"] = "little"

    def y_squared(self, x: int) -> int:
        return (x * x * x + self.a * x + self.b) % self.p

    def lift(self, x: int, *, odd: bool) -> Point:
        """The point with this x and this low bit of y, or None if there is none."""
        y = square_root(self.y_squared(x), self.p, odd=odd)
        return None if y is None or y % 2 != odd else (x, y)


_PALLAS_BASE = 0x40000000000000000000000000000000224698FC094CF91B992D30ED00000001
_VESTA_BASE = 0x40000000000000000000000000000000224698FC0994A8DD8C46EB2100000001
_SECP256K1_BASE = 2**256 - 2**32 - 977
_SECP256K1_ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
_FIELD_25519 = 2**255 - 19
_SELENE_BASE = 2**255 - 0x8CAB7E2E6960CE8067AF49720EE20AD

MONTGOMERY_A = 486662
"""Ed25519 is also v² = u³ + 486662·u² + u."""

PALLAS = Curve("pallas", _PALLAS_BASE, _VESTA_BASE, a=0, b=5)
VESTA = Curve("vesta", _VESTA_BASE, _PALLAS_BASE, a=0, b=5)
SECP256K1 = Curve("secp256k1", _SECP256K1_BASE, _SECP256K1_ORDER, a=0, b=7, byte_order="big")
SECQ256K1 = Curve("secq256k1", _SECP256K1_ORDER, _SECP256K1_BASE, a=0, b=7, byte_order="big")
HELIOS = Curve(
    "helios",
    _FIELD_25519,
    _SELENE_BASE,
    a=-3,
    b=0x26BDEC0884FE05F20CB42071569FAB6432BE360D07DA8C5B460B82B980FD8C60,
)
SELENE = Curve(
    "selene",
    _SELENE_BASE,
    _FIELD_25519,
    a=-3,
    b=0x38C40D10C226EF3BC597C2E1E25BC748E3401C3D031D14CA2265F309BA81EFE4,
)
ED25519 = Curve(
    "edwards25519",
    _FIELD_25519,
    2**252 + 0x14DEF9DEA2F79CD65812631A5CF5D3ED,
    a=divide(3 - MONTGOMERY_A**2, 3, _FIELD_25519),
    b=divide(2 * MONTGOMERY_A**3 - 9 * MONTGOMERY_A, 27, _FIELD_25519),
    cofactor=8,
)

CURVES = {
    curve.name: curve for curve in (PALLAS, VESTA, SECP256K1, SECQ256K1, HELIOS, SELENE, ED25519)
}


STANDARD_BASE_POINTS: dict[Curve, Point] = {
    SECP256K1: (
        0x79BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798,
        0x483ADA7726A3C4655DA4FBFC0E1108A8FD17B448A68554199C47D08FFB10D4B8,
    ),
    ED25519: (
        divide(3 * 9 + MONTGOMERY_A, 3, _FIELD_25519),
        0x20AE19A1B8A086B4E01EDD2C7748D14C923D4D7E6D7C61B229E9C5A27ECED3D9,
    ),
}
