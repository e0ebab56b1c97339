//! Cheats with secp256k1 and Ed25519 keys.

use curve_cycles::curve25519_dalek::constants::EIGHT_TORSION;
use curve_cycles::curve25519_dalek::edwards::CompressedEdwardsY;
use curve_cycles::fields::Field25519;
use group::{CurveAffine, Group as _};
use halo2_arith::Weierstrass;

use super::*;
use crate::curve::{Even, LeafCurve, Odd, TreeCurve, element_bytes, x};
use crate::encoding::NOT_A_POINT;
use crate::{Ed25519, Secp256k1};

const SCOPE: &[u8] = b"poll";

macro_rules! on_both_kinds {
    ($test:ident) => {{
        $test(&SECP256K1);
        $test(&ED25519);
    }};
}

type Edit<'a, C> = &'a dyn Fn(&mut Proof<C>);

struct Group<C: KeyCurve> {
    path: Path<C>,
    prover: Prover<C>,
}

static SECP256K1: LazyLock<Group<Secp256k1>> = LazyLock::new(Group::new);
static ED25519: LazyLock<Group<Ed25519>> = LazyLock::new(Group::new);

fn poll() -> Context<'static> {
    Context::new(MESSAGE).in_scope(SCOPE)
}

fn leaf<C: KeyCurve>(i: usize) -> C {
    key(i).public_key().0
}

fn unchecked<C: NodeCurve>(
    half: &dyn HalfProver<C>,
    claims: &Claims<'_, C>,
    steps: Vec<Step<C>>,
) -> Vec<u8> {
    let (levels, openings) = Step::split(steps);
    unchecked_sum_check(half, claims, &levels, &singly(&openings)).expect("it is a sum-check key")
}

impl<C: KeyCurve> Group<C> {
    fn new() -> Self {
        Self::of(&tree::<C>(ARITY, 3, MEMBERS))
    }

    fn of(tree: &Tree<C>) -> Self {
        Self {
            path: tree.path(&key(MEMBER).public_key()).unwrap(),
            prover: Prover::new(tree.root().shape()).unwrap(),
        }
    }

    /// With the signer's true nullifier.
    fn witness(&self, path: &Path<C>, leaf: C, signer: &SecretKey<C>) -> Witness<C> {
        let mut witness = Witness::new(path, leaf, &mut rng(3));
        witness.points.nullifier = Scope::new(SCOPE).nullifier(signer).ok();
        witness
    }

    fn statement(&self, points: &Points<C>, context: Context<'_>) -> Statement<C> {
        Statement::new(System::SumCheck, &self.path.root(), points, context)
    }

    fn forge(&self, witness: Witness<C>, signer: &SecretKey<C>, context: Context<'_>) -> Proof<C> {
        let (statement, keys) = (self.statement(&witness.points, context), &self.prover.keys);
        let odd = unchecked(&**keys.odd, &statement.odd_claims(), witness.odd);
        let even = keys.even.as_ref().map_or_else(Vec::new, |even| {
            unchecked(&***even, &statement.even_claims(), witness.even)
        });
        let (seal, nullifier) = (statement.seal(&odd, &even), witness.points.nullifier);
        Proof {
            version: Version::SumCheck,
            root_hint: self.path.root().hint(),
            leaf: sign(&seal, signer, witness.leaf_blind, nullifier),
            points: witness.points,
            odd,
            even,
        }
    }

    fn claiming(&self, leaf: C, signer: &SecretKey<C>) -> Proof<C> {
        self.forge(self.witness(&self.path, leaf, signer), signer, poll())
    }

    fn verdict(&self, proof: &Proof<C>) -> Option<&'static str> {
        cause(
            self.prover
                .verifier()
                .verify(&self.path.root(), poll(), proof),
        )
    }

    fn passes_the_circuit(&self, proof: &Proof<C>) -> bool {
        let statement = self.statement(&proof.points, poll());
        let odd = self.prover.keys.odd.verifier();
        odd.accepts_one(statement.odd_claims(), &proof.odd)
    }
}

