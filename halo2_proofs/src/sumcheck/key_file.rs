//! Keys in files. `docs/formats/sumcheck-proofs.md` gives the bytes. Both kinds have the same body.

mod expressions;

use std::io::{Read, Write};

use ff::PrimeField;
use halo2_arith::{decode_points_vartime, parallel};
use upstream::plonk::Circuit;

use super::description::{Description, check_columns, check_rows, grid, selector_groups};
use super::fixed::FixedColumn;
use super::sizes::padded_rows;
use super::{Curve, ProvingKey, VerifyingKey};
use crate::codec::frame::{self, Kind};
use crate::codec::{Decoder, Encoder, damaged};
use crate::error::Error;
use crate::frontend::declarations::Declarations;
use crate::frontend::system::{Lookup, System};
use expressions::{Columns, put_column, put_expressions};

/// The frame has a place for k.
const NO_K: u32 = 0;
const POINTS_PER_TASK: usize = 1024;

impl<C: Curve> VerifyingKey<C> {
    /// Saves the key, and flushes. It takes about 32 bytes a row, and 40 for each run of equal fixed cells.
    pub fn write(&self, writer: impl Write) -> Result<(), Error> {
        self.write_as(Kind::SumcheckVerifying, writer)
    }

    /// Loads a key. It needs no circuit, and reads to the end.
    ///
    /// The checksum catches damage, not forgery. A key is the statement that its proofs show, and
    /// holds its generators, so take it from a source that you trust, or compare its
    /// [`digest`](Self::digest) with one that you made.
    pub fn read(reader: impl Read) -> Result<Self, Error> {
        Self::decode(&frame::read::<C>(Kind::SumcheckVerifying, NO_K, reader)?.0)
    }

    fn write_as(&self, kind: Kind, writer: impl Write) -> Result<(), Error> {
        frame::write::<C>(
            kind,
            NO_K,
            encode(&self.description, self.bases.labelled())?,
            writer,
        )
    }

    fn decode(body: &[u8]) -> Result<Self, Error> {
        let mut decoder = Decoder(body);
        let description = decode_description(&mut decoder)?;
        let vk = Self::new(description, &mut |_, len| {
            decode_sequence(&mut decoder, len)
        })?;
        decoder.finish().map(|()| vk)
    }
}

impl<C: Curve> ProvingKey<C> {
    /// Saves the key, and flushes. It holds no secret.
    pub fn write(&self, writer: impl Write) -> Result<(), Error> {
        self.vk.write_as(Kind::SumcheckProving, writer)
    }

    /// Loads a key for a circuit that is configured as `ConcreteCircuit` is. It synthesizes nothing,
    /// and reads to the end.
    pub fn read<ConcreteCircuit: Circuit<C::Scalar>>(reader: impl Read) -> Result<Self, Error> {
        let vk = VerifyingKey::decode(&frame::read::<C>(Kind::SumcheckProving, NO_K, reader)?.0)?;
        let stored = &vk.description;
        let (mut system, _) = System::configure::<ConcreteCircuit>()?;
        let grid = grid(&system, stored.rows);
        let never_on = vec![Vec::new(); system.selectors];
        system.replace_selectors(&never_on, &selector_groups(system.selectors));
        let is_same = system.advice_columns == stored.is_ordinary.len()
            && system.instance_columns == stored.instance_columns
            && system.fixed_columns == stored.fixed.len()
            && system.gates == stored.gates
            && system.lookups == stored.lookups;
        match is_same {
            true => Ok(Self::new(vk, grid)),
            false => Err(Error::WrongCircuit),
        }
    }
}

