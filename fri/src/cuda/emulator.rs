//! A stand-in for the card: the kernels' source, compiled as C++ for the host.
#![allow(unsafe_code)]

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use libloading::Library;

use super::{ARGUMENTS, Buffer, Device, KERNELS};
use crate::Error;

/// Fills new memory and a margin round it, so that stray reads change proofs and stray writes show.
const POISON: u64 = 0xdead_beef_0bad_f00d;
const MARGIN: usize = 64;

pub(super) struct Emulator {
    library: Library,
    pub(super) downloaded_words: Arc<AtomicUsize>,
}

impl Emulator {
    pub(super) fn compile(source: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [input, output] = ["kernels.cpp", "kernels.so"].map(|name| folder.path().join(name));
        std::fs::write(&input, source).unwrap();
        let flags = "-std=c++17 -O1 -shared -fPIC -Wall -Wextra -Wconversion -Wshadow -Werror";
        let status = Command::new("c++")
            .args(flags.split(' '))
            .arg(input)
            .arg("-o")
            .arg(&output)
            .status();
        assert!(status.expect("these tests need a C++ compiler").success());
        // SAFETY: the library has no initialisers.
        let library = unsafe { Library::new(&output) }.unwrap();
        Self {
            library,
            downloaded_words: Arc::default(),
        }
    }
}

impl Device for Emulator {
    fn allocate(&self, words: usize) -> Result<Box<dyn Buffer>, Error> {
        self.upload(&vec![POISON; words])
    }

    fn upload(&self, words: &[u64]) -> Result<Box<dyn Buffer>, Error> {
        assert!(!words.is_empty(), "the driver refuses empty buffers");
        let padded = [&[POISON; MARGIN], words, &[POISON; MARGIN]].concat();
        let words = padded.into_iter().map(AtomicU64::new).collect();
        Ok(Box::new(Memory {
            words,
            downloaded_words: self.downloaded_words.clone(),
        }))
    }

    fn launch(&self, kernel: &'static str, arguments: [u64; ARGUMENTS]) -> Result<(), Error> {
        assert!(
            KERNELS.contains(&kernel),
            "the driver would not have loaded {kernel}"
        );
        assert!(arguments[0] > 0, "the driver refuses empty grids");
        // SAFETY: every kernel has this signature, and the engine sizes its buffers.
        unsafe {
            self.library
                .get::<unsafe extern "C" fn(&[u64; ARGUMENTS])>(kernel)
                .unwrap()(&arguments)
        };
        Ok(())
    }
}

struct Memory {
    /// Atomic, because kernels write through a shared reference.
    words: Vec<AtomicU64>,
    downloaded_words: Arc<AtomicUsize>,
}

impl Buffer for Memory {
    fn address(&self) -> u64 {
        self.words[MARGIN..].as_ptr() as u64
    }

    fn download(&self) -> Result<Vec<u64>, Error> {
        let words = &self.words[MARGIN..self.words.len() - MARGIN];
        self.downloaded_words.fetch_add(words.len(), Relaxed);
        Ok(words.iter().map(|word| word.load(Relaxed)).collect())
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let mut margins = self.words[..MARGIN]
            .iter()
            .chain(&self.words[self.words.len() - MARGIN..]);
        assert!(
            margins.all(|word| word.load(Relaxed) == POISON),
            "a kernel wrote out of bounds"
        );
    }
}
