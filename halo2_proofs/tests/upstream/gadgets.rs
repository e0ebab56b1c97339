//! Circuits made of `halo2_gadgets`' chips. Each publishes a result that is also computed natively.

use std::array::from_fn;

use ff::{Field, PrimeField};
use group::{Curve, Group};
use halo2_gadgets::ecc::chip::{
    BaseFieldElem, CircuitVersion, EccChip, EccConfig, FixedPoint, FullScalar, H, ShortScalar,
};
use halo2_gadgets::ecc::{FixedPoints, NonIdentityPoint, ScalarVar};
use halo2_gadgets::poseidon::primitives::{self as poseidon, ConstantLength, P128Pow5T3};
use halo2_gadgets::poseidon::{Hash, Pow5Chip, Pow5Config};
use halo2_gadgets::sinsemilla::chip::{SinsemillaChip, SinsemillaConfig};
use halo2_gadgets::sinsemilla::{self, CommitDomains, HashDomains, Message, MessagePiece};
use halo2_gadgets::utilities::UtilitiesInstructions;
use halo2_gadgets::utilities::lookup_range_check::{
    LookupRangeCheck, PallasLookupRangeCheckConfig,
};
use halo2_proofs::arithmetic::{CurveAffine, CurveExt};
use halo2_proofs::circuit::{Cell, Layouter, Value, floor_planner::V1};
use halo2_proofs::pasta::{Ep, EpAffine, EqAffine, Fp, Fq};
use halo2_proofs::plonk::{Advice, Circuit, Column, ConstraintSystem, Error, Instance};

use crate::back_ends::{Ours, Theirs};
use crate::rng;

/// The tables have 2^10 rows.
const K: u32 = 11;
const DOMAIN: &str = "differential test";
/// A Sinsemilla word has 10 bits.
const WORDS: usize = 6;

#[derive(Clone, Copy)]
enum Gadget {
    Poseidon([Fp; 2]),
    /// `scalar·point + point`.
    Ecc(Fp, EpAffine),
    Sinsemilla(u64),
    /// Three words, and 7 bits.
    Range(u64, u64),
}

impl Gadget {
    fn result(self) -> Fp {
        match self {
            Self::Poseidon(pair) => {
                poseidon::Hash::<_, P128Pow5T3, ConstantLength<2>, 3, 2>::init().hash(pair)
            }
            Self::Ecc(scalar, point) => {
                let sum = point * Fq::from_repr(scalar.to_repr()).unwrap() + point;
                *sum.to_affine().coordinates().unwrap().x()
            }
            Self::Sinsemilla(message) => {
                let bits = (0..10 * WORDS).map(|i| message >> i & 1 == 1);
                sinsemilla::primitives::HashDomain::new(DOMAIN)
                    .hash(bits)
                    .unwrap()
            }
            Self::Range(long, _) => long.into(),
        }
    }
}

/// The chips need types for fixed bases, though these circuits have none.
macro_rules! no_base {
    ($name:ident, $kind:ident) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        enum $name {}

        impl FixedPoint<EpAffine> for $name {
            type FixedScalarKind = $kind;

            fn generator(&self) -> EpAffine {
                match *self {}
            }

            fn u(&self) -> Vec<[[u8; 32]; H]> {
                match *self {}
            }

            fn z(&self) -> Vec<u64> {
                match *self {}
            }
        }
    };
}

no_base!(NoFullBase, FullScalar);
no_base!(NoShortBase, ShortScalar);
no_base!(NoFieldBase, BaseFieldElem);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Domain;

impl FixedPoints<EpAffine> for Domain {
    type FullScalar = NoFullBase;
    type ShortScalar = NoShortBase;
    type Base = NoFieldBase;
}

impl HashDomains<EpAffine> for Domain {
    fn Q(&self) -> EpAffine {
        Ep::hash_to_curve(sinsemilla::primitives::Q_PERSONALIZATION)(DOMAIN.as_bytes()).to_affine()
    }
}

impl CommitDomains<EpAffine, Domain, Domain> for NoFullBase {
    fn r(&self) -> NoFullBase {
        match *self {}
    }

    fn hash_domain(&self) -> Domain {
        match *self {}
    }
}

#[derive(Clone)]
struct Config {
    advice: Column<Advice>,
    public: Column<Instance>,
    range: PallasLookupRangeCheckConfig,
    poseidon: Pow5Config<Fp, 3, 2>,
    ecc: EccConfig<Domain>,
    sinsemilla: SinsemillaConfig<Domain, NoFullBase, Domain>,
}

/// Every chip is configured, so each circuit also has many selectors that it never turns on.
impl Circuit<Fp> for Gadget {
    type Config = Config;
    type FloorPlanner = V1;

