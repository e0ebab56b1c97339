//! The message and the scope that `prove` and `verify` are given.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use curve_trees::{Context, Message};

use crate::arguments::StatementOptions;
use crate::report::{Failure, Progress, shown, warn};

pub(crate) struct Statement<'a> {
    text: &'a str,
    /// In place of the text.
    file: Option<Message>,
    pub(crate) scope: Option<&'a [u8]>,
}

impl StatementOptions {
    /// Whichever came second would find standard input empty.
    pub(crate) fn check_beside(&self, members: &Option<PathBuf>) -> Result<(), Failure> {
        let is_input = |file: &Option<PathBuf>| file.as_deref() == Some(Path::new("-"));
        match is_input(members) && is_input(&self.message_file) {
            true => Err(Failure::input(
                "--members and --message-file cannot both be standard input",
            )),
            false => Ok(()),
        }
    }
}

impl<'a> Statement<'a> {
    pub(crate) fn read(options: &'a StatementOptions) -> Result<Self, Failure> {
        let scope = options.scope.as_deref().map(str::as_bytes);
        if scope == Some(b"") {
            warn(
                "the scope is empty, as an unset variable would make it; \
                 all of a key's proofs in the empty scope can be linked",
            );
        }
        let text = options.message.as_deref().unwrap_or_default();
        let file = options.message_file.as_deref().map(read_message);
        let file = file.transpose()?;
        Ok(Self { text, file, scope })
    }

    pub(crate) fn context(&self) -> Context<'_> {
        let context = self.file.as_ref().map_or(self.text.into(), Context::from);
        self.scope.map_or(context, |scope| context.in_scope(scope))
    }
}

fn read_message(path: &Path) -> Result<Message, Failure> {
    let message = match path.as_os_str() == "-" {
        true => Message::read(io::stdin().lock()),
        false => Progress::during(format!("reading {}", shown(path)), || {
            File::open(path).and_then(Message::read)
        }),
    };
    message.map_err(|error| Failure::in_file(path, error))
}
