//! Text in any common encoding, as lines of bounded length that end in LF, CRLF or CR.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::input::text_encoding;

pub(super) const MAX_LINES: u32 = 1 << 26;
pub(super) const MAX_LINE_LEN: usize = 4096;

/// The same text as UTF-8, without a byte-order mark.
pub(super) fn decoded<'a>(mut source: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let mut start = Vec::new();
    source.by_ref().take(3).read_to_end(&mut start)?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder
        .encoding(Some(text_encoding(&start)))
        .strip_bom(true);
    Ok(decoder.build(io::Cursor::new(start).chain(source)))
}

pub(crate) struct Lines<'a> {
    source: Box<dyn BufRead + 'a>,
    pub(super) number: u32,
    after_cr: bool,
    bytes: Vec<u8>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(source: impl Read + 'a) -> io::Result<Self> {
        decoded(source).map(Self::of_utf8)
    }

    pub(super) fn of_utf8(source: impl Read + 'a) -> Self {
        Self {
            source: Box::new(BufReader::with_capacity(1 << 16, source)),
            number: 0,
            after_cr: false,
            bytes: Vec::new(),
        }
    }

    /// That of the last line read, from 1.
    pub(crate) fn number(&self) -> u32 {
        self.number
    }

    /// Returns whether the line had an end, so that another may follow.
    pub(crate) fn read(&mut self, line: &mut String) -> io::Result<bool> {
        self.bytes.clear();
        self.number += 1;
        if self.number > MAX_LINES {
            return Err(io::Error::other(format!("it has over {MAX_LINES} lines")));
        }
        if self.after_cr && self.source.fill_buf()?.first() == Some(&b'\n') {
            self.source.consume(1);
        }
        loop {
            let buffer = self.source.fill_buf()?;
            let end = buffer.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            let len = end.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..len]);
            if self.bytes.len() > MAX_LINE_LEN {
                let cause = format!(
                    "line {}: it is over {MAX_LINE_LEN} bytes long; put one entry on each line",
                    self.number
                );
                return Err(io::Error::other(cause));
            }
            self.after_cr = buffer.get(len) == Some(&b'\r');
            self.source.consume(len + usize::from(end.is_some()));
            if end.is_some() || len == 0 {
                line.clear();
                line.push_str(&String::from_utf8_lossy(&self.bytes));
                return Ok(end.is_some());
            }
        }
    }
}
