//! RustCrypto's traits.

use hybrid_array::sizes::{U32, U1039, U1158, U1763};
use rand_core::CryptoRng;

use super::{Ciphertext, PublicKey, SecretKey};

/// Names this KEM to code that is generic over [`kem::Kem`]. Those traits hand out secrets as plain
/// arrays, which the caller must clear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sntrup761;

impl kem::Kem for Sntrup761 {
    type DecapsulationKey = SecretKey;
    type EncapsulationKey = PublicKey;
    type SharedKeySize = U32;
    type CiphertextSize = U1039;
}

impl kem::KeySizeUser for PublicKey {
    type KeySize = U1158;
}

impl kem::Encapsulate for PublicKey {
    type Kem = Sntrup761;

    fn encapsulate_with_rng<R: CryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> (kem::Ciphertext<Sntrup761>, kem::SharedKey<Sntrup761>) {
        let (ciphertext, secret) = PublicKey::encapsulate(self, rng);
        (ciphertext.0.into(), (*secret.as_bytes()).into())
    }
}

impl kem::KeySizeUser for SecretKey {
    type KeySize = U1763;
}

impl kem::TryKeyInit for SecretKey {
    fn new(key: &kem::Key<Self>) -> Result<Self, kem::InvalidKey> {
        Self::from_bytes(key).map_err(|_| kem::InvalidKey)
    }
}

impl kem::KeyExport for SecretKey {
    fn to_bytes(&self) -> kem::Key<Self> {
        (*self.as_bytes()).into()
    }
}

impl kem::Decapsulator for SecretKey {
    type Kem = Sntrup761;

    fn encapsulation_key(&self) -> &PublicKey {
        self.public_key()
    }
}

impl kem::Decapsulate for SecretKey {
    fn decapsulate(&self, ciphertext: &kem::Ciphertext<Sntrup761>) -> kem::SharedKey<Sntrup761> {
        (*SecretKey::decapsulate(self, &Ciphertext(ciphertext.0)).as_bytes()).into()
    }
}