#[track_caller]
fn assert_unreadable<C: KeyCurve>(bytes: &[u8], cause: &str) {
    let error = Proof::<C>::from_bytes(bytes).unwrap_err();
    assert!(error.to_string().ends_with(cause), "{error}");
    let root = tree::<C>(ARITY, 3, MEMBERS).root();
    verdicts::Case::without_terms(&root, poll()).save(bytes, Err(&error));
}

#[test]
fn only_a_member_with_its_own_key_and_nullifier_passes() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let verdict = |i, signer| group.verdict(&group.claiming(leaf(i), &key(signer)));
        assert_eq!(verdict(MEMBER, MEMBER), None);
        assert_eq!(verdict(OUTSIDER, OUTSIDER), Some(NOT_IN_TREE));
        assert_eq!(verdict(MEMBER, OUTSIDER), Some(WRONG_STATEMENT));

        let of = |i| Scope::<C>::new(SCOPE).nullifier(&key(i)).unwrap();
        for false_one in [of(MEMBER - 1), -of(MEMBER), C::identity()] {
            let mut witness = group.witness(&group.path, leaf(MEMBER), &key(MEMBER));
            witness.points.nullifier = Some(false_one);
            let proof = group.forge(witness, &key(MEMBER), poll());
            assert_eq!(group.verdict(&proof), Some(WRONG_STATEMENT));
        }
    }
    on_both_kinds!(check);
}

#[test]
fn a_subtree_grafted_on_at_any_height_fails() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let outsider = key::<C>(OUTSIDER);
        let own = Tree::with_keys(group.path.root().shape(), &[outsider.public_key()]).unwrap();
        let own = own.path(&outsider.public_key()).unwrap();
        let mut path = group.path.clone();
        let assert_fails = |path: &Path<C>| {
            let witness = group.witness(path, leaf(OUTSIDER), &outsider);
            let proof = group.forge(witness, &outsider, poll());
            assert_eq!(group.verdict(&proof), Some(NOT_IN_TREE));
        };
        path.odd[0] = own.odd[0].clone();
        assert_fails(&path);
        path.even[0] = own.even[0].clone();
        assert_fails(&path);
        // Every gate holds now, and the slots are not the root's.
        path.odd[1].slots = own.odd[1].slots.clone();
        assert_fails(&path);
    }
    on_both_kinds!(check);
}

#[test]
fn an_outsider_fails_in_the_shallow_trees_of_small_sets() {
    fn check<C: KeyCurve>(_: &Group<C>) {
        for (arity, depth) in [(MEMBERS, 1), (4, 2)] {
            let group = Group::of(&tree::<C>(arity, depth, MEMBERS));
            let verdict = |i| group.verdict(&group.claiming(leaf(i), &key(i)));
            assert_eq!(verdict(MEMBER), None);
            assert_eq!(verdict(OUTSIDER), Some(NOT_IN_TREE));
        }
    }
    on_both_kinds!(check);
}

#[test]
fn a_forgery_in_a_batch_fails_alone() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let root = group.path.root();
        let [honest, forged] = [MEMBER, OUTSIDER].map(|i| group.claiming(leaf(i), &key(i)));
        let batch = [&honest, &forged, &honest].map(|proof| (&root, poll(), proof));
        let verdicts = group.prover.verifier().verify_batch(&batch);
        let causes: Vec<_> = verdicts.into_iter().map(cause).collect();
        assert_eq!(causes, [None, Some(NOT_IN_TREE), None]);
    }
    on_both_kinds!(check);
}

