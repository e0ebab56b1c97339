//! The text of `ConstraintSystem::pinned`, which upstream hashes into every key and so cannot
//! change. No other module knows its grammar.

mod gates;
mod read;
mod write;

use ff::PrimeField;

use super::System;
use crate::error::Error;

pub(crate) use gates::Gate;

impl<F: PrimeField> System<F> {
    pub(crate) fn from_pinned(text: &str) -> Result<Self, Error> {
        let system = read::system(text).map_err(Error::UnsupportedSystem)?;
        // Whatever the reader skipped or misread would be missing from the text that we write.
        if format!("{:?}", system.pinned()) != text {
            let cause = "its description does not read back the same; \
                         was an expression made on another ConstraintSystem?";
            return Err(Error::UnsupportedSystem(cause.into()));
        }
        Ok(system)
    }
}

#[cfg(test)]
mod tests {
    use upstream::pasta::Fp;
    use upstream::plonk::{ConstraintSystem, Expression};
    use upstream::poly::Rotation;

    use super::*;

    fn sample() -> ConstraintSystem<Fp> {
        let mut meta = ConstraintSystem::default();
        let (a, i, f) = (
            meta.advice_column(),
            meta.instance_column(),
            meta.fixed_column(),
        );
        let (simple, complex) = (meta.selector(), meta.complex_selector());
        let table = meta.lookup_table_column();
        meta.enable_constant(f);
        meta.enable_equality(i);
        meta.enable_equality(a);
        meta.set_minimum_degree(7);
        meta.create_gate("", |cells| {
            let sum = cells.query_advice(a, Rotation(-3)) - cells.query_instance(i, Rotation(2));
            let scaled = (cells.query_fixed(f) * -Fp::from(2)) * Fp::from(3);
            [
                cells.query_selector(simple) * sum * scaled,
                Expression::Constant(9.into()),
            ]
        });
        meta.lookup(|cells| vec![(cells.query_selector(complex), table)]);
        meta
    }

    #[test]
    fn both_of_upstreams_layouts_are_written_back() {
        for meta in [ConstraintSystem::default(), sample()] {
            let system = System::new(&meta).unwrap();
            assert_eq!(
                format!("{:?}", system.pinned()),
                format!("{:?}", meta.pinned())
            );
            assert_eq!(
                format!("{:#?}", system.pinned()),
                format!("{:#?}", meta.pinned())
            );
        }
    }

    #[test]
    fn text_that_is_not_understood_is_an_error() {
        let text = format!("{:?}", sample().pinned());
        let edits = [
            ("Negated", "Inverted"),
            ("num_selectors: 2", "num_selectors: 02"),
            ("num_selectors: 2", "num_selectors: 1"),
            ("num_advice_columns: 1", "num_advice_columns: 0"),
            ("query_index: 1", "query_index: 0"),
            ("Rotation(-3) }", "Rotation(-4) }"),
            ("Constant(0x0", "Constant(0xf"),
            ("Some(7) }", "Some(7), shuffles: [] }"),
            ("Some(7) }", "Some(7) } "),
        ];
        let edited = edits.iter().map(|(from, to)| text.replace(from, to));
        for wrong in edited.chain((0..text.len()).map(|len| text[..len].into())) {
            let result = System::<Fp>::from_pinned(&wrong);
            assert!(
                matches!(result, Err(Error::UnsupportedSystem(_))),
                "{wrong}"
            );
        }
    }
}
