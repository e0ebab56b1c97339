//! The arguments of `ctree`, with their numbers, times and conditions. Zero bytes part them.
#![no_main]

// `ctree` has no library, so its modules are compiled again here, where not all of them is used.
#[allow(dead_code, unused_imports)]
#[path = "../../src"]
mod ctree {
    pub(crate) mod arguments;
    pub(crate) mod report;
}

use clap::Parser;
use ctree_fuzz::membership::shape;
use ctree_fuzz::seed;

use ctree::arguments::{Arguments, Command};
use ctree::report::{self, shown};

fn parse(arguments: impl Iterator<Item = String>) -> Result<Arguments, clap::Error> {
    Arguments::try_parse_from(["ctree".to_owned()].into_iter().chain(arguments))
}

fn samples() -> [String; 9] {
    let digits = "0123456789abcdef".repeat(4);
    let fingerprint = &digits[..40];
    let lines = [
        "demo|--members|1000|--json",
        "tree|create|t|--members|m|--capacity|2^20",
        "prove|--path|p|--key|k|--message|m|--out|o|--where|a1<2008|--where|a2 in 31, 44",
        "verify|p|--tree|t|--message|m|--scope|s|--uses|2^4|--at-least|1,000,000|--window|15m",
        "verify|p|--root|r|--message|m|--where| A1 >= 18|--where|a2==44",
        "attributes|issue|t|r|--challenge|c|--value|44|--out|o",
        "poll|serve|p|--ballots|b|--listen|[::1]:80",
        &format!("poll|vote|p|--key|k|--answer|a|--out|o|--fingerprint|{fingerprint}"),
        &format!("poll|tally|p|b|--receipt|{digits}"),
    ];
    lines.map(|line| {
        if let Err(error) = parse(line.split('|').map(String::from)) {
            panic!("{line}: {error}");
        }
        line.replace('|', "\0")
    })
}

libfuzzer_sys::fuzz_target!(init: seed!(samples()), |bytes: &[u8]| {
    let line = String::from_utf8_lossy(bytes);
    let shape = shape().with_weights().with_attributes(2).unwrap();
    match parse(line.split('\0').map(String::from)).map(|arguments| arguments.command) {
        Ok(Command::Prove(prove)) => _ = prove.terms.for_shape(shape),
        Ok(Command::Verify(verify)) => _ = verify.terms.for_shape(shape),
        Ok(_) => {}
        // This is the error that the user sees, and it must not steer a terminal.
        Err(_) => {
            if let Err(error) = parse(line.split('\0').map(|word| shown(word.as_ref()))) {
                let message = error.to_string();
                assert!(!message.contains(|c: char| c.is_control() && c != '\n'), "{message:?}");
            }
        }
    }
});
