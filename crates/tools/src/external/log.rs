//! The end of what a program has printed, in bounded memory however much that is.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::process::lock;

const MAX_LINES: usize = 500;
const MAX_LINE_BYTES: usize = 1000;

#[derive(Default)]
pub(super) struct Log(Mutex<Lines>);

#[derive(Default)]
struct Lines {
    last: VecDeque<String>,
    /// The number of lines that were ever added.
    count: usize,
}

impl Log {
    /// Adds a line, without the control characters by which it could steer a terminal. An empty line is left out.
    pub fn add(&self, bytes: &[u8]) {
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_LINE_BYTES)]);
        let mut line = text.trim_end().replace(char::is_control, " ");
        line.extend((bytes.len() > MAX_LINE_BYTES).then_some('…'));
        if line.is_empty() {
            return;
        }
        let mut lines = lock(&self.0);
        lines.count += 1;
        lines.last.push_back(line);
        if lines.last.len() > MAX_LINES {
            lines.last.pop_front();
        }
    }

    pub fn count(&self) -> usize {
        lock(&self.0).count
    }

    /// Returns the last `most` of the lines that came after the first `skipped`.
    pub fn last(&self, most: usize, skipped: usize) -> Vec<String> {
        let Lines { last, count } = &*lock(&self.0);
        last.iter().skip(last.len().saturating_sub(most.min(count - skipped))).cloned().collect()
    }

    pub fn clear(&self) {
        lock(&self.0).last.clear();
    }
}
