"""Joint proofs, of version 4. See docs/formats/joint-proofs.md."""

from dataclasses import dataclass
from enum import IntFlag
from functools import cache

from . import generators, group, sigma
from .circuits.bound import bound_circuit, pieces
from .circuits.circuit import Inputs
from .circuits.conditions import conditions_circuit
from .curves import Curve, Point
from .encoding import Reader, reduced, u64
from .errors import Invalid, Malformed, Mismatch
from .hashes import tree_hash
from .kinds import KeyKind
from .parts import BlindedPath, Part, half
from .statement import Statement, Verified
from .sumcheck.key import derive_key

VERSION = 4
LONGEST_PROOF = 2**19
SUM_STEPS = 72
QUOTA_STEPS = 32


class Flags(IntFlag):
    SCOPE = 1
    WEIGHTS = 2
    QUOTA = 4


@dataclass(frozen=True)
class Member:
    path: BlindedPath
    nullifier: Point
    """N. A field that the proof lacks holds the identity."""
    attributes: Point
    """A."""
    responses: sigma.Responses


@cache
def _weight_base(curve: Curve, arity: int) -> Point:
    """The base of the sum: D holds a weight on every row of its column."""
    return group.add(curve, *generators.generators(curve, generators.NODE, arity + 1))


@dataclass(frozen=True)
class JointProof:
    kind: KeyKind
    flags: Flags
    members: list[Member]
    use: Point
    """I."""
    public_bytes: bytes
    part_bytes: list[bytes]
    challenge: int

    @staticmethod
    def read(reader: Reader, kind: KeyKind, depth: int) -> "JointProof":
        """Reads what follows the root's hint."""
        count = reader.number(2)
        attributes = reader.number(1)
        flag_bits = reader.number(1)
        if not 1 <= count <= 256 or count * (depth + attributes) > 4096:
            raise Malformed(f"a joint proof of this shape cannot have {count} members")
        if flag_bits > 7:
            raise Malformed("a joint proof has an unknown flag")
        flags = Flags(flag_bits)

        def point_if(present: bool, curve: Curve) -> Point:
            return reader.point(curve) if present else None

        nodes: list[dict[int, Point]] = []
        nullifiers, committed_attributes, w_and_d = [], [], []
        for _ in range(count):
            nodes.append({0: reader.point(kind.leaves)})
            nullifiers.append(point_if(Flags.SCOPE in flags or count > 1, kind.leaves))
            committed_attributes.append(point_if(attributes > 0, kind.leaves))
        use = point_if(Flags.QUOTA in flags, kind.leaves)
        for by_height in nodes:
            by_height |= {height: reader.point(kind.odd) for height in range(1, depth, 2)}
            w_and_d.append([point_if(Flags.WEIGHTS in flags, kind.odd) for _ in range(2)])
        for by_height in nodes:
            by_height |= {height: reader.point(kind.even) for height in range(2, depth, 2)}

        public_bytes = reader.so_far()
        part_bytes = [reader.take(reader.number(4)) for _ in range(5)]
        challenge = reader.scalar(kind.leaves)
        members = [
            Member(
                BlindedPath([nodes[i][height] for height in range(depth)], *w_and_d[i]),
                nullifiers[i],
                committed_attributes[i],
                sigma.Responses.read(reader, kind.leaves, attributes, has_rho=attributes > 0),
            )
            for i in range(count)
        ]
        return JointProof(kind, flags, members, use, public_bytes, part_bytes, challenge)

    def check_fit(self, statement: Statement) -> None:
        root, terms = statement.root, statement.terms
        if terms.least_sum is not None and not root.has_weights:
            raise Mismatch("a sum needs a root with weights")
        if terms.quota is not None and statement.scope is None:
            raise Mismatch("a quota needs a scope")
        if any(condition.attribute >= root.attributes for condition in terms.conditions):
            raise Mismatch("a condition is about an attribute that the root lacks")
        if len(self.members[0].responses.attributes) != root.attributes:
            raise Mismatch("the proof and the root have different numbers of attributes")
        for flag, is_wanted in (
            (Flags.SCOPE, statement.scope is not None),
            (Flags.WEIGHTS, root.has_weights),
            (Flags.QUOTA, terms.quota is not None),
        ):
            if (flag in self.flags) != is_wanted:
                raise Mismatch(f"the proof's flag {flag.name} does not fit the statement")
        distinct = {self.kind.nullifier_bytes(member.nullifier) for member in self.members}
        if len(distinct) != len(self.members):
            raise Invalid("two members have one nullifier")
        for member in self.members:
            member.path.check_leaf(self.kind)

    def digest(self, statement: Statement) -> bytes:
        scoped = [] if statement.scope is None else [statement.scope]
        rest = statement.terms.encode() + scoped
        return statement.hash("sum-check joint statement", self.public_bytes, rest)

    def _nullifier_base(self, statement: Statement) -> tuple[sigma.NullifierBase, int]:
        """J and s, and then the stride t, which is 0 without a quota."""
        curve = self.kind.leaves
        if statement.scope is None:
            paths = b"".join(member.path.encode_nodes(self.kind) for member in self.members)
            name = statement.hash("sum-check joint scope", paths)
            return sigma.NullifierBase.of(curve, "proof", name), 0
        if statement.terms.quota is None:
            return sigma.NullifierBase.of(curve, "scope", statement.scope), 0
        name = u64(statement.terms.quota) + statement.scope
        stride = reduced(curve, tree_hash("quota stride", name))
        return sigma.NullifierBase.of(curve, "quota", name), stride

    def check_sigma(self, statement: Statement, digest: bytes) -> None:
        curve, e = self.kind.leaves, self.challenge
        base, stride = self._nullifier_base(statement)
        shift = group.multiply(curve, stride, self.use)
        masks = []
        for member in self.members:
            z = member.responses
            leaf = group.add(curve, member.path.nodes[0], shift)
            masks.append(sigma.leaf_mask(curve, e, z, leaf))
            if Flags.SCOPE in self.flags or len(self.members) > 1:
                masks.append(sigma.nullifier_mask(curve, e, z, base, member.nullifier))
            if z.attributes:
                masks.append(sigma.attributes_mask(curve, e, z, member.attributes))
        seal = tree_hash("joint seal", digest, *self.part_bytes)
        sigma.check_challenge(curve, e, seal, masks)

    def _sum(self, statement: Statement, data: bytes) -> Part:
        """Σ D, less the least sum times the base, holds a number below 2^72."""
        least_sum = statement.terms.least_sum
        if least_sum is None:
            return Part("the sum's proof", data)
        curve = self.kind.odd
        base = _weight_base(curve, statement.root.arity)
        own_weights = [(1, member.path.own_weight) for member in self.members]
        surplus = group.msm(curve, [*own_weights, (-least_sum, base)])
        key = derive_key(bound_circuit(curve, base, SUM_STEPS))
        inputs = Inputs([pieces(2**SUM_STEPS - 1, SUM_STEPS)], [surplus])
        return Part("the sum's proof", data, key, [inputs])

    def _quota(self, statement: Statement, data: bytes) -> Part:
        """I holds a number below the quota."""
        quota = statement.terms.quota
        if quota is None:
            return Part("the quota's proof", data)
        curve = self.kind.leaves
        key = derive_key(bound_circuit(curve, generators.key_base(curve), QUOTA_STEPS))
        inputs = Inputs([pieces(quota - 1, QUOTA_STEPS)], [self.use])
        return Part("the quota's proof", data, key, [inputs])

    def _conditions(self, statement: Statement, data: bytes) -> Part:
        """Each A holds attributes that meet the conditions."""
        conditions = statement.terms.conditions
        if not conditions:
            return Part("the conditions' proof", data)
        circuit = conditions_circuit(self.kind.leaves, statement.root.attributes, conditions)
        inputs = [Inputs([[]], [member.attributes]) for member in self.members]
        return Part("the conditions' proof", data, derive_key(circuit), inputs)

    def parts(self, statement: Statement) -> list[Part]:
        odd_half, even_half, total, quota, conditions = self.part_bytes
        paths = [member.path for member in self.members]
        return [
            half(statement.root, paths, odd_half, odd=True),
            half(statement.root, paths, even_half, odd=False),
            self._sum(statement, total),
            self._quota(statement, quota),
            self._conditions(statement, conditions),
        ]

    def shown(self) -> Verified:
        nullifiers = [self.kind.nullifier_bytes(member.nullifier) for member in self.members]
        return Verified(len(self.members), nullifiers if Flags.SCOPE in self.flags else [])
