//! Keys in files. `docs/formats/halo2.md` gives the bytes.
//!
//! A file holds only what cannot be derived quickly, so no two of its fields can disagree.

use std::collections::HashSet;
use std::io::{Read, Write};

use ff::{FromUniformBytes, PrimeField};

use super::links::{Linking, Links};
use super::protocol::Protocol;
use super::{Circuit, ProvingKey, VerifyingKey, keygen};
use crate::arithmetic::CurveAffine;
use crate::codec::frame::{self, Kind};
use crate::codec::{Decoder, Encoder, damaged};
use crate::error::{Error, check_limit};
use crate::frontend::declarations::Declarations;
use crate::frontend::expression::Poly;
use crate::frontend::synthesis::{Cell, Fixtures, Grid};
use crate::frontend::system::System;
use crate::poly::commitment::Params;

const MAX_DESCRIPTION_LEN: u64 = 1 << 26;
const MAX_COUNT: u64 = 1 << 16;
const MAX_ROTATIONS: u64 = 1 << 10;
const MAX_DEGREE: u64 = 1 << 10;

impl<C: CurveAffine<ScalarExt: FromUniformBytes<64>>> VerifyingKey<C> {
    /// Saves the key, committed columns included, and flushes.
    ///
    /// A key that [`read`](Self::read) would refuse for its size is refused here, before any byte.
    pub fn write(&self, writer: impl Write) -> Result<(), Error> {
        frame::write::<C>(Kind::Verifying, self.k, self.encode()?, writer)
    }

    /// Loads a key that was made with these parameters. It needs no circuit, and reads to the end.
    ///
    /// The checksum catches damage, not forgery. A key is the statement that its proofs show, so
    /// take it from a source that you trust.
    pub fn read(params: &Params<C>, reader: impl Read) -> Result<Self, Error> {
        let (body, _) = frame::read::<C>(Kind::Verifying, params.k(), reader)?;
        let mut decoder = Decoder(&body);
        let vk = Self::decode(params, &mut decoder)?;
        decoder.finish().map(|()| vk)
    }

    fn encode(&self) -> Result<Encoder, Error> {
        let mut encoder = Encoder::default();
        let system = &self.protocol.system;
        let description = format!("{:?}", system.pinned());
        check_description_len(&description)?;
        check_sizes(system)?;
        encoder.bytes(self.params_hash);
        encoder.sized_bytes(description.as_bytes())?;
        self.commitments
            .values()
            .for_each(|point| encoder.bytes(point.to_bytes()));
        self.links.declarations().encode(&mut encoder)?;
        encoder.bytes(if self.links.is_fused() { b"F" } else { b"S" });
        Ok(encoder)
    }

    fn decode(params: &Params<C>, decoder: &mut Decoder<'_>) -> Result<Self, Error> {
        if decoder.array()? != params.hash() {
            return Err(Error::OtherGenerators);
        }
        let description = decoder.text()?;
        check_description_len(description)?;
        let system = System::from_pinned(description)?;
        check_sizes(&system)?;
        if system.has_selectors() {
            return Err(damaged("its selectors have not been turned into columns"));
        }
        system
            .check_fits(params.k())
            .map_err(|_| damaged("its circuit does not fit its k"))?;

        let polys = (0..system.fixed_columns).map(Poly::Fixed);
        let polys = polys.chain((0..system.permutation.len()).map(Poly::Sigma));
        let commitments = polys
            .map(|poly| Ok((poly, decoder.point()?)))
            .collect::<Result<_, Error>>()?;
        let protocol = Protocol::new(system, params.n());
        let mut declarations =
            Declarations::new(&protocol.system.gates, protocol.system.advice_columns);
        declarations.decode(decoder, protocol.usable_rows)?;
        let linking = match &decoder.array()? {
            b"F" => Linking::Fused,
            b"S" => Linking::Separate,
            _ => return Err(damaged("its links are neither fused nor separate")),
        };
        let links = Links::new(params, &declarations, linking)?;
        Ok(Self::new(params, protocol, commitments, links))
    }
}

