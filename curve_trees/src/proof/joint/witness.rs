//! The points that a joint proof publishes, and what each of its parts is proved from. Nothing here
//! checks that the statement is true.

use ff::{Field, PrimeField};
use halo2_arith::{msm_vartime, parallel, to_affine_vartime};
use halo2_proofs::committed::Opening;
use rand_core::CryptoRng;

use super::format::{Member, Public, WeightPoints};
use super::keys::{Keys, SUM_BOUND};
use super::statement::scope;
use super::{Signer, Terms};
use crate::circuit::{Bounded, Conditions, Level, WeightedLevel, known};
use crate::curve::{Bases, Even, NodeCurve, Odd, TreeCurve};
use crate::hash::{Digest, stream};
use crate::node::plus_weights;
use crate::nullifier::Scope;
use crate::proof::copies::Copies;
use crate::proof::half::Step;
use crate::proof::{attributes, prover};
use crate::{Context, Error, KeyCurve, PublicKey};

pub(super) struct Witness<C: KeyCurve> {
    pub(super) public: Public<C>,
    pub(super) scope: Option<Scope<C>>,
    /// One of these two is empty.
    pub(super) odd: Copies<Odd<C>, Level<Odd<C>>>,
    pub(super) weighted_odd: Copies<Odd<C>, WeightedLevel<Odd<C>>>,
    pub(super) even: Copies<Even<C>, Level<Even<C>>>,
    pub(super) sum: Copies<Odd<C>, Bounded<Odd<C>>>,
    pub(super) quota: Copies<C, Bounded<C>>,
    pub(super) conditions: Copies<C, Conditions<C::Scalar>>,
    /// For each member, the opening of `Ĉ + t·I`.
    pub(super) leaves: Vec<Opening<C::Scalar>>,
    /// For each member, that of any A.
    pub(super) attributes: Vec<Opening<C::Scalar>>,
}

/// A signer, and what its path says of it.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a, C: KeyCurve> {
    pub(super) signer: Signer<'a, C>,
    pub(super) leaf: PublicKey<C>,
    pub(super) weight: Option<u64>,
}

/// One member's share of the witness.
struct Blinded<C: KeyCurve> {
    path: prover::Witness<C>,
    leaf: Opening<C::Scalar>,
    weight: Option<Weighing<Odd<C>>>,
    attributes: Option<(C, Opening<C::Scalar>)>,
}

/// The openings of W and of D.
struct Weighing<C: TreeCurve> {
    points: WeightPoints<C>,
    of_parent: Opening<C::Scalar>,
    own: Opening<C::Scalar>,
}

