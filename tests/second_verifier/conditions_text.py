"""Reads a condition as the `ctree` command spells it. See docs/attributes.md#conditions."""

import re

from .errors import Malformed
from .terms import Condition, Relation

_COMPARISON = re.compile(r"a([0-9]{1,3}) *(<=|>=|<|>|=) *([0-9]{1,20})")
_SET = re.compile(r"a([0-9]{1,3}) +(in) +([0-9]{1,20}(?:, +[0-9]{1,20})*)")

# Each sign's relation, and what it adds to the number.
_SIGNS = {
    ">=": (Relation.AT_LEAST, 0),
    ">": (Relation.AT_LEAST, 1),
    "<=": (Relation.AT_MOST, 0),
    "<": (Relation.AT_MOST, -1),
    "=": (Relation.ONE_OF, 0),
    "in": (Relation.ONE_OF, 0),
}


def parse_condition(text: str) -> Condition:
    match = _COMPARISON.fullmatch(text) or _SET.fullmatch(text)
    if match is None or int(match[1]) == 0:
        raise Malformed(f"{text!r} is no condition like a1<2008, a1>=18, a2=44 or 'a2 in 31, 44'")
    relation, shift = _SIGNS[match[2]]
    numbers = {int(number) + shift for number in match[3].split(",")}
    return Condition(int(match[1]) - 1, relation, tuple(sorted(numbers)))
