//! Shell completions and man pages, made from the definitions that `--help` prints.

use std::fs;
use std::path::Path;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use serde_json::json;

use crate::arguments::Arguments;
use crate::output::{Output, Product};
use crate::report::{Failure, answer, note, shown};

pub(crate) fn completions(shell: Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "ctree", &mut script);
    let script = String::from_utf8_lossy(&script);
    answer(script.trim_end(), json!({ "script": script }))
}

pub(crate) fn man_pages(folder: &Path, force: bool) -> Result<(), Failure> {
    fs::create_dir_all(folder)
        .map_err(|error| Failure::in_file(folder, format!("cannot make this folder: {error}")))?;

    let mut ctree = Arguments::command().disable_help_subcommand(true);
    ctree.build();
    let (files, pages): (Vec<_>, Vec<_>) = (with_descendants(&ctree).into_iter())
        .map(man_page)
        .map(|(name, page)| (folder.join(name), page))
        .unzip();

    // One page that may not be replaced stops them all.
    let outputs = (files.iter()).map(|file| Output::of(file, Product::ManPage, force));
    let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
    for (output, page) in outputs.into_iter().zip(&pages) {
        output.write(page)?;
    }
    note(format!("{} holds {} man pages", shown(folder), files.len()));
    let files: Vec<_> = files.iter().map(|file| shown(file)).collect();
    answer("", json!({ "files": files }))
}

fn with_descendants(command: &Command) -> Vec<&Command> {
    let descendants = command.get_subcommands().flat_map(with_descendants);
    [command].into_iter().chain(descendants).collect()
}

/// The page's file name, and its text.
fn man_page(command: &Command) -> (String, Vec<u8>) {
    // Left to `Man`, the examples' lines would run together as one paragraph.
    let man = Man::new(command.clone().after_help(None::<&str>));
    let man = man.source(concat!("ctree ", env!("CARGO_PKG_VERSION")));
    let mut page = Vec::new();
    man.render(&mut page).expect("a vector takes every write");
    page.extend(examples_section(command).to_roff().bytes());
    (man.get_filename(), page)
}

fn examples_section(command: &Command) -> Roff {
    let help = command.get_after_help().map(ToString::to_string);
    let mut section = Roff::new();
    section.control("SH", ["EXAMPLES"]).control("nf", []);
    for line in help.iter().flat_map(|help| help.lines()) {
        if !matches!(line, "Example:" | "Examples:") {
            section.text([roman(line)]);
        }
    }
    section.control("fi", []);
    section
}
