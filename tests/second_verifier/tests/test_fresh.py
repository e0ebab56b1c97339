"""Proofs that `ctree` makes now are valid for their own statement, and for no other."""

from collections.abc import Iterator
from dataclasses import replace

import pytest

from .. import armour
from ..encoding import encode_point
from ..generators import blinding_base
from ..group import add
from ..root import PREFIX, parse_root
from .harness import WEIGHTS, Claim, Group, Recipe, ctree_verdicts, our_verdict, root_text

LONGEST_SHORT = b"m" * 2**17
LONG = LONGEST_SHORT + b"m"
HINT = slice(9, 17)

BY_ZKFFT = [
    Recipe(1, Group(depth=1), Claim(message=b"")),
    Recipe(1, Group(depth=2), Claim(scope="poll", message=LONGEST_SHORT), armour=True),
    Recipe(1, Group(depth=3), Claim(scope="")),
    Recipe(2, Group(depth=2), Claim(message=LONG)),
    Recipe(2, Group(depth=3), Claim(scope="poll", message=LONG), armour=True),
    # The selectors are packed in another way at arity 254, and k is 10 from arity 506.
    Recipe(1, Group(arity=254, depth=1), Claim()),
    Recipe(1, Group(arity=505, depth=1), Claim()),
    Recipe(1, Group(arity=506, depth=1), Claim()),
]

BY_SUM_CHECK = [
    *(
        recipe
        for keys in ("ctree", "secp256k1", "ed25519")
        for recipe in (
            Recipe(3, Group(keys, depth=1), Claim(scope="", message=LONGEST_SHORT)),
            Recipe(3, Group(keys, depth=2), Claim(message=LONG), armour=True),
            Recipe(3, Group(keys, arity=2, depth=3), Claim(scope="élection")),
        )
    ),
    Recipe(3, Group(arity=256, depth=4), Claim(message=b"")),
    # The rows have three digits from arity 575.
    Recipe(3, Group(arity=574, depth=1), Claim()),
    Recipe(3, Group(arity=575, depth=1), Claim()),
    # The circuits have two digits, and padding.
    Recipe(3, Group(arity=2, depth=21), Claim()),
]

JOINT = [
    *(
        recipe
        for keys in ("ctree", "secp256k1", "ed25519")
        for recipe in (
            Recipe(4, Group(keys, depth=2), Claim(), members=2),
            Recipe(4, Group(keys, depth=1, has_weights=True), Claim(at_least=sum(WEIGHTS)), 2),
            Recipe(
                4,
                Group(keys, depth=3, has_weights=True, attributes=2),
                Claim(scope="api", at_least=1, uses=5, where=("a1>17", "a2 in 44, 31", "a1<2008")),
                members=2,
                use=5,
                armour=True,
            ),
        )
    ),
    Recipe(4, Group(depth=1), Claim(message=LONG), members=2),
    Recipe(4, Group(arity=2, depth=1), Claim(scope="", message=LONG), members=2),
    Recipe(4, Group(arity=4, depth=1), Claim(scope="api", uses=1), use=1),
    Recipe(4, Group(arity=5, depth=1), Claim(scope="api", uses=2**32), use=2**32),
    Recipe(4, Group(arity=300, depth=1, has_weights=True), Claim(at_least=0)),
    Recipe(4, Group(depth=2, has_weights=True), Claim(scope="no terms")),
    Recipe(4, Group(depth=1, attributes=3), Claim(where=("a3<=0", "a2=31", "a3 in 0, 31, 9"))),
    Recipe(4, Group(depth=1, attributes=1), Claim(where=("a1>=0", f"a1<={2**64 - 1}"))),
    # The attributes take more rows than the conditions' regions do.
    Recipe(4, Group(depth=1, attributes=255), Claim(where=("a255=0",))),
]


def other_root(text: str) -> str:
    """A root of the same shape, with another top node."""
    root = parse_root(text)
    curve = root.kind.curve_at(root.depth)
    top = encode_point(curve, add(curve, root.top, blinding_base(curve)))
    return root_text(root.encoded[len(PREFIX) : -len(top)] + top)


def other_claims(claim: Claim) -> Iterator[Claim]:
    yield replace(claim, message=claim.message + b"!")
    yield replace(claim, root=other_root(claim.root))
    yield replace(claim, scope=(claim.scope or "") + "!")
    if claim.uses is None:
        yield replace(claim, scope="" if claim.scope is None else None)
        yield replace(claim, scope=claim.scope or "", uses=1)
    else:
        yield replace(claim, uses=None)
        yield replace(claim, uses=claim.uses - 1 or 2)
    if claim.at_least is None:
        yield replace(claim, at_least=0)
    else:
        yield replace(claim, at_least=None)
        yield replace(claim, at_least=abs(claim.at_least - 1))
    yield replace(claim, where=(*claim.where, "a1>=0"))
    if claim.where:
        yield replace(claim, where=claim.where[1:])
    if len(claim.where) > 1:
        yield replace(claim, where=claim.where[::-1])


@pytest.mark.parametrize("recipe", BY_ZKFFT + BY_SUM_CHECK + JOINT, ids=str)
def test_a_fresh_proof_is_valid_for_its_own_statement_alone(recipe: Recipe) -> None:
    made = recipe.make()
    proof = armour.proof_bytes(made.file)
    assert (proof != made.file) == recipe.armour
    assert proof[6] == recipe.version
    assert made.shown.members == recipe.members
    assert len(made.shown.nullifiers) == (0 if made.claim.scope is None else recipe.members)
    assert our_verdict(made.claim, made.file) == made.shown
    assert ctree_verdicts(made.claim, [made.file]) == [made.shown]

    for claim in other_claims(made.claim):
        # With the hint mended, only the digest can tell that the root is another.
        hinted = bytearray(proof)
        hinted[HINT] = parse_root(claim.root).hint
        assert our_verdict(claim, bytes(hinted)) is None, claim
