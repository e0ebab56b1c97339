//! The message and the scope that `prove` and `verify` are given.

use std::fs::File;
use std::io;

use curve_trees::{Context, Message};

use crate::arguments::StatementOptions;
use crate::report::{Failure, Progress, shown, warn};

pub(crate) struct Statement<'a> {
    message: Message,
    pub(crate) scope: Option<&'a [u8]>,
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
        let message = match &options.message_file {
            None => Message::read(text.as_bytes()).expect("reading a slice cannot fail"),
            Some(path) if path.as_os_str() == "-" => Message::read(io::stdin().lock())
                .map_err(|error| Failure::input(format!("standard input: {error}")))?,
            Some(path) => Progress::during(format!("reading {}", shown(path)), || {
                File::open(path).and_then(Message::read)
            })
            .map_err(|error| Failure::in_file(path, error))?,
        };
        Ok(Self { message, scope })
    }

    pub(crate) fn context(&self) -> Context<'_> {
        let context = Context::from(&self.message);
        self.scope.map_or(context, |scope| context.in_scope(scope))
    }
}
