"""The command line gives verdicts, and clear errors."""

import subprocess
import sys
from pathlib import Path

import pytest

from ..__main__ import BAD_INPUT, INVALID, VALID, main
from .harness import REPOSITORY, Claim, Group, Recipe, root_text

FROZEN = REPOSITORY / "curve_trees/tests/frozen/ed25519"
ROOT = (FROZEN / "root.txt").read_text().strip()
PROOF = str(FROZEN / "proof.txt")


def test_the_module_runs_and_prints_the_nullifier() -> None:
    flags = ["--root", str(FROZEN / "root.txt"), "--message", "frozen", "--scope", "poll"]
    command = [sys.executable, "-m", "second_verifier", *flags, PROOF]
    done = subprocess.run(command, cwd=REPOSITORY / "tests", capture_output=True, check=True)
    nullifier = (FROZEN / "nullifier.txt").read_text()
    assert done.stdout.decode() == f"{PROOF}: valid, nullifier {nullifier}"


def test_each_file_gets_a_line(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    claim = Claim(scope="api", at_least=9, uses=3, where=("a1>17",))
    made = Recipe(4, Group(depth=1, has_weights=True, attributes=1), claim, 2, use=1).make()
    proof, message, missing = (tmp_path / name for name in ("proof", "message", "missing"))
    proof.write_bytes(made.file)
    message.write_bytes(claim.message)
    flags = ["--root", made.claim.root, "--message-file", str(message), "--scope", "api"]
    flags += ["--at-least", "9", "--uses", "3", "--where", "a1>=18"]

    assert main([*flags, str(proof)]) == VALID
    assert main([*flags, PROOF, str(message)]) == INVALID
    assert main([*flags, str(missing), PROOF]) == BAD_INPUT
    first, second = (nullifier.hex() for nullifier in made.shown.nullifiers)
    assert capsys.readouterr().out.splitlines() == [
        f"{proof}: valid, 2 members, nullifier {first}, nullifier {second}",
        f"{PROOF}: invalid: the proof is for another kind of key",
        f"{message}: invalid: the file is no proof, and no text with an intact proof in it",
        f"{missing}: unreadable: No such file or directory",
        f"{PROOF}: invalid: the proof is for another kind of key",
    ]


def root_of(body: str) -> str:
    return root_text(bytes.fromhex(body))


@pytest.mark.parametrize(
    ("flags", "error"),
    [
        (["--root", "no such file"], "No such file"),
        (["--root", PROOF], "lower-case hex"),
        (["--root", ROOT[:-8] + "00000000"], "checksum"),
        (["--root", root_of("03 56 03000000 03 0100" + "00" * 32)], "no version 3"),
        (["--root", root_of("01 58 03000000 03 0100" + "00" * 32)], "no kind of key"),
        (["--root", root_of("01 56 01000000 03 0100" + "00" * 32)], "outside the limits"),
        (["--root", root_of("01 56 03000000 40 0100" + "00" * 32)], "outside the limits"),
        (["--root", root_of("01 56 03000000 03 0000" + "00" * 32)], "0 entries"),
        (["--root", root_of("01 56 03000000 03 0100" + "00" * 31)], "cut short"),
        (["--root", root_of("01 56 03000000 03 0100" + "00" * 33)], "trailing bytes"),
        (["--root", ROOT, "--uses", "0"], "a quota is from 1"),
        (["--root", ROOT, "--at-least", str(2**128)], "a sum is from 0"),
        (["--root", ROOT, "--where", "a0=1"], "is no condition"),
        (["--root", ROOT, "--where", "age>17"], "is no condition"),
        (["--root", ROOT, "--where", "a1<0"], "numbers are from 0"),
        (["--root", ROOT, *["--where", "a1=1"] * 65], "at most 64"),
    ],
)
def test_a_bad_statement(flags: list[str], error: str, capsys: pytest.CaptureFixture[str]) -> None:
    assert main([*flags, PROOF]) == BAD_INPUT
    output = capsys.readouterr()
    assert error in output.err
    assert not output.out
