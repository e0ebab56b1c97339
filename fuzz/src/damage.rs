//! Databases are too long to be inputs, so their targets' inputs are changes to a sound file.

use std::panic;

/// Each change is three bytes of place, and one whose bits are flipped there.
pub fn damaged(sound: &[u8], changes: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for &[low, middle, high, bits] in changes.as_chunks().0 {
        let place = u32::from_le_bytes([low, middle, high, 0]) as usize;
        bytes[place % sound.len()] ^= bits;
    }
    bytes
}

/// libFuzzer stops at any panic, but `redb`'s are meant to be caught and become errors. One that is
/// not caught still stops it.
pub fn let_redb_unwind() {
    let stop = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !panic
            .location()
            .is_some_and(|at| at.file().contains("redb"))
        {
            stop(panic);
        }
    }));
}
