//! Gives each 4,096 bytes of `redb`'s file a checksum, and checks it on every read.
//!
//! `redb` trusts the pages that it reads. One flipped bit can hide a key from it, have it write over
//! a page in use, or abort the process. Here it never sees a damaged byte, and a lookup still reads
//! only its own few pages.
//!
//! A crash can tear a block, but only of a commit that was never published. The exception is the
//! first, which `redb` rewrites in place. All that changes there lies within the file's first sector.

use std::ops::{Bound, Range};

use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

use super::damaged;
use crate::hash::hash;

/// The kind and the version, padded with zeros.
pub(super) const FRAME: &[u8; 16] = b"ctreeT\x02\0\0\0\0\0\0\0\0\0";
const CHECKSUM_LEN: usize = 16;
/// `redb`'s page, so that writing one page leaves all others alone.
const DATA_LEN: usize = 4096;
/// A checksum, and then the data.
const BLOCK_LEN: usize = CHECKSUM_LEN + DATA_LEN;

/// Offsets and lengths in its calls are those of the data alone.
#[derive(Debug)]
pub(super) struct CheckedBlocks(pub(super) FileBackend);

fn checksum(block: u64, data: &[u8]) -> [u8; CHECKSUM_LEN] {
    let digest = hash("block", [&block.to_le_bytes(), data]);
    std::array::from_fn(|i| digest[i])
}

fn start_of(block: u64) -> u64 {
    let offset = block.saturating_mul(BLOCK_LEN as u64);
    offset.saturating_add(FRAME.len() as u64)
}

/// Each block that `len` bytes from `offset` touch, and which part of its data.
fn pieces(offset: u64, len: usize) -> impl Iterator<Item = (u64, Range<usize>)> {
    let start = (offset % DATA_LEN as u64) as usize;
    let end = start + len;
    (0..end.div_ceil(DATA_LEN)).map(move |i| {
        let before = i * DATA_LEN;
        let part = start.saturating_sub(before)..(end - before).min(DATA_LEN);
        (offset / DATA_LEN as u64 + i as u64, part)
    })
}

/// `redb` locks its header's bytes. On Windows that stops others reading them, so the frame is
/// left out. Its other locks lie far past the end of any file.
fn past_frame(bound: Bound<u64>) -> Bound<u64> {
    bound.map(|offset| match offset < DATA_LEN as u64 {
        true => offset + FRAME.len() as u64,
        false => offset,
    })
}

impl CheckedBlocks {
    fn stored(&self, block: u64) -> Result<[u8; BLOCK_LEN], BackendError> {
        let mut stored = [0; BLOCK_LEN];
        self.0.read(start_of(block), &mut stored)?;
        Ok(stored)
    }
}

fn checked_data(block: u64, stored: &[u8; BLOCK_LEN]) -> Result<&[u8], BackendError> {
    let (sum, data) = stored.split_at(CHECKSUM_LEN);
    match sum == checksum(block, data) {
        true => Ok(data),
        false => Err(damaged().into()),
    }
}

impl StorageBackend for CheckedBlocks {
    fn len(&self) -> Result<u64, BackendError> {
        let blocks = self.0.len()?.saturating_sub(FRAME.len() as u64) / BLOCK_LEN as u64;
        Ok(blocks * DATA_LEN as u64)
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        if self.0.len()? == 0 {
            self.0.write(0, FRAME)?;
        }
        self.0.set_len(start_of(len.div_ceil(DATA_LEN as u64)))
    }

    fn read(&self, offset: u64, mut out: &mut [u8]) -> Result<(), BackendError> {
        for (block, part) in pieces(offset, out.len()) {
            let piece = out.split_off_mut(..part.len()).expect("the parts add up");
            piece.copy_from_slice(&checked_data(block, &self.stored(block)?)?[part]);
        }
        Ok(())
    }

    fn write(&self, offset: u64, mut data: &[u8]) -> Result<(), BackendError> {
        let mut blocks = Vec::with_capacity(data.len().div_ceil(DATA_LEN) * BLOCK_LEN);
        for (block, part) in pieces(offset, data.len()) {
            let mut stored = [0; BLOCK_LEN];
            if part.len() < DATA_LEN {
                stored = self.stored(block)?;
                // Damage in the part that stays must not get a fresh checksum.
                if stored != [0; BLOCK_LEN] {
                    checked_data(block, &stored)?;
                }
            }
            let whole = &mut stored[CHECKSUM_LEN..];
            let piece = data.split_off(..part.len()).expect("the parts add up");
            whole[part].copy_from_slice(piece);
            blocks.extend(checksum(block, whole));
            blocks.extend_from_slice(whole);
        }
        self.0.write(start_of(offset / DATA_LEN as u64), &blocks)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.0.sync_data()
    }

    fn close(&self) -> Result<(), BackendError> {
        self.0.close()
    }

    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool, BackendError> {
        self.0.try_lock_range(past_frame(start), past_frame(end))
    }

    fn try_lock_shared_range(
        &self,
        start: Bound<u64>,
        end: Bound<u64>,
    ) -> Result<bool, BackendError> {
        self.0
            .try_lock_shared_range(past_frame(start), past_frame(end))
    }

    fn lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<(), BackendError> {
        self.0.lock_range(past_frame(start), past_frame(end))
    }

    fn lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<(), BackendError> {
        self.0.lock_shared_range(past_frame(start), past_frame(end))
    }

    fn unlock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<(), BackendError> {
        self.0.unlock_range(past_frame(start), past_frame(end))
    }

    fn query_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool, BackendError> {
        self.0.query_lock_range(past_frame(start), past_frame(end))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::rng;

    const LEN: usize = 3 * DATA_LEN;

    fn zeroed() -> CheckedBlocks {
        let blocks = CheckedBlocks(FileBackend::new(tempfile::tempfile().unwrap()));
        blocks.set_len(LEN as u64).unwrap();
        blocks.write(0, &[0; LEN]).unwrap();
        blocks
    }

    #[test]
    fn any_writes_read_back_as_from_a_plain_file() {
        let (blocks, mut plain, mut rng) = (zeroed(), vec![0; LEN], rng(0));
        assert_eq!(blocks.len().unwrap(), LEN as u64);
        for turn in 0..200 {
            let start = rng.random_range(0..LEN);
            let part = &mut plain[start..rng.random_range(start..=LEN)];
            if turn % 2 == 0 {
                rng.fill(part);
                blocks.write(start as u64, part).unwrap();
            } else {
                let mut read = vec![0; part.len()];
                blocks.read(start as u64, &mut read).unwrap();
                assert!(read == part);
            }
        }
    }

    #[test]
    fn a_flipped_moved_or_zeroed_block_is_neither_read_nor_mended() {
        let blocks = zeroed();
        let mut flipped = blocks.stored(1).unwrap();
        flipped[BLOCK_LEN - 1] ^= 1;
        for damage in [flipped, blocks.stored(2).unwrap()] {
            blocks.0.write(start_of(1), &damage).unwrap();
            assert!(blocks.read(DATA_LEN as u64, &mut [0]).is_err());
            assert!(blocks.write(DATA_LEN as u64, &[0]).is_err());
        }
        blocks.0.write(start_of(1), &[0; BLOCK_LEN]).unwrap();
        assert!(blocks.read(DATA_LEN as u64, &mut [0]).is_err());
    }
}