impl<C: KeyCurve> Witness<C> {
    /// `use_index` is i, under a quota.
    pub(super) fn new(
        keys: &Keys<C>,
        members: &[Placed<'_, C>],
        context: Context<'_>,
        terms: &Terms,
        use_index: Option<u64>,
        seed: &Digest,
    ) -> Result<Self, Error> {
        let root = members[0].signer.path.root();
        // Members under one node get fresh blinds for it, or the proof would show that they are neighbours.
        let blinded = parallel::tabulate(members.len(), |i| {
            let mut rng = stream("joint blinds", [&seed[..], &(i as u64).to_le_bytes()]);
            Blinded::new(keys, members[i], &mut rng)
        });
        let mut witness = Self {
            public: Public {
                root_hint: root.hint(),
                has_scope: context.scope.is_some(),
                attributes: keys.shape.attributes(),
                members: Vec::new(),
                use_index: None,
            },
            scope: None,
            odd: Copies::default(),
            weighted_odd: Copies::default(),
            even: Copies::default(),
            sum: Copies::default(),
            quota: Copies::default(),
            conditions: Copies::default(),
            leaves: Vec::new(),
            attributes: Vec::new(),
        };
        if let Some(least) = terms.least {
            witness.add_sum(keys, members, &blinded, least);
        }
        for member in blinded {
            witness.add_member(member);
        }
        witness.conditions = attributes::copies(&terms.conditions, &witness.attributes);

        witness.scope = scope(&root, context, terms, &witness.public.members);
        if let Some(scope) = witness.scope {
            let of_use = scope.on_use(use_index.unwrap_or(0).into());
            let nullifiers = parallel::map(members, |member| of_use.nullifier(member.signer.key));
            for (member, nullifier) in witness.public.members.iter_mut().zip(nullifiers) {
                member.points.nullifier = Some(nullifier?);
            }
            if let Some((index, quota)) = use_index.zip(terms.quota) {
                let opening = Opening::new(&[index.into()], stream("use blind", [&seed[..]]));
                let circuit = keys.quota.blank.filled(index.into(), (quota - 1).into());
                witness.add_use(circuit, opening, scope.stride);
            }
        }
        Ok(witness)
    }

    fn add_member(&mut self, member: Blinded<C>) {
        let (commitment, opening) = member.attributes.unzip();
        self.public.members.push(Member {
            points: member.path.points,
            weight: member.weight.as_ref().map(|weight| weight.points),
            attributes: commitment,
        });
        self.leaves.push(member.leaf);
        self.attributes.extend(opening);
        for Step { level, opening } in member.path.even {
            self.even.push(level, [opening]);
        }
        let Some(weight) = member.weight else {
            for Step { level, opening } in member.path.odd {
                self.odd.push(level, [opening]);
            }
            return;
        };
        let (mut weights, mut selected) = (weight.of_parent, weight.own);
        for Step { level, opening } in member.path.odd {
            let slots = Opening::with_blind(opening.values(), opening.blind() - weights.blind());
            let circuit = WeightedLevel {
                level,
                weights: known(weights.values()),
                selected: known(selected.values()),
            };
            (self.weighted_odd).push(circuit, [slots, weights.clone(), selected.clone()]);
            // The levels above have none.
            weights = weights * Field::ZERO;
            selected = selected * Field::ZERO;
        }
    }

    fn add_sum(
        &mut self,
        keys: &Keys<C>,
        members: &[Placed<'_, C>],
        blinded: &[Blinded<C>],
        least: u128,
    ) {
        let weights = members.iter().filter_map(|member| member.weight);
        let surplus = weights.map(u128::from).sum::<u128>().saturating_sub(least);
        let weighings = blinded.iter().filter_map(|member| member.weight.as_ref());
        let blind = weighings.map(|weight| weight.own.blind()).sum();
        let opening = Opening::with_blind(&[PrimeField::from_u128(surplus)], blind);
        (self.sum).push(keys.sum.blank.filled(surplus, SUM_BOUND), [opening]);
    }

    /// Publishes I, and moves each leaf's opening by `t·I`.
    fn add_use(&mut self, circuit: Bounded<C>, index: Opening<C::Scalar>, stride: C::Scalar) {
        let bases = Bases::<C>::get();
        self.public.use_index = Some(attributes::commit(&[bases.key, bases.blinding], &index));
        for leaf in &mut self.leaves {
            let mut values = vec![C::Scalar::ZERO; leaf.values().len()];
            values[0] = index.values()[0];
            *leaf = &*leaf + &(Opening::with_blind(&values, index.blind()) * stride);
        }
        self.quota.push(circuit, [index]);
    }
}

impl<C: KeyCurve> Blinded<C> {
    fn new(keys: &Keys<C>, member: Placed<'_, C>, rng: &mut impl CryptoRng) -> Self {
        let Signer {
            path,
            key,
            attributes,
        } = member.signer;
        let blinded = prover::Witness::new(path, member.leaf.0, rng);
        let arity = keys.shape.arity();
        let weigh = |own| Weighing::new(arity, keys.weight_unit, &path.weights, own, rng);
        let weight = member.weight.map(weigh);
        let apart = attributes
            .filter(|_| keys.shape.attributes() > 0)
            .map(|attributes| {
                let opening = Opening::new(attributes.values(), rng);
                (attributes::commit(&keys.attribute_bases, &opening), opening)
            });
        Self {
            leaf: prover::leaf_opening(key, attributes, blinded.leaf_blind),
            path: blinded,
            weight,
            attributes: apart,
        }
    }
}

impl<C: NodeCurve> Weighing<C> {
    fn new(arity: usize, unit: C, weights: &[u64], own: u64, rng: &mut impl CryptoRng) -> Self {
        let mut weights: Vec<C::Scalar> = weights.iter().map(|&weight| weight.into()).collect();
        let terms = Vec::from_iter(weights.iter().copied().enumerate());
        weights.resize(arity, Field::ZERO);
        let of_parent = Opening::new(&weights, &mut *rng);
        let own = Opening::new(&vec![own.into(); arity + 1], rng);

        let blinding = Bases::<C>::get().blinding;
        let points = to_affine_vartime(&[
            msm_vartime([(of_parent.blind(), blinding)]),
            msm_vartime([(own.values()[0], unit), (own.blind(), blinding)]),
        ]);
        Self {
            points: WeightPoints {
                of_parent: plus_weights(points[0], &terms),
                own: points[1],
            },
            of_parent,
            own,
        }
    }
}
