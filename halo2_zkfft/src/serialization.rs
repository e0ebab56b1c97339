//! Serde for proofs, commitments and openings: their canonical bytes, as lower-case hex in text
//! formats. There an opening has its prefix too.

use std::fmt;
use std::marker::PhantomData;

use ff::PrimeField;
use halo2_arith::CurveAffine;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serdect::slice::{deserialize_hex_or_bin_vec, serialize_hex_lower_or_bin};
use zeroize::Zeroizing;

use crate::{Commitment, Opening, Proof};

macro_rules! through_bytes {
    ($name:ident) => {
        impl<C: CurveAffine> Serialize for $name<C> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serialize_hex_lower_or_bin(&self.to_bytes(), serializer)
            }
        }

        impl<'de, C: CurveAffine> Deserialize<'de> for $name<C> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let bytes = deserialize_hex_or_bin_vec(deserializer)?;
                Self::from_bytes(&bytes).map_err(de::Error::custom)
            }
        }
    };
}

through_bytes!(Commitment);
through_bytes!(Proof);

/// Writes the secret in the clear. The serialiser's own buffers are not wiped.
impl<F: PrimeField> Serialize for Opening<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.serialize_str(&self.to_secret_text().map_err(ser::Error::custom)?),
            false => {
                serializer.serialize_bytes(&self.to_secret_bytes().map_err(ser::Error::custom)?)
            }
        }
    }
}

impl<'de, F: PrimeField> Deserialize<'de> for Opening<F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Some formats lend out only short strings, so these ask for one of their own.
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_string(OpeningVisitor(PhantomData)),
            false => deserializer.deserialize_byte_buf(OpeningVisitor(PhantomData)),
        }
    }
}

/// Wipes the buffers that it is given, which `serdect`'s visitors do not.
struct OpeningVisitor<F>(PhantomData<F>);

impl<F: PrimeField> de::Visitor<'_> for OpeningVisitor<F> {
    type Value = Opening<F>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an opening's secret text or bytes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_string<E: de::Error>(self, text: String) -> Result<Self::Value, E> {
        self.visit_str(&Zeroizing::new(text))
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Opening::from_secret_bytes(bytes).map_err(E::custom)
    }

    fn visit_byte_buf<E: de::Error>(self, bytes: Vec<u8>) -> Result<Self::Value, E> {
        self.visit_bytes(&Zeroizing::new(bytes))
    }
}
