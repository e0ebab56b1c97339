"""Runs `ctree` as a black box, and puts one question to both verifiers."""

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..conditions_text import parse_condition
from ..errors import Refusal
from ..hashes import tree_hash
from ..membership import verify
from ..root import PREFIX, parse_root
from ..statement import Statement, Verified
from ..terms import Terms

REPOSITORY = Path(__file__).resolve().parents[3]
CTREE = Path(os.environ.get("CTREE", REPOSITORY / "target/debug/ctree")).resolve()


def ctree(*arguments: object, stdin: bytes = b"", statuses: Sequence[int] = (0,)) -> Any:
    """Gives the command's JSON."""
    command = [str(CTREE), *map(str, arguments), "--json"]
    done = subprocess.run(command, input=stdin, capture_output=True, check=False)
    assert done.returncode in statuses, (command, done.stderr.decode())
    return json.loads(done.stdout)


def repeated(flag: str, values: Sequence[object]) -> list[object]:
    return [word for value in values for word in (flag, value)]


@dataclass(frozen=True)
class Claim:
    """A statement, as a user of `ctree` gives it."""

    root: str = ""
    message: bytes = b"hello"
    scope: str | None = None
    at_least: int | None = None
    uses: int | None = None
    where: tuple[str, ...] = ()

    def flags(self) -> list[object]:
        """All but the root. The message goes to standard input."""
        flags = ["--message-file", "-", *repeated("--where", self.where)]
        optional = {"--scope": self.scope, "--at-least": self.at_least, "--uses": self.uses}
        for flag, value in optional.items():
            if value is not None:
                flags += [flag, value]
        return flags

    def statement(self) -> Statement:
        return Statement(
            parse_root(self.root),
            self.message,
            None if self.scope is None else self.scope.encode(),
            Terms(self.at_least, self.uses, tuple(map(parse_condition, self.where))),
        )


def root_text(body: bytes) -> str:
    """Adds the prefix and the checksum."""
    return PREFIX + (body + tree_hash("checksum", PREFIX.encode() + body)[:4]).hex()


def our_verdict(claim: Claim, file: bytes) -> Verified | None:
    try:
        return verify(claim.statement(), file)
    except Refusal:
        return None


def shown_by(report: Any) -> Verified:
    """What `ctree prove` or `ctree verify` says that a proof shows."""
    return Verified(report["members"], [bytes.fromhex(text) for text in report["nullifiers"]])


def ctree_verdicts(claim: Claim, files: Sequence[bytes]) -> list[Verified | None]:
    with TemporaryDirectory() as folder:
        paths = [Path(folder, str(index)) for index in range(len(files))]
        for path, file in zip(paths, files, strict=True):
            path.write_bytes(file)
        arguments = ["verify", "--root", claim.root, *claim.flags(), *paths]
        reports = ctree(*arguments, stdin=claim.message, statuses=(0, 1))["proofs"]
    assert [report["file"] for report in reports] == list(map(str, paths))
    return [shown_by(report) if report["valid"] else None for report in reports]


def _wif(secret: bytes) -> str:
    """Bitcoin's Wallet Import Format."""
    alphabet = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
    payload = b"\x80" + secret + b"\1"
    number = int.from_bytes(payload + sha256(sha256(payload).digest()).digest()[:4], "big")
    text = ""
    while number:
        number, digit = divmod(number, 58)
        text = alphabet[digit] + text
    return text


def two_keys(folder: Path, kind: str) -> list[Path]:
    if kind == "ed25519":
        return [REPOSITORY / "tests/frozen/ssh" / name for name in "ab"]
    paths = [folder / f"{name}.key" for name in "ab"]
    for path in paths:
        if kind == "ctree":
            ctree("keygen", "--out", path)
        else:
            path.write_text(f"rawtr({_wif(os.urandom(32))})")
    return paths


WEIGHTS = (700, 2**64 - 1)
ATTRIBUTES = ([1990, 44] + [0] * 253, [2001, 31] + [0] * 253)


@dataclass(frozen=True)
class Group:
    """A tree of two members, who have the `WEIGHTS` and `ATTRIBUTES` if it has any."""

    keys: str = "ctree"
    arity: int = 3
    depth: int = 2
    has_weights: bool = False
    attributes: int = 0

    def create(self, folder: Path) -> list[list[object]]:
        """Writes `tree`, and gives each member's flags for `ctree prove`."""
        tree = folder / "tree"
        keys = two_keys(folder, self.keys)
        flags: list[object] = ["--keys", self.keys, "--arity", self.arity, "--depth", self.depth]
        if self.has_weights:
            flags += ["--weights", "weight"]
        if not self.attributes:
            rows = ["key,weight"] + [
                f"{ctree('key', 'public', key)['hex']},{weight}"
                for key, weight in zip(keys, WEIGHTS, strict=True)
            ]
            ctree("tree", "create", tree, "--members", "-", *flags, stdin="\n".join(rows).encode())
            return [["--key", key] for key in keys]

        ctree("tree", "create", tree, "--attributes", self.attributes, *flags)
        members: list[list[object]] = []
        for key, weight, values in zip(keys, WEIGHTS, ATTRIBUTES, strict=True):
            request, grant = folder / f"{key.name}.request", folder / f"{key.name}.grant"
            ctree("attributes", "request", "--key", key, "--challenge", "c", "--out", request)
            issued = repeated("--value", values[: self.attributes])
            if self.has_weights:
                issued += ["--weight", weight]
            ctree("attributes", "issue", tree, request, "--challenge", "c", *issued, "--out", grant)
            members.append(["--key", key, "--attributes", grant])
        return members


@dataclass(frozen=True)
class Made:
    claim: Claim
    file: bytes
    shown: Verified


@dataclass(frozen=True)
class Recipe:
    """A proof for `ctree` to make, and the version that it should get."""

    version: int
    group: Group
    claim: Claim
    members: int = 1
    use: int | None = None
    armour: bool = False

    def __str__(self) -> str:
        group = self.group
        return f"v{self.version}-{group.keys}-arity{group.arity}-depth{group.depth}"

    def make(self) -> Made:
        with TemporaryDirectory() as name:
            folder = Path(name)
            flags = [flag for own in self.group.create(folder)[-self.members :] for flag in own]
            flags += ["--system", "zkfft" if self.version <= 2 else "sumcheck"]
            if self.use is not None:
                flags += ["--use", self.use]
            if self.armour:
                flags += ["--armor"]
            flags += ["--tree", folder / "tree", "--out", folder / "proof"]
            report = ctree("prove", *flags, *self.claim.flags(), stdin=self.claim.message)
            file = (folder / "proof").read_bytes()
        return Made(replace(self.claim, root=report["root"]), file, shown_by(report))
