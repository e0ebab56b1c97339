//! The frame of everything that is stored: `"ctree"`, a kind, a version and the leaves' curve.
//!
//! A tree's header, paths and proofs are bytes. Roots and secret keys are words: a prefix in place of the
//! first six bytes, and then the rest and a checksum as lower-case hex. Numbers are little-endian.

use ff::PrimeField;
use group::GroupEncoding;
use halo2_arith::{decode_points_vartime, parallel};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::curve::{TreeCurve, check_curve, element_bytes, element_from};
use crate::hash::checksum;
use crate::{Error, KeyCurve, Kind, Shape};

pub(crate) const CHECKSUM_LEN: usize = 32;
const WORD_CHECKSUM_LEN: usize = 4;
/// No word is longer, so a reader never needs to grow a buffer that holds a secret.
const MAX_WORD_BYTES: usize = 128;
/// They fill any vector's lanes, and leave work for other threads.
const POINTS_AT_ONCE: usize = 8;
pub(crate) const NOT_A_POINT: &str = "a point is not on its curve, or is outside the subgroup";
/// The version of a root, a path or a tree's header that has weights. Without them it is 1.
const WITH_WEIGHTS: u8 = 2;

impl Kind {
    /// Refuses a version that this release cannot read.
    pub(crate) fn check_version(self, version: u8) -> Result<(), Error> {
        let known = match self.newest_version() {
            newest if (1..=newest).contains(&version) => return Ok(()),
            1 => "1 is".into(),
            newest => format!("1 to {newest} are"),
        };
        Err(self.malformed(format!(
            "it has format version {version}, and only {known} known"
        )))
    }

    /// Returns what follows this kind's prefix.
    pub(crate) fn strip(self, bytes: &[u8]) -> Result<&[u8], Error> {
        self.check_is_not_another(bytes)?;
        if bytes.is_empty() {
            return Err(self.malformed("it is empty"));
        }
        let prefix = self.prefix();
        bytes.strip_prefix(&prefix[..]).ok_or_else(|| {
            self.malformed(format!(
                "it does not start with \"{}\"",
                prefix.escape_ascii()
            ))
        })
    }

    /// Reads 64 hex digits in either case, which is the text of a public key or a nullifier.
    pub(crate) fn parse_hex(self, text: &str) -> Result<[u8; 32], Error> {
        let mut bytes = [0; 32];
        if base16ct::mixed::decode(text, &mut bytes).map(<[u8]>::len) == Ok(32) {
            return Ok(bytes);
        }
        self.strip(text.as_bytes())?;
        let cause = match text.chars().position(|c| !c.is_ascii_hexdigit()) {
            Some(i) => format!("character {} is not a hex digit", i + 1),
            None if text.len() > 64 && text.bytes().all(|byte| byte.is_ascii_digit()) => format!(
                "it is a decimal number of {} digits, not 64 hex digits",
                text.len()
            ),
            None => format!("it has {} hex digits, not 64", text.len()),
        };
        Err(self.malformed(cause))
    }
}

/// Takes a compressed point off the front, without checking it.
pub(crate) fn split_point<C: GroupEncoding>(bytes: &mut &[u8]) -> Option<C::Repr> {
    let mut encoding = C::Repr::default();
    let len = encoding.as_ref().len();
    encoding.as_mut().copy_from_slice(bytes.split_off(..len)?);
    Some(encoding)
}

pub(crate) struct Encoder {
    kind: Kind,
    bytes: Vec<u8>,
}

impl Encoder {
    pub(crate) fn new<C: KeyCurve>(kind: Kind) -> Self {
        Self::with_version::<C>(kind, kind.newest_version())
    }

    /// For a kind that holds a shape, whose version says whether there are weights.
    pub(crate) fn for_shape<C: KeyCurve>(kind: Kind, shape: Shape) -> Self {
        let version = if shape.has_weights() { WITH_WEIGHTS } else { 1 };
        Self::with_version::<C>(kind, version)
    }

