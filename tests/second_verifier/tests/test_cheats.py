"""Both verifiers give the same verdicts on the Rust tests' cheating provers and honest controls.

See docs/formats/samples.md#invalid-proofs.
"""

import json
import os
import re
from pathlib import Path
from typing import Any

import pytest

from ..errors import Refusal
from ..membership import verify
from ..root import parse_root
from ..statement import Statement, Verified
from .harness import REPOSITORY
from .samples import terms_of

FOLDER = Path(os.environ.get("CTREE_VERDICTS", REPOSITORY / "target/verdicts"))
FILES = sorted(FOLDER.glob("*.json"))

# Words from a cause that Rust gives, and the check that must then refuse the proof here. A cheat
# that fell at an earlier step would show nothing about that check.
CHECKS = {
    "does not lead from its key to the root": "the (odd|even) half|a blinded leaf is −Δ",
    "reach the sum": "the sum's proof",
    "within the quota": "the quota's proof",
    "meet the conditions": "the conditions' proof",
    "one member twice": "two members have one nullifier",
    "or it was altered": "the Σ-protocol's challenge|version 2 is for a message of over",
    "a point is not on its curve, or is outside the subgroup": "^a point ",
}


def rust_test_of(path: Path) -> str:
    return path.stem.rpartition("-")[0]


def outcome(saved: Any) -> Verified | Refusal:
    scope = None if saved["scope"] is None else bytes.fromhex(saved["scope"])
    message = bytes.fromhex(saved["message"])
    statement = Statement(parse_root(saved["root"]), message, scope, terms_of(saved))
    try:
        return verify(statement, bytes.fromhex(saved["proof"]))
    except Refusal as refusal:
        return refusal


@pytest.mark.parametrize("rust_test", sorted(set(map(rust_test_of, FILES))))
def test_the_verdicts_agree(rust_test: str) -> None:
    for path in (path for path in FILES if rust_test_of(path) == rust_test):
        saved = json.loads(path.read_text())
        ours = outcome(saved)
        assert isinstance(ours, Verified) == saved["valid"], (path.name, ours)
        if isinstance(ours, Verified):
            assert [nullifier.hex() for nullifier in ours.nullifiers] == saved["nullifiers"]
            continue
        for words, check in CHECKS.items():
            if words in saved["cause"]:
                assert re.search(check, str(ours)), (path.name, saved["cause"], ours)


def test_the_folder_has_honest_controls_and_cheats_of_each_kind() -> None:
    saved = [json.loads(path.read_text()) for path in FILES]
    assert saved, f"{FOLDER} has no verdicts: see docs/formats/samples.md#invalid-proofs"
    assert {bytes.fromhex(one["proof"])[6] for one in saved if one["valid"]} == {1, 2, 3, 4}
    for words in CHECKS:
        assert any(words in (one["cause"] or "") for one in saved), f"no cause has {words!r}"


@pytest.mark.parametrize(
    ("version", "words", "part"),
    [
        (1, "does not lead", "the odd half"),
        (1, "does not lead", "the even half"),
        (3, "does not lead", "the odd half"),
        (3, "does not lead", "the even half"),
        (4, "does not lead", "the odd half"),
        (4, "reach the sum", "the sum's proof"),
        (4, "within the quota", "the quota's proof"),
        (4, "meet the conditions", "the conditions' proof"),
    ],
)
def test_some_cheat_gets_as_far_as_each_equation(version: int, words: str, part: str) -> None:
    saved = (json.loads(path.read_text()) for path in FILES)
    cheats = (
        one
        for one in saved
        if words in (one["cause"] or "") and bytes.fromhex(one["proof"])[6] == version
    )
    assert any(str(outcome(cheat)) == f"the equation of {part} fails" for cheat in cheats)