/// Anyone can sign with a leaf of their own, so any bytes and any inner point reach the halves.
#[test]
fn signed_rubbish_is_refused() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let honest = group.claiming(leaf(MEMBER), &key(MEMBER));
        let blind = (group.witness(&group.path, leaf(MEMBER), &key(MEMBER))).leaf_blind;
        let verdict = |edit: Edit<'_, C>| {
            let mut proof = honest.clone();
            edit(&mut proof);
            let seal = (group.statement(&proof.points, poll())).seal(&proof.odd, &proof.even);
            proof.leaf = sign(&seal, &key(MEMBER), blind, proof.points.nullifier);
            group.verdict(&proof)
        };
        assert_eq!(verdict(&|_| ()), None);
        let edits: [Edit<'_, C>; 7] = [
            &|proof| proof.odd.fill(0),
            &|proof| proof.even.fill(0xff),
            &|proof| proof.points.odd[0] = CurveAffine::identity(),
            &|proof| proof.points.odd[0] = -Bases::<Odd<C>>::get().offset,
            &|proof| proof.points.even[0] = CurveAffine::identity(),
            &|proof| proof.points.even[0] = -Bases::<Even<C>>::get().offset,
            &|proof| proof.points.leaf = -Bases::<C>::get().offset,
        ];
        for edit in edits {
            assert_eq!(verdict(edit), Some(NOT_IN_TREE));
        }
    }
    on_both_kinds!(check);
}

/// Anyone can open the identity, with k = δ = 0.
#[test]
fn the_identity_is_no_members_leaf() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let zero = SecretKey::<C>::new(Field::ZERO);
        let mut witness = group.witness(&group.path, leaf(MEMBER), &zero);
        (witness.points.leaf, witness.leaf_blind) = (C::identity(), Field::ZERO);
        let proof = group.forge(witness, &zero, poll());
        assert_eq!(group.verdict(&proof), Some(NOT_IN_TREE));
    }
    on_both_kinds!(check);
}

/// −k would have a nullifier of its own.
#[test]
fn the_other_y_gives_no_second_nullifier() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let negated = SecretKey::<C>::new(-*key::<C>(MEMBER).scalar());
        let proof = group.claiming(-leaf::<C>(MEMBER), &negated);
        assert_eq!(group.verdict(&proof), Some(NOT_IN_TREE));

        // This point has the member's slot, and nobody can open it.
        let proof = group.claiming(mirror(leaf(MEMBER)), &negated);
        assert!(group.passes_the_circuit(&proof));
        assert_eq!(group.verdict(&proof), Some(WRONG_STATEMENT));
    }
    on_both_kinds!(check);
}

#[test]
fn no_chain_leads_from_an_empty_slot_to_a_key() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        let mut witness = group.witness(&group.path, leaf(OUTSIDER), &key(OUTSIDER));
        let cells = witness.odd[0].level.cells.as_mut().unwrap();
        assert_eq!(cells.slots[ARITY - 1], C::Coordinate::ZERO);
        cells.chain[0] = C::Coordinate::ZERO;
        cells.carry.fill(C::Coordinate::ZERO);
        let proof = group.forge(witness, &key(OUTSIDER), poll());
        assert_eq!(group.verdict(&proof), Some(NOT_IN_TREE));
    }
    on_both_kinds!(check);
}

/// A point of Ed25519's Weierstrass form, outside the subgroup.
fn with_x_zero() -> Ed25519 {
    let [_, b] = Ed25519::coefficients();
    Ed25519::from_computed_xy([Field25519::ZERO, b.sqrt().unwrap()])
}

/// The points of small order, but for the identity, that are multiples of `ℓ·with_x_zero()`.
pub(in crate::proof) fn torsion() -> Vec<Ed25519> {
    let first = with_x_zero() * -<Ed25519 as CurveAffine>::Scalar::ONE + with_x_zero();
    let multiples = std::iter::successors(Some(first), |sum| Some(*sum + first));
    let multiples = multiples.take_while(|sum| !bool::from(sum.is_identity()));
    multiples.map(|sum| sum.to_affine()).collect()
}

/// There the circuit does start from an empty slot, and only the check on Ĉ stands in the way.
#[test]
fn an_empty_slot_on_ed25519_gives_a_point_that_no_proof_can_hold() {
    let group = &*ED25519;
    let in_empty_slot = with_x_zero().to_curve() - Bases::<Ed25519>::get().offset;
    let proof = group.claiming(in_empty_slot.to_affine(), &key(OUTSIDER));
    assert!(group.passes_the_circuit(&proof));
    assert_unreadable::<Ed25519>(&proof.to_bytes(), NOT_A_POINT);
}