    pub(crate) fn with_version<C: KeyCurve>(kind: Kind, version: u8) -> Self {
        let mut bytes = Vec::with_capacity(MAX_WORD_BYTES);
        bytes.extend(kind.prefix());
        bytes.extend([version, C::TAG]);
        Self { kind, bytes }
    }

    pub(crate) fn put(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Writes the low `N` bytes. The limits on shapes keep every number within its field.
    pub(crate) fn number<const N: usize>(&mut self, number: usize) {
        self.put(&(number as u64).to_le_bytes()[..N]);
    }

    pub(crate) fn points<'a, C: GroupEncoding + 'a>(
        &mut self,
        points: impl IntoIterator<Item = &'a C>,
    ) {
        for point in points {
            self.put(point.to_bytes().as_ref());
        }
    }

    pub(crate) fn scalars<F: PrimeField>(&mut self, scalars: &[F]) {
        for scalar in scalars {
            self.put(&element_bytes(scalar));
        }
    }

    /// Bytes with their length in front.
    pub(crate) fn part(&mut self, bytes: &[u8]) {
        self.number::<4>(bytes.len());
        self.put(bytes);
    }

    pub(crate) fn shape(&mut self, shape: Shape) {
        self.number::<4>(shape.arity());
        self.number::<1>(shape.depth());
        self.number::<2>(1 + shape.attributes());
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        self.bytes
    }

    pub(crate) fn finish_with_checksum<const N: usize>(mut self) -> Vec<u8> {
        self.put(&checksum::<N>(&self.bytes));
        self.bytes
    }

    /// Runs in constant time, and leaves no copy behind.
    pub(crate) fn finish_as_word(self) -> Zeroizing<String> {
        let prefix_len = self.kind.prefix().len();
        let bytes = Zeroizing::new(self.finish_with_checksum::<WORD_CHECKSUM_LEN>());
        let (prefix, body) = bytes.split_at(prefix_len);
        let mut word = vec![0; prefix_len + 2 * body.len()];
        word[..prefix_len].copy_from_slice(prefix);
        base16ct::lower::encode(body, &mut word[prefix_len..]).expect("it has room");
        Zeroizing::new(String::from_utf8(word).expect("it is ASCII"))
    }
}

pub(crate) struct Decoder<'a> {
    kind: Kind,
    pub(crate) version: u8,
    whole: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Decoder<'a> {
    pub(crate) fn new<C: KeyCurve>(kind: Kind, whole: &'a [u8]) -> Result<Self, Error> {
        let rest = kind.strip(whole)?;
        let Some((&[version, curve], rest)) = rest.split_first_chunk() else {
            return Err(kind.malformed("it is cut short"));
        };
        kind.check_version(version)?;
        check_curve::<C>(curve).map_err(|cause| kind.malformed(cause))?;
        Ok(Self {
            kind,
            version,
            whole,
            rest,
        })
    }

