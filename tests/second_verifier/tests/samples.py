"""Reads the statements of saved proofs. See docs/formats/samples.md."""

from typing import Any

from ..terms import Condition, Relation, Terms


def _condition(fields: Any) -> Condition:
    (relation,) = (relation for relation in Relation if relation.name.lower() in fields)
    value = fields[relation.name.lower()]
    numbers = sorted(set(value)) if relation is Relation.ONE_OF else [value]
    return Condition(fields["attribute"], relation, tuple(numbers))


def terms_of(sample: Any) -> Terms:
    at_least = sample.get("at_least")
    return Terms(
        least_sum=None if at_least is None else int(at_least),
        quota=sample.get("quota"),
        conditions=tuple(map(_condition, sample.get("conditions", []))),
    )
