//! The end of what a program has printed, in bounded memory however much that is.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::process::lock;

const MAX_LINES: usize = 500;
const MAX_LINE_BYTES: usize = 1000;

#[derive(Default)]
pub(super) struct Log(Mutex<VecDeque<String>>);

impl Log {
    /// Adds a line, without the control characters by which it could steer a terminal. An empty line is left out.
    pub fn add(&self, bytes: &[u8]) {
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_LINE_BYTES)]);
        let mut line = text.trim_end().replace(char::is_control, " ");
        line.extend((bytes.len() > MAX_LINE_BYTES).then_some('…'));
        let mut lines = lock(&self.0);
        lines.extend((!line.is_empty()).then_some(line));
        if lines.len() > MAX_LINES {
            lines.pop_front();
        }
    }

    pub fn last(&self, count: usize) -> Vec<String> {
        let lines = lock(&self.0);
        lines.iter().skip(lines.len().saturating_sub(count)).cloned().collect()
    }
}
