"""The command line. Its flags and exit statuses are those of `ctree verify`, in docs/cli.md."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .armour import LONGEST_TEXT
from .conditions_text import parse_condition
from .errors import Refusal
from .membership import verify
from .root import PREFIX, parse_root
from .statement import Statement
from .terms import Terms

VALID, INVALID, BAD_INPUT = range(3)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="second_verifier", description="Verifies membership proofs."
    )
    add = parser.add_argument
    add("--root", required=True, help="the word that `ctree tree root` prints, or a file with it")
    message = parser.add_mutually_exclusive_group().add_argument
    message("--message", default="", help="the text that the proofs are for")
    message("--message-file", type=Path, metavar="FILE", help="a file whose bytes are the message")
    add("--scope", help="the scope, in which each member has one nullifier")
    add("--at-least", type=int, metavar="N", help="the least sum of the members' weights")
    add("--uses", type=int, metavar="QUOTA", help="how many nullifiers each member has")
    add("--where", action="append", default=[], metavar="CONDITION", help="such as 'a1>=18'")
    add("proofs", nargs="+", type=Path, metavar="PROOF", help="a proof's file, as bytes or text")
    return parser


def _read(path: Path) -> bytes:
    """Stops one byte past the longest file that can be valid."""
    with path.open("rb") as file:
        return file.read(LONGEST_TEXT + 1)


def _statement(arguments: argparse.Namespace) -> Statement:
    root = arguments.root
    if not root.startswith(PREFIX):
        root = _read(Path(root)).decode(errors="replace")
    message_file = arguments.message_file
    return Statement(
        root=parse_root(root),
        message=message_file.read_bytes() if message_file else os.fsencode(arguments.message),
        scope=None if arguments.scope is None else os.fsencode(arguments.scope),
        terms=Terms(
            arguments.at_least, arguments.uses, tuple(map(parse_condition, arguments.where))
        ),
    )


def _report(statement: Statement, path: Path) -> int:
    try:
        verified = verify(statement, _read(path))
    except OSError as error:
        print(f"{path}: unreadable: {error.strerror}")
        return BAD_INPUT
    except Refusal as refusal:
        print(f"{path}: invalid: {refusal}")
        return INVALID
    facts = [f"{verified.members} members"] if verified.members > 1 else []
    facts += [f"nullifier {nullifier.hex()}" for nullifier in verified.nullifiers]
    print(", ".join([f"{path}: valid", *facts]))
    return VALID


def main(argv: Sequence[str]) -> int:
    arguments = _parser().parse_args(argv)
    try:
        statement = _statement(arguments)
    except (OSError, Refusal) as error:
        print(f"second_verifier: {error}", file=sys.stderr)
        return BAD_INPUT
    return max(_report(statement, path) for path in arguments.proofs)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
