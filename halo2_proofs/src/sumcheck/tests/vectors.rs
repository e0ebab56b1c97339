//! Pre-committed vectors at any offset, under any generators.

use super::*;

#[derive(Clone)]
struct Vector {
    column: usize,
    offset: usize,
    generators: Generators<EqAffine>,
    values: Vec<Fp>,
}

fn labelled(label: &str) -> Generators<EqAffine> {
    Generators::new(label, 40).unwrap()
}

fn vector(
    column: usize,
    offset: usize,
    generators: Generators<EqAffine>,
    values: &[u64],
) -> Vector {
    Vector {
        column,
        offset,
        generators,
        values: values.iter().copied().map(Fp::from).collect(),
    }
}

/// Publishes each entry of each vector twice: by a copy, and by a gate that reads the row before.
#[derive(Clone)]
pub(super) struct Loader(Vec<Vector>);

#[derive(Clone)]
pub(super) struct Config {
    columns: [(CommittedColumn, Selector, Column<Instance>); 2],
}

impl Circuit<Fp> for Loader {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        self.clone()
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Config {
        let columns = [(); 2].map(|()| {
            let (advice, shows, public) = (
                meta.advice_column(),
                meta.selector(),
                meta.instance_column(),
            );
            meta.enable_equality(advice);
            meta.enable_equality(public);
            meta.create_gate("shown", |cells| {
                let gap = cells.query_advice(advice, Rotation::prev())
                    - cells.query_instance(public, Rotation::prev());
                // The square makes the query one whose value is sent.
                [cells.query_selector(shows) * gap.square()]
            });
            (CommittedColumn::configure(meta, advice), shows, public)
        });
        Config { columns }
    }

    fn synthesize(
        &self,
        config: Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let assign = |mut region: Region<'_, Fp>| {
            let mut copies = Vec::new();
            for vector in &self.0 {
                let (column, shows, public) = config.columns[vector.column];
                let values: Vec<_> = vector.values.iter().copied().map(Value::known).collect();
                let cells =
                    column.load_with(&mut region, vector.offset, &vector.generators, &values)?;
                for (row, cell) in (vector.offset..).zip(cells) {
                    shows.enable(&mut region, row + 1)?;
                    copies.push((cell.cell(), public, row));
                }
            }
            Ok(copies)
        };
        let copies = layouter.assign_region(|| "vectors", assign)?;
        copies
            .into_iter()
            .try_for_each(|(cell, public, row)| layouter.constrain_instance(cell, public, row))
    }
}

/// Proves the honest statement, and then tries each vector with one entry changed in its commitment.
fn check(vectors: &[Vector]) -> ProvingKey<EqAffine> {
    let circuits = [Loader(vectors.to_vec())];
    let pk = keys::<EqAffine>(&circuits[0]);
    let mut file = Vec::new();
    pk.vk.write(&mut file).unwrap();
    let vk = VerifyingKey::read(&file[..]).unwrap();

    let mut columns = [vec![Fp::ZERO; vk.rows()], vec![Fp::ZERO; vk.rows()]];
    for vector in vectors {
        columns[vector.column][vector.offset..][..vector.values.len()]
            .copy_from_slice(&vector.values);
    }
    let instances = [&[&columns[0][..], &columns[1]][..]];
    let honest: Vec<_> = (0..)
        .zip(vectors)
        .map(|(i, vector)| Opening::new(&vector.values, rng(i)))
        .collect();
    for changed in 0..=vectors.len() {
        let mut openings = honest.clone();
        if let Some(opening) = openings.get_mut(changed) {
            *opening = &*opening + &Opening::with_blind(&[Fp::ONE], Fp::ZERO);
        }
        let commit =
            |(vector, opening): (&Vector, _)| vector.generators.commit_vartime(opening).unwrap();
        let commitments: Vec<_> = vectors.iter().zip(&openings).map(commit).collect();
        let is_honest = changed == vectors.len();
        let mut writer = ProofWriter::new();
        let made = create_proof(
            &pk,
            &circuits,
            &instances,
            &[&openings],
            rng(0),
            &mut writer,
        );
        assert_eq!(made.is_ok(), is_honest);
        if !is_honest {
            create_proof_unchecked(
                &pk,
                &circuits,
                &instances,
                &[&openings],
                &[&commitments],
                rng(0),
                &mut writer,
            )
            .unwrap();
        }
        let proof = writer.finalize();
        let verdict = verify_proof(
            &vk,
            &instances,
            &[&commitments],
            &mut ProofReader::new(&vk, 1, &proof),
        );
        assert_eq!(verdict.is_ok(), is_honest, "vector {changed}");
    }
    pk
}

