//! What a proof is bound to besides its root: a message, and perhaps a scope.

use std::fmt;
use std::io::{self, Read};

use crate::hash::{Digest, hash_stream};

/// A longer message enters a proof as its digest, so that it can be read as a stream.
const LONGEST_WHOLE_MESSAGE: usize = 1 << 17;

/// What a proof is for: a message, and perhaps a scope. Bytes and a [`Message`] convert to a message
/// with no scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context<'a> {
    pub(crate) message: Form<&'a [u8]>,
    pub(crate) scope: Option<&'a [u8]>,
}

/// How a message is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form<Bytes> {
    Whole(Bytes),
    Digest(Digest),
}

impl<'a> Context<'a> {
    /// A message with no scope. A member can then prove any number of times, unlinkably.
    pub fn new(message: &'a [u8]) -> Self {
        Self {
            message: Form::Whole(message),
            scope: None,
        }
    }

    /// Makes the proof show its key's [`Nullifier`](crate::Nullifier) for this scope, which should name
    /// the application and the occasion. Two applications with one scope can link their users.
    #[must_use]
    pub fn in_scope(self, scope: &'a [u8]) -> Self {
        Self {
            scope: Some(scope),
            ..self
        }
    }

    /// The same context, with its digest in place of a long message.
    pub(crate) fn condensed(self) -> Self {
        match self.message {
            Form::Whole(bytes) if bytes.len() > LONGEST_WHOLE_MESSAGE => Self {
                message: Form::Digest(digest(bytes).expect("reading a slice cannot fail")),
                ..self
            },
            _ => self,
        }
    }

    pub(crate) fn is_condensed(&self) -> bool {
        matches!(self.message, Form::Digest(_))
    }

    /// The message or its digest. Whatever hashes this must also hash which of them it is.
    pub(crate) fn message_bytes(&self) -> &[u8] {
        match &self.message {
            Form::Whole(bytes) => bytes,
            Form::Digest(digest) => digest,
        }
    }
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Context<'a> {
    fn from(message: &'a T) -> Self {
        Self::new(message.as_ref())
    }
}

/// A message of any size, read once and kept in at most 128 KiB.
///
/// It stands for its bytes: a proof that is made with one of the two verifies with the other.
#[derive(Clone, PartialEq, Eq)]
pub struct Message(Form<Vec<u8>>);

impl Message {
    /// Reads `source` to its end.
    pub fn read(mut source: impl Read) -> io::Result<Self> {
        let mut start = Vec::new();
        let limit = LONGEST_WHOLE_MESSAGE as u64 + 1;
        source.by_ref().take(limit).read_to_end(&mut start)?;
        Ok(Self(match start.len() <= LONGEST_WHOLE_MESSAGE {
            true => Form::Whole(start),
            false => Form::Digest(digest(start.chain(source))?),
        }))
    }
}

impl<'a> From<&'a Message> for Context<'a> {
    fn from(message: &'a Message) -> Self {
        let message = match &message.0 {
            Form::Whole(bytes) => Form::Whole(&bytes[..]),
            Form::Digest(digest) => Form::Digest(*digest),
        };
        Self {
            message,
            scope: None,
        }
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Message").finish_non_exhaustive()
    }
}

fn digest(message: impl Read) -> io::Result<Digest> {
    hash_stream("message", message)
}