/// ℓ is a sum of `±2^j`, so a chain can leave the point with x = 0 and come back to it.
#[test]
fn an_empty_slot_on_ed25519_is_not_that_of_minus_the_offset() {
    let (group, bases) = (&*ED25519, Bases::<Ed25519>::get());
    // Bit j of (ℓ − 1)/2 + 2^254 is set where the sign is +.
    type Scalar = <Ed25519 as CurveAffine>::Scalar;
    let mut signs = element_bytes(&-<Scalar as ff::PrimeField>::TWO_INV);
    signs[31] |= 1 << 6;
    let mut chain = vec![with_x_zero()];
    for (j, &doubling) in bases.doublings.iter().enumerate() {
        let is_plus = signs[j / 8] >> (j % 8) & 1 == 1;
        let step = if is_plus { doubling } else { -doubling };
        chain.push((chain[j].to_curve() + step).to_affine());
    }

    let mut witness = group.witness(&group.path, leaf(OUTSIDER), &key(OUTSIDER));
    let cells = witness.odd[0].level.cells.as_mut().unwrap();
    cells.chain = chain.into_iter().map(x).collect();
    cells.carry.fill(Field25519::ZERO);
    witness.points.leaf = -bases.offset;
    let proof = group.forge(witness, &key(OUTSIDER), poll());
    assert!(group.passes_the_circuit(&proof));
    assert_eq!(group.verdict(&proof), Some(NOT_IN_TREE));
}

#[test]
fn a_leaf_or_a_nullifier_moved_by_torsion_cannot_be_read() {
    let honest = ED25519.claiming(leaf(MEMBER), &key(MEMBER));
    assert_eq!(Proof::from_bytes(&honest.to_bytes()).unwrap(), honest);
    assert!(!torsion().is_empty());
    for small in torsion() {
        let moved = |point: Ed25519| (point.to_curve() + small).to_affine();
        let (mut of_leaf, mut of_nullifier) = (honest.clone(), honest.clone());
        of_leaf.points.leaf = moved(honest.points.leaf);
        of_nullifier.points.nullifier = honest.points.nullifier.map(moved);
        for proof in [of_leaf, of_nullifier] {
            assert_unreadable::<Ed25519>(&proof.to_bytes(), NOT_A_POINT);
        }
    }
}

/// With `N + T` for T of order 2, the Σ-protocol holds for half of all challenges.
#[test]
fn only_the_reader_stands_between_a_member_and_a_second_nullifier() {
    let group = &*ED25519;
    let of_order_two = torsion()[torsion().len() / 2];
    let forged = (0..16u8).find_map(|attempt| {
        let message = [attempt];
        let context = Context::new(&message).in_scope(SCOPE);
        let mut witness = group.witness(&group.path, leaf(MEMBER), &key(MEMBER));
        let own = witness.points.nullifier.unwrap();
        witness.points.nullifier = Some((own.to_curve() + of_order_two).to_affine());
        let proof = group.forge(witness, &key(MEMBER), context);
        let verified = (group.prover.verifier()).verify(&group.path.root(), context, &proof);
        verified.is_ok().then_some(proof)
    });
    assert_unreadable::<Ed25519>(&forged.unwrap().to_bytes(), NOT_A_POINT);
}

#[test]
fn keys_that_differ_by_torsion_are_one_member_and_small_ones_are_none() {
    let member = key::<Ed25519>(MEMBER).public_key();
    let point = CompressedEdwardsY(member.to_bytes()).decompress().unwrap();
    for small in EIGHT_TORSION {
        let moved = PublicKey::from_bytes(&(point + small).compress().0).unwrap();
        assert_eq!(moved, member);
        let error = PublicKey::<Ed25519>::from_bytes(&small.compress().0).unwrap_err();
        assert!(error.to_string().contains("small order"));
    }
}