#[test]
fn labels_offsets_and_lengths_mix_freely() {
    let long: Vec<_> = (1..=31).collect();
    let pk = check(&[
        vector(0, 9, labelled("first"), &[1, 2, 3]),
        vector(0, 0, labelled("second"), &[4, 0]),
        vector(1, 2, labelled("first"), &long),
        vector(0, 4, labelled("second"), &[6, 7, 8, 9]),
    ]);
    assert_eq!(pk.vk.sizes.other_generators, 4);
}

#[test]
fn vectors_that_overlap_must_agree() {
    check(&[
        vector(0, 2, labelled("first"), &[2, 3, 4, 5]),
        vector(0, 0, labelled("second"), &[0, 1, 2, 3]),
        vector(0, 3, labelled("first"), &[3]),
        vector(1, 0, labelled("first"), &[7]),
    ]);
}

#[test]
fn imported_points_share_their_positions_up_to_sign() {
    let [g, foreign] = ["first", "foreign"].map(labelled);
    let (g, new) = (g.points(), foreign.points());
    let imported = |points: &[EqAffine], blinding_base| {
        Generators::from_points(points, blinding_base).unwrap()
    };
    let pk = check(&[
        vector(
            0,
            0,
            imported(&[new[0], -g[1], -g[2], new[1]], new[2]),
            &[1, 2, 3, 4],
        ),
        vector(1, 3, labelled("first"), &[5, 6, 7]),
        vector(1, 7, imported(&[-new[2], g[0]], -new[0]), &[8, 9]),
        vector(0, 5, imported(&[new[3]], foreign.blinding_base()), &[10]),
    ]);
    assert_eq!(pk.vk.sizes.other_generators, 4);
}

#[test]
fn a_circuit_with_no_label_has_a_sequence_of_its_own() {
    let foreign = labelled("foreign");
    let imported = Generators::from_points(&foreign.points()[1..], foreign.points()[0]).unwrap();
    check(&[0, 1].map(|column| vector(column, 1, imported.clone(), &[1, 2])));
}

#[test]
fn the_proofs_own_points_are_refused_as_generators() {
    let bases = &KEY.vk.bases;
    let spare = labelled("foreign").points()[0];
    let refusal = |generators: Generators<EqAffine>| {
        keygen_vk::<EqAffine>(&Loader(
            [0, 1]
                .map(|column| vector(column, 0, generators.clone(), &[1]))
                .into(),
        ))
    };
    for point in [
        bases.blinding,
        -bases.product,
        bases.points[bases.list_len],
        -bases.blinding,
    ] {
        assert_error(
            refusal(Generators::from_points(&[point], spare).unwrap()),
            "unsupported constraint system: committed vector 0 has H, U or a generator of E among its \
             points, up to sign; generators must be independent",
        );
    }
    assert!(refusal(Generators::from_points(&[spare], bases.product).unwrap()).is_err());
    assert!(refusal(labelled("halo2_vc/sumcheck/v1/opening")).is_err());
    assert!(Generators::from_points(&[spare, -spare], bases.blinding).is_err());
    assert!(Generators::from_points(&[spare], EqAffine::default()).is_err());
}
