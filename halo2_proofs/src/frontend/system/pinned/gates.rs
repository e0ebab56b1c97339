//! Reads the gates' names. The pinned text leaves them out, and only the system's own `Debug` has them.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use ff::PrimeField;
use upstream::plonk::ConstraintSystem;

use super::read::{Reader, Result};
use crate::error::Error;
use crate::frontend::expression::Query;

/// One call of `create_gate`. Its constraints are consecutive entries of `System::gates`.
#[derive(Debug, PartialEq)]
pub(crate) struct Gate {
    pub(crate) name: &'static str,
    pub(crate) constraint_names: Vec<&'static str>,
    /// The selectors and the cells that it asked for, whether or not a constraint has them.
    pub(crate) selectors: Vec<usize>,
    pub(crate) cells: Vec<Query>,
}

impl Gate {
    pub(crate) fn all<F: PrimeField>(
        meta: &ConstraintSystem<F>,
    ) -> std::result::Result<Vec<Self>, Error> {
        let text = format!("{meta:?}");
        let start = text.find(", gates: ").unwrap_or(0);
        let mut reader = Reader(&text[start..]);
        let gates = reader.after(", gates: ").and_then(|r| r.list(gate::<F>));
        gates.map_err(Error::UnsupportedSystem)
    }
}

fn gate<F: PrimeField>(r: &mut Reader<'_>) -> Result<Gate> {
    let gate_name = name(r.after("Gate { name: ")?)?;
    let constraint_names = r.after(", constraint_names: ")?.list(name)?;
    r.after(", polys: ")?.list(Reader::expression::<F>)?;
    let selectors = r.after(", queried_selectors: ")?.list(selector)?;
    let cells = r.after(", queried_cells: ")?.list(cell)?;
    r.after(" }")?;
    Ok(Gate {
        name: gate_name,
        constraint_names,
        selectors,
        cells,
    })
}

fn selector(r: &mut Reader<'_>) -> Result<usize> {
    let index = r.after("Selector(")?.number()?;
    r.after(", ")?.word();
    r.after(")")?;
    Ok(index)
}

fn cell(r: &mut Reader<'_>) -> Result<Query> {
    let column = r.after("VirtualCell { column: ")?.column()?;
    let rotation = r.after(", rotation: Rotation(")?.number()?;
    r.after(") }")?;
    Ok(column.at(rotation))
}

/// Undoes the `Debug` of a string.
fn name(r: &mut Reader<'_>) -> Result<&'static str> {
    r.after("\"")?;
    let mut name = String::new();
    loop {
        match character(r)? {
            '"' => return Ok(intern(name)),
            '\\' => name.push(escaped(r)?),
            plain => name.push(plain),
        }
    }
}

fn escaped(r: &mut Reader<'_>) -> Result<char> {
    Ok(match character(r)? {
        '0' => '\0',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'u' => {
            let code = u32::from_str_radix(r.after("{")?.word(), 16);
            r.after("}")?;
            let decoded = code.ok().and_then(char::from_u32);
            decoded.ok_or_else(|| r.expected("a character's code"))?
        }
        itself => itself,
    })
}

fn character(r: &mut Reader<'_>) -> Result<char> {
    let mut characters = r.0.chars();
    let first = characters.next().ok_or_else(|| r.expected("a name"))?;
    r.0 = characters.as_str();
    Ok(first)
}

/// Upstream's failures hold static names. Each was one to begin with, so one copy of each is no leak
/// that grows.
fn intern(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = names.get(name.as_str()) {
        return known;
    }
    let name = name.leak();
    names.insert(name);
    name
}

#[cfg(test)]
mod tests {
    use upstream::pasta::Fp;
    use upstream::poly::Rotation;

    use super::*;
    use crate::frontend::expression::Poly;

    #[test]
    fn any_name_is_read_back() {
        for name in [
            "",
            "x₁ = λ²",
            "\"], polys: [\\",
            ", gates: 'a'\n\r\t\0\u{7f}e\u{301}",
        ] {
            let mut meta = ConstraintSystem::<Fp>::default();
            let column = meta.advice_column();
            let selectors = [meta.selector(), meta.complex_selector()];
            meta.create_gate(name, |cells| {
                let on = cells.query_selector(selectors[1]);
                cells.query_advice(column, Rotation(-2));
                [("first", on.clone()), (name, on)]
            });
            let expected = Gate {
                name,
                constraint_names: vec!["first", name],
                selectors: vec![1],
                cells: vec![Poly::Advice(0).at(-2)],
            };
            assert_eq!(Gate::all(&meta).unwrap(), [expected]);
        }
    }
}
