//! Serde for nullifiers: their 32 bytes, as 64 hex digits in text formats.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serdect::slice::{deserialize_hex_or_bin_vec, serialize_hex_lower_or_bin};

use crate::{Kind, Nullifier};

impl Serialize for Nullifier {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_hex_lower_or_bin(&self.to_bytes(), serializer)
    }
}

impl<'de> Deserialize<'de> for Nullifier {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = deserialize_hex_or_bin_vec(deserializer)?;
        let cause = || format!("it has {} bytes, not 32", bytes.len());
        let wrong_len = |_| de::Error::custom(Kind::Nullifier.malformed(cause()));
        bytes[..]
            .try_into()
            .map(Self::from_bytes)
            .map_err(wrong_len)
    }
}