#[test]
fn a_key_or_a_point_that_is_not_below_the_modulus_is_refused() {
    // 2^255 − 19 + 3, and secp256k1's modulus + 1.
    let mut three = [0xff; 32];
    (three[0], three[31]) = (0xf0, 0x7f);
    assert!(PublicKey::<Ed25519>::from_bytes(&element_bytes(&Field25519::from(3u64))).is_ok());
    let error = PublicKey::<Ed25519>::from_bytes(&three).unwrap_err();
    assert!(error.to_string().contains("canonical"));
    let mut one = [0xff; 32];
    one[27..].copy_from_slice(&[0xfe, 0xff, 0xff, 0xfc, 0x30]);
    assert!(format!("{:064}", 1).parse::<PublicKey<Secp256k1>>().is_ok());
    assert!(PublicKey::<Secp256k1>::from_bytes(&one).is_err());

    // Ĉ follows the frame, the depth and the root's hint.
    const LEAF: usize = 8 + 1 + 8;
    let honest = SECP256K1.claiming(leaf(MEMBER), &key(MEMBER)).to_bytes();
    let (mut past_modulus, mut uncompressed) = (honest.clone(), honest);
    past_modulus[LEAF + 1..][..32].copy_from_slice(&one);
    uncompressed[LEAF] += 4;
    for bytes in [past_modulus, uncompressed] {
        assert_unreadable::<Secp256k1>(&bytes, NOT_A_POINT);
    }
}

#[test]
fn a_proof_is_for_one_kind_of_key_and_one_system() {
    fn check<C: KeyCurve>(group: &Group<C>) {
        const VERSION: usize = 6;
        const TAG: usize = 7;
        let bytes = group.claiming(leaf(MEMBER), &key(MEMBER)).to_bytes();
        assert_unreadable::<Vesta>(
            &bytes,
            &format!("it is for {} keys, not ctree keys", C::KIND),
        );
        for version in [1, 2] {
            let mut as_zkfft = bytes.clone();
            as_zkfft[VERSION] = version;
            assert_unreadable::<C>(&as_zkfft, &Error::NoZkFft(C::KIND).to_string());
        }

        // Its points must be on the other kind's curves too, so a cheat would try many.
        let ours = &DEPTH_3[0];
        let mut relabelled = ours.honest().to_bytes();
        relabelled[TAG] = C::TAG;
        let proof = Proof::<C>::from_bytes(&relabelled);
        assert!(!proof.is_ok_and(|proof| group.verdict(&proof).is_none()));

        // So here they are, around the halves that prove one of our own keys.
        let mut witness = group.witness(&group.path, leaf(OUTSIDER), &key(OUTSIDER));
        witness.points.nullifier = None;
        let mut proof = group.forge(witness, &key(OUTSIDER), MESSAGE.into());
        let leaf_blind = group
            .witness(&group.path, leaf(OUTSIDER), &key(OUTSIDER))
            .leaf_blind;
        Proof {
            odd: proof.odd,
            even: proof.even,
            ..
        } = ours.honest();
        let seal = (group.statement(&proof.points, MESSAGE.into())).seal(&proof.odd, &proof.even);
        proof.leaf = sign(&seal, &key(OUTSIDER), leaf_blind, None);
        let verified = (group.prover.verifier()).verify(&group.path.root(), MESSAGE, &proof);
        assert_eq!(cause(verified), Some(NOT_IN_TREE));
    }
    on_both_kinds!(check);
}

/// Selene's one circuit has a chain on each of two curves, and the verifier says which.
#[test]
fn a_level_cannot_choose_its_childs_curve() {
    let group = &*ED25519;
    let witness = group.witness(&group.path, leaf(MEMBER), &key(MEMBER));
    for (step, is_leaf) in witness.odd.iter().zip([true, false]) {
        let end = step.level.cells.as_ref().unwrap().chain[Ed25519::BLIND_BITS];
        let holds = |is_leaf| {
            let mut columns = Level::<<Ed25519 as LeafCurve>::Parent>::instances(end, is_leaf);
            // The mock wants every cell that a gate reads.
            (columns.iter_mut())
                .for_each(|cells| cells.resize(Ed25519::BLIND_BITS + 1, Field25519::ZERO));
            let columns: Vec<_> = columns.iter().map(Vec::as_slice).collect();
            sumcheck::mock_check(&step.level, &columns, std::slice::from_ref(&step.opening)).is_ok()
        };
        assert!(holds(is_leaf));
        assert!(!holds(!is_leaf));
    }
}