    fn without_witnesses(&self) -> Self {
        *self
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Config {
        let advice: [_; 10] = from_fn(|_| meta.advice_column());
        let fixed: [_; 8] = from_fn(|_| meta.fixed_column());
        let table = from_fn::<_, 3, _>(|_| meta.lookup_table_column());
        let (public, constants) = (meta.instance_column(), meta.fixed_column());
        meta.enable_equality(public);
        meta.enable_constant(constants);
        let range = PallasLookupRangeCheckConfig::configure(meta, advice[9], table[0]);
        let (state, rounds) = (
            from_fn(|i| advice[6 + i]),
            [0, 3].map(|at| from_fn(|i| fixed[at + i])),
        );
        Config {
            advice: advice[0],
            public,
            range,
            poseidon: Pow5Chip::configure::<P128Pow5T3>(
                meta, state, advice[5], rounds[0], rounds[1],
            ),
            ecc: EccChip::<Domain>::configure(meta, advice, fixed, range),
            sinsemilla: SinsemillaChip::configure(
                meta,
                from_fn(|i| advice[i]),
                advice[6],
                fixed[0],
                table.into(),
                range,
                false,
            ),
        }
    }

    fn synthesize(&self, config: Config, mut layouter: impl Layouter<Fp>) -> Result<(), Error> {
        SinsemillaChip::load(config.sinsemilla.clone(), &mut layouter)?;
        let result = self.assign(&config, &mut layouter)?;
        layouter.constrain_instance(result, config.public, 0)
    }
}

impl Gadget {
    fn assign(self, config: &Config, layouter: &mut impl Layouter<Fp>) -> Result<Cell, Error> {
        let ecc = EccChip::construct(config.ecc.clone(), CircuitVersion::AnchoredBase);
        let mut load = |value| {
            ecc.load_private(
                layouter.namespace(|| ""),
                config.advice,
                Value::known(value),
            )
        };
        match self {
            Self::Poseidon([a, b]) => {
                let (cells, chip) = (
                    [load(a)?, load(b)?],
                    Pow5Chip::construct(config.poseidon.clone()),
                );
                let hash = Hash::<_, _, P128Pow5T3, ConstantLength<2>, 3, 2>::init(
                    chip,
                    layouter.namespace(|| ""),
                )?;
                Ok(hash.hash(layouter.namespace(|| ""), cells)?.cell())
            }
            Self::Ecc(scalar, point) => {
                let scalar = load(scalar)?;
                let scalar = ScalarVar::from_base(ecc.clone(), layouter.namespace(|| ""), &scalar)?;
                let point =
                    NonIdentityPoint::new(ecc, layouter.namespace(|| ""), Value::known(point))?;
                let (product, _) = point.mul(layouter.namespace(|| ""), scalar)?;
                Ok(product
                    .add(layouter.namespace(|| ""), &point)?
                    .extract_p()
                    .inner()
                    .cell())
            }
            Self::Sinsemilla(message) => {
                let (chip, value) = (
                    SinsemillaChip::construct(config.sinsemilla.clone()),
                    Value::known(message.into()),
                );
                let piece = MessagePiece::from_field_elem(
                    chip.clone(),
                    layouter.namespace(|| ""),
                    value,
                    WORDS,
                )?;
                let message = Message::from_pieces(chip.clone(), vec![piece]);
                let (x, _) = sinsemilla::HashDomain::new(chip, ecc, &Domain)
                    .hash(layouter.namespace(|| ""), message)?;
                Ok(x.inner().cell())
            }
            Self::Range(long, short) => {
                let [long, short] = [long, short].map(|value| Value::known(value.into()));
                config
                    .range
                    .witness_short_check(layouter.namespace(|| ""), short, 7)?;
                Ok(config
                    .range
                    .witness_check(layouter.namespace(|| ""), long, 3, true)?[0]
                    .cell())
            }
        }
    }
}

fn gadgets() -> [Gadget; 4] {
    let rng = &mut rng(0);
    [
        Gadget::Poseidon([Fp::random(rng), Fp::random(rng)]),
        Gadget::Ecc(Fp::random(rng), Ep::random(rng).to_affine()),
        Gadget::Sinsemilla(0x0123_4567_89ab_cdef),
        Gadget::Range((1 << 30) - 1, 127),
    ]
}

#[test]
fn both_back_ends_judge_gadgets_as_the_mock_prover_does() {
    for (seed, gadget) in (0..).zip(gadgets()) {
        assert_eq!(
            crate::agreement::compare(K, gadget, &[vec![gadget.result()]], 1, seed),
            1
        );
    }
}

#[test]
fn gadgets_give_equal_keys_and_exchangeable_proofs() {
    for gadget in gadgets() {
        let (ours, theirs) = (
            Ours::<EqAffine>::new(K, &gadget).unwrap(),
            Theirs::<EqAffine>::new(K, &gadget).unwrap(),
        );
        assert!(ours.pinned() == theirs.pinned());
        let (right, wrong) = ([vec![gadget.result()]], [vec![gadget.result() + Fp::ONE]]);
        theirs
            .verify(1, &right, &ours.prove(&[gadget], &right).unwrap())
            .unwrap();
        let proof = theirs.prove(&[gadget], &right).unwrap();
        ours.verify(1, &right, &proof).unwrap();
        assert!(ours.verify(1, &wrong, &proof).is_err());
    }
}

#[test]
fn values_out_of_range_give_no_valid_proof() {
    let ours = Ours::<EqAffine>::new(K, &Gadget::Range(0, 0)).unwrap();
    let (long, short) = (Gadget::Range(1 << 30, 0), Gadget::Range(0, 128));
    let instances = [vec![long.result()]];
    assert!(
        ours.verify(1, &instances, &ours.prove(&[long], &instances).unwrap())
            .is_err()
    );
    assert!(matches!(
        ours.prove(&[short], &[vec![short.result()]]),
        Err(Error::ConstraintSystemFailure)
    ));
}

#[test]
fn the_mock_check_judges_gadgets_as_the_mock_prover_does() {
    let rng = &mut rng(0);
    let point = Ep::random(rng).to_affine();
    for (gadget, is_true) in [
        (Gadget::Ecc(Fp::random(rng), point), true),
        (Gadget::Range(1 << 30, 128), false),
    ] {
        let failures = crate::mock::compare(K, &gadget, &[vec![gadget.result()]]);
        assert_eq!(failures.is_empty(), is_true);
    }
}
