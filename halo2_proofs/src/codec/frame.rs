//! The outside of a key file: a header, a body and a checksum. Nothing in the body is looked at
//! until the checksum holds.

use std::io::{self, Read, Write};

use halo2_arith::Weierstrass;

use super::{Decoder, Encoder, Hash, damaged, hash};
use crate::error::{Error, check_limit};

const MAGIC: &[u8] = b"halo2vc";
const VERSION: u8 = 1;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Verifying = b'V' as isize,
    Proving = b'P' as isize,
    SumcheckVerifying = b'v' as isize,
    SumcheckProving = b'p' as isize,
}

impl Kind {
    const ALL: [Self; 4] = [
        Self::Verifying,
        Self::Proving,
        Self::SumcheckVerifying,
        Self::SumcheckProving,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Verifying => "a verifying key",
            Self::Proving => "a proving key",
            Self::SumcheckVerifying => "a verifying key of the sum-check back end",
            Self::SumcheckProving => "a proving key of the sum-check back end",
        }
    }

    fn max_body_len(self) -> u64 {
        match self {
            Self::Verifying => 1 << 30,
            Self::Proving | Self::SumcheckVerifying | Self::SumcheckProving => 1 << 38,
        }
    }
}

pub(crate) fn write<C: Weierstrass>(
    kind: Kind,
    k: u32,
    body: Encoder,
    mut writer: impl Write,
) -> Result<(), Error> {
    let body = body.finish();
    let curve = C::curve_name().as_bytes();
    check_limit(
        "a key file's length",
        body.len() as u64,
        kind.max_body_len(),
    )?;
    let tags = [kind as u8, VERSION, curve.len() as u8];
    let header = [
        MAGIC,
        &tags,
        curve,
        &[k as u8],
        &(body.len() as u64).to_le_bytes(),
    ]
    .concat();
    let checksum = hash("checksum", [&header, &body]);
    let written = [&header[..], &body, &checksum]
        .into_iter()
        .try_for_each(|part| writer.write_all(part));
    written.and_then(|()| writer.flush()).map_err(Error::Io)
}

/// Reads to the end, and returns the body and its checksum.
pub(crate) fn read<C: Weierstrass>(
    kind: Kind,
    k: u32,
    reader: impl Read,
) -> Result<(Vec<u8>, Hash), Error> {
    let mut file = File {
        reader,
        bytes: Vec::new(),
    };
    file.fill(MAGIC.len() as u64)?;
    if !MAGIC.starts_with(&file.bytes) || file.bytes.is_empty() {
        return Err(damaged("it does not start as one does"));
    }
    let [found, version, name_len] = file.array()?;
    if version != VERSION {
        return Err(damaged(format!(
            "its format is version {version}, and this reads version {VERSION}"
        )));
    }
    if found != kind as u8 {
        return Err(match Kind::ALL.iter().find(|&&kind| kind as u8 == found) {
            Some(found) => damaged(format!("it holds {}, not {}", found.name(), kind.name())),
            None => damaged("it holds no known kind of key"),
        });
    }
    let curve = file.take(name_len.into())?;
    let expected = C::curve_name();
    if curve != expected.as_bytes() {
        let curve = curve.escape_ascii();
        return Err(damaged(format!("its curve is \"{curve}\", not {expected}")));
    }
    let [key] = file.array()?.map(u32::from);
    if key != k {
        return Err(Error::WrongParams { key, params: k });
    }
    let len = u64::from_le_bytes(file.array()?);
    check_limit("a key file's length", len, kind.max_body_len())?;

    let header = std::mem::take(&mut file.bytes);
    file.take(len)?;
    let body = std::mem::take(&mut file.bytes);
    let checksum = file.array()?;
    if checksum != hash("checksum", [&header, &body]) {
        return Err(damaged("its checksum does not match, so it is damaged"));
    }
    match file.fill(1)? {
        0 => Ok((body, checksum)),
        _ => Err(damaged("there are more bytes after the key")),
    }
}

struct File<R> {
    reader: R,
    bytes: Vec<u8>,
}

impl<R: Read> File<R> {
    /// Memory follows the bytes that arrive, and not the length that is claimed.
    fn fill(&mut self, len: u64) -> Result<usize, Error> {
        let read: io::Result<_> = (&mut self.reader).take(len).read_to_end(&mut self.bytes);
        read.map_err(Error::Io)
    }

    fn take(&mut self, len: u64) -> Result<&[u8], Error> {
        let start = self.bytes.len();
        match self.fill(len)? as u64 == len {
            true => Ok(&self.bytes[start..]),
            false => Err(damaged("it is cut short")),
        }
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        Decoder(self.take(N as u64)?).array()
    }
}
