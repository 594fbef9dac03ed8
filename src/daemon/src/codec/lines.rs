//! Lines as Java's `readLine` finds them.

use std::borrow::Cow;

use super::Close;

const LONGEST_LINE: usize = 4096;

pub(crate) struct Line<'a> {
    pub text: Cow<'a, str>,
    pub ends_in_lone_lf: bool,
}

/// A line ends at its CR or LF. An LF straight after a CR is skipped, even if it comes later.
#[derive(Default)]
pub(crate) struct Lines {
    after_cr: bool,
}

impl Lines {
    pub fn next<'a>(&mut self, input: &mut &'a [u8]) -> Result<Option<Line<'a>>, Close> {
        self.skip_lf(input);
        let Some(end) = memchr::memchr2(b'\r', b'\n', &input[..input.len().min(LONGEST_LINE + 1)]) else {
            if input.len() > LONGEST_LINE {
                return Err(Close::BadMessage(format!(
                    "a line is longer than the limit of {LONGEST_LINE} bytes"
                )));
            }
            return Ok(None);
        };
        let line =
            Line { text: String::from_utf8_lossy(&input[..end]), ends_in_lone_lf: input[end] == b'\n' };
        (*input, self.after_cr) = (&input[end + 1..], !line.ends_in_lone_lf);
        self.skip_lf(input);
        Ok(Some(line))
    }

    fn skip_lf(&mut self, input: &mut &[u8]) {
        if !input.is_empty() && std::mem::take(&mut self.after_cr) {
            *input = input.strip_prefix(b"\n").unwrap_or(input);
        }
    }
}
