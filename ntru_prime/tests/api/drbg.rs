//! NIST's AES-256 CTR_DRBG with no derivation function, from which the known answers are drawn.

use std::convert::Infallible;

use aes::Aes256Enc;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use rand_core::{TryCryptoRng, TryRng, utils};

pub(crate) struct Drbg {
    key: [u8; 32],
    counter: u128,
    /// The IETF draft's vectors draw a list of words one word at a time.
    pub word_by_word: bool,
}

impl Drbg {
    pub(crate) fn new(seed: &[u8; 48]) -> Self {
        let mut drbg = Self {
            key: [0; 32],
            counter: 0,
            word_by_word: false,
        };
        drbg.update(seed);
        drbg
    }

    fn keystream(&mut self, out: &mut [u8]) {
        let cipher = Aes256Enc::new(&self.key.into());
        for chunk in out.chunks_mut(16) {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            cipher.encrypt_block(&mut block);
            chunk.copy_from_slice(&block[..chunk.len()]);
        }
    }

    fn update(&mut self, data: &[u8; 48]) {
        let mut state = [0; 48];
        self.keystream(&mut state);
        state
            .iter_mut()
            .zip(data)
            .for_each(|(byte, data)| *byte ^= data);
        self.key = *state.first_chunk().unwrap();
        self.counter = u128::from_be_bytes(*state.last_chunk().unwrap());
    }
}

impl TryRng for Drbg {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        let size = if self.word_by_word && out.len() == 4 * 761 {
            4
        } else {
            out.len()
        };
        for request in out.chunks_mut(size) {
            self.keystream(request);
            self.update(&[0; 48]);
        }
        Ok(())
    }
}

impl TryCryptoRng for Drbg {}