    /// Reads a word with `read`, which must use all of it.
    pub(crate) fn word<C: KeyCurve, T>(
        kind: Kind,
        word: &str,
        read: impl FnOnce(&mut Decoder<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let digits = kind.strip(word.as_bytes())?;
        if word.contains(['\r', '\n']) {
            return Err(kind.malformed("it has a line end; read a file with `from_file_bytes`"));
        }
        let prefix = kind.prefix();
        let mut buffer = Zeroizing::new([0; MAX_WORD_BYTES]);
        buffer[..prefix.len()].copy_from_slice(&prefix);
        let decoded = base16ct::lower::decode(digits, &mut buffer[prefix.len()..]);
        let len = decoded.map(<[u8]>::len).map_err(|error| match error {
            base16ct::Error::InvalidEncoding => kind.malformed("it is not all lower-case hex"),
            base16ct::Error::InvalidLength => kind.malformed("it has the wrong length"),
        })?;
        let mut decoder = Decoder::new::<C>(kind, &buffer[..prefix.len() + len])?;
        decoder.checksum::<WORD_CHECKSUM_LEN>()?;
        let value = read(&mut decoder)?;
        decoder.finish().map(|()| value)
    }

    /// Checks and removes the last `N` bytes.
    pub(crate) fn checksum<const N: usize>(&mut self) -> Result<(), Error> {
        let (rest, sum) = self
            .rest
            .split_last_chunk::<N>()
            .ok_or_else(|| self.cut_short())?;
        self.rest = rest;
        match checksum::<N>(&self.whole[..self.whole.len() - N])
            .ct_eq(sum)
            .into()
        {
            true => Ok(()),
            false => Err(self
                .kind
                .malformed("its checksum is wrong, so it is damaged or cut short")),
        }
    }

    pub(crate) fn take(&mut self, len: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..len).ok_or_else(|| self.cut_short())
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|i| bytes[i]))
    }

    /// `count` strings of 32 bytes, borrowed so that a false count allocates nothing.
    pub(crate) fn elements(&mut self, count: usize) -> Result<&'a [[u8; 32]], Error> {
        Ok(self.take(count.saturating_mul(32))?.as_chunks().0)
    }

    pub(crate) fn number<const N: usize>(&mut self) -> Result<usize, Error> {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(self.take(N)?);
        Ok(u64::from_le_bytes(bytes).try_into().unwrap_or(usize::MAX))
    }

    pub(crate) fn shape(&mut self) -> Result<Shape, Error> {
        let arity = self.number::<4>()?;
        let depth = self.number::<1>()?;
        let attributes = self.number::<2>()?.checked_sub(1);
        let attributes = attributes.ok_or_else(|| self.kind.malformed("its leaves have no key"))?;
        let shape = Shape::new(arity, depth).and_then(|shape| shape.with_attributes(attributes));
        let shape = shape.map_err(|error| self.kind.malformed(error.to_string()))?;
        Ok(match self.version {
            WITH_WEIGHTS => shape.with_weights(),
            _ => shape,
        })
    }

    pub(crate) fn point<C: TreeCurve>(&mut self) -> Result<C, Error> {
        let encoding = split_point::<C>(&mut self.rest).ok_or_else(|| self.cut_short())?;
        let point = C::from_bytes(&encoding).into_option();
        point.ok_or_else(|| self.kind.malformed(NOT_A_POINT))
    }

    /// Compressed points that [`decompress`](Self::decompress) has yet to check.
    pub(crate) fn encodings<C: TreeCurve>(&mut self, count: usize) -> Result<Vec<C::Repr>, Error> {
        let mut next = || split_point::<C>(&mut self.rest);
        let encodings: Option<_> = (0..count).map(|_| next()).collect();
        encodings.ok_or_else(|| self.cut_short())
    }

    /// As [`point`](Self::point), for many.
    pub(crate) fn decompress<C: TreeCurve>(&self, encodings: &[C::Repr]) -> Result<Vec<C>, Error> {
        let chunks: Vec<_> = encodings.chunks(POINTS_AT_ONCE).collect();
        let points = parallel::map(&chunks, |chunk| decode_points_vartime::<C>(chunk));
        let points: Option<_> = points.into_iter().flatten().collect();
        points.ok_or_else(|| self.kind.malformed(NOT_A_POINT))
    }

    pub(crate) fn scalar<F: PrimeField>(&mut self) -> Result<F, Error> {
        let scalar = element_from(&self.array()?);
        scalar.ok_or_else(|| self.kind.malformed("a scalar is out of range"))
    }

    pub(crate) fn scalars<F: PrimeField>(&mut self, count: usize) -> Result<Vec<F>, Error> {
        (0..count).map(|_| self.scalar()).collect()
    }

    pub(crate) fn part(&mut self) -> Result<Vec<u8>, Error> {
        let len = self.number::<4>()?;
        Ok(self.take(len)?.to_vec())
    }

    pub(crate) fn check_len(&self, limit: usize) -> Result<(), Error> {
        match self.whole.len() <= limit {
            true => Ok(()),
            false => Err((self.kind).malformed(format!("it is over the limit of {limit} bytes"))),
        }
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        match self.rest.len() {
            0 => Ok(()),
            1 => Err(self.kind.malformed("1 byte follows its end")),
            extra => Err(self.kind.malformed(format!("{extra} bytes follow its end"))),
        }
    }

    fn cut_short(&self) -> Error {
        self.kind.malformed("it is cut short")
    }
}