impl<C: CurveAffine<ScalarExt: FromUniformBytes<64>>> ProvingKey<C> {
    /// Saves the key, with its verifying key, and flushes. It holds no secret.
    pub fn write(&self, writer: impl Write) -> Result<(), Error> {
        let mut encoder = self.vk.encode()?;
        let key = &self.precomputed;
        encoder.bytes(key.grid.configuration);
        let cells =
            (0..self.vk.protocol.system.fixed_columns).flat_map(|i| key.values(Poly::Fixed(i)));
        cells.for_each(|cell| encoder.bytes(cell.to_repr()));
        encoder.number(key.copies.len())?;
        for &(cell, next) in &key.copies {
            [cell.0, cell.1, next.0, next.1]
                .into_iter()
                .try_for_each(|n| encoder.number(n))?;
        }
        frame::write::<C>(Kind::Proving, self.vk.k, encoder, writer)
    }

    /// Loads a key that was made with these parameters, for a circuit that is configured as
    /// `ConcreteCircuit` is. It synthesizes nothing, and reads to the end.
    ///
    /// The fixed columns and the copies are checked against the verifying key inside.
    pub fn read<ConcreteCircuit: Circuit<C::Scalar>>(
        params: &Params<C>,
        reader: impl Read,
    ) -> Result<Self, Error> {
        let (body, checksum) = frame::read::<C>(Kind::Proving, params.k(), reader)?;
        let mut decoder = Decoder(&body);
        let vk = VerifyingKey::decode(params, &mut decoder)?;
        let system = &vk.protocol.system;
        let rows = vk.protocol.usable_rows;

        let (configured, _) = System::configure::<ConcreteCircuit>()?;
        let grid = Grid::new(&configured, params.k(), rows);
        if decoder.array()? != grid.configuration || !system.could_come_from(&configured) {
            return Err(Error::WrongCircuit);
        }

        let mut column = || (0..params.n()).map(|_| decoder.scalar()).collect();
        let fixed = (0..system.fixed_columns)
            .map(|_| column())
            .collect::<Result<_, _>>()?;
        let copies = decode_copies(&mut decoder, system.permutation.len(), rows)?;
        decoder.finish()?;
        drop(body);
        let key = keygen::complete(
            params,
            vk,
            Fixtures {
                grid,
                fixed,
                copies,
            },
            checksum,
        );
        key.ok_or_else(|| damaged("its columns are not those of its verifying key"))
    }
}

fn decode_copies(
    decoder: &mut Decoder<'_>,
    columns: usize,
    rows: usize,
) -> Result<Vec<(Cell, Cell)>, Error> {
    let mut copies: Vec<(Cell, Cell)> = Vec::new();
    for _ in 0..decoder.number()? {
        let mut cell = || match (decoder.number()?, decoder.number()?) {
            (column, row) if column < columns && row < rows => Ok((column, row)),
            _ => Err(damaged("a copy is outside the circuit")),
        };
        let (cell, next) = (cell()?, cell()?);
        if cell == next || copies.last().is_some_and(|last| last.0 >= cell) {
            return Err(damaged("its copies are not in their canonical order"));
        }
        copies.push((cell, next));
    }
    Ok(copies)
}

fn check_description_len(description: &str) -> Result<(), Error> {
    let what = "the length of a constraint system's description";
    check_limit(what, description.len() as u64, MAX_DESCRIPTION_LEN)
}

fn check_sizes<F: PrimeField>(system: &System<F>) -> Result<(), Error> {
    let counts = [
        ("the number of advice columns", system.advice_columns),
        ("the number of fixed columns", system.fixed_columns),
        ("the number of instance columns", system.instance_columns),
        (
            "the number of columns with copies",
            system.permutation.len(),
        ),
        ("the number of selectors", system.selectors),
        ("the number of lookups", system.lookups.len()),
        ("the number of queries", system.queries().count()),
    ];
    for (what, count) in counts {
        check_limit(what, count as u64, MAX_COUNT)?;
    }
    let rotations: HashSet<_> = system.queries().map(|query| query.rotation).collect();
    check_limit(
        "the number of rotations",
        rotations.len() as u64,
        MAX_ROTATIONS,
    )?;
    check_limit("the degree", system.degree() as u64, MAX_DEGREE)
}