/// The body, which is also what a key's digest hashes.
pub(super) fn encode<C: Curve>(
    description: &Description<C::Scalar>,
    labelled: &[C],
) -> Result<Encoder, Error> {
    let mut encoder = Encoder::default();
    encoder.number(description.rows)?;
    encoder.number(description.instance_columns)?;
    let kinds = description
        .is_ordinary
        .iter()
        .map(|&is_ordinary| u8::from(is_ordinary));
    encoder.sized_bytes(&kinds.collect::<Vec<_>>())?;

    encoder.number(description.fixed.len())?;
    for column in &description.fixed {
        encoder.number(column.runs.len())?;
        for (rows, value) in &column.runs {
            encoder.number(rows.start)?;
            encoder.number(rows.len())?;
            encoder.bytes(value.to_repr());
        }
    }
    put_expressions(&mut encoder, &description.gates)?;
    encoder.number(description.lookups.len())?;
    for lookup in &description.lookups {
        put_expressions(&mut encoder, &lookup.inputs)?;
        put_expressions(&mut encoder, &lookup.tables)?;
    }
    encoder.number(description.copies.len())?;
    for &(column, row) in description.copies.as_flattened() {
        put_column(&mut encoder, column)?;
        encoder.number(row)?;
    }
    description.declarations.encode(&mut encoder)?;
    labelled
        .iter()
        .for_each(|point| encoder.bytes(point.to_bytes()));
    Ok(encoder)
}

fn decode_description<F: PrimeField>(decoder: &mut Decoder<'_>) -> Result<Description<F>, Error> {
    let rows = decoder.number()?;
    check_rows(rows)?;
    let table_len = padded_rows(rows);
    let instance_columns = check_columns(decoder.number()?)?;
    let kinds = decoder.sized_bytes()?;
    check_columns(kinds.len())?;
    let fixed = decoder.list(|decoder| decode_fixed(decoder, table_len))?;
    let columns = Columns {
        instance: instance_columns,
        advice: kinds.len(),
        fixed: check_columns(fixed.len())?,
    };
    let gates = columns.expressions(decoder)?;
    let lookups = decoder.list(|decoder| {
        let inputs = columns.expressions(decoder)?;
        let tables = columns.expressions(decoder)?;
        Ok(Lookup { inputs, tables })
    })?;
    let cell = |decoder: &mut Decoder<'_>| match (columns.column(decoder)?, decoder.number()?) {
        (column, row) if row < table_len => Ok((column, row)),
        _ => Err(damaged("a copy is outside the circuit")),
    };
    let copies = decoder.list(|decoder| Ok([cell(decoder)?, cell(decoder)?]))?;
    let mut declarations = Declarations::new(&gates, columns.advice);
    declarations.decode(decoder, table_len)?;
    declarations.check_every_column_is_loaded()?;
    declarations.check_labels()?;

    let is_ordinary = |(column, kind): (usize, &u8)| match kind {
        0 if declarations.is_committed(column) => Ok(false),
        1 => Ok(true),
        _ => Err(damaged("an advice column is of no known kind")),
    };
    Ok(Description {
        rows,
        instance_columns,
        is_ordinary: kinds
            .iter()
            .enumerate()
            .map(is_ordinary)
            .collect::<Result<_, _>>()?,
        fixed,
        gates,
        lookups,
        copies,
        declarations,
    })
}

fn decode_fixed<F: PrimeField>(
    decoder: &mut Decoder<'_>,
    table_len: usize,
) -> Result<FixedColumn<F>, Error> {
    let mut previous = (0, F::ZERO);
    let runs = decoder.list(|decoder| {
        let start = decoder.number()?;
        let rows = start..start.saturating_add(decoder.number()?);
        let value: F = decoder.scalar()?;
        let is_apart = start >= previous.0 && (start, value) != previous;
        if !is_apart || rows.is_empty() || rows.end > table_len || value.is_zero_vartime() {
            return Err(damaged(
                "a fixed column's runs are not in their canonical form",
            ));
        }
        previous = (rows.end, value);
        Ok((rows, value))
    })?;
    Ok(FixedColumn { runs })
}

fn decode_sequence<C: Curve>(decoder: &mut Decoder<'_>, len: usize) -> Result<Vec<C>, Error> {
    let encodings = (0..len).map(|_| decoder.encoding());
    let encodings: Vec<C::Repr> = encodings.collect::<Result<_, _>>()?;
    let tasks: Vec<_> = encodings.chunks(POINTS_PER_TASK).collect();
    let points = parallel::map(&tasks, |task| decode_points_vartime::<C>(task))
        .into_iter()
        .flatten();
    let points: Option<_> = points
        .map(|point| point.filter(|point| point.to_xy().is_some()))
        .collect();
    points.ok_or_else(|| damaged("a generator is not a point of the curve"))
}
