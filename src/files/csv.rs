//! CSV output, a line at a time, so that threads can write lines side by side.

use std::fmt::{Display, Write};

use crate::catalog::Level;
use crate::recipe::{ParamValue, Schema};

/// One record.
pub(crate) struct Line {
    writer: csv::Writer<Vec<u8>>,
    field: String,
}

impl Line {
    pub fn new() -> Self {
        let writer = csv::WriterBuilder::new().buffer_capacity(1024).from_writer(Vec::new());
        Self { writer, field: String::new() }
    }

    /// A number, or a word of our own.
    pub fn value(&mut self, value: impl Display) -> &mut Self {
        self.field.clear();
        write!(self.field, "{value}").expect("writing to memory cannot fail");
        self.writer.write_field(&self.field).expect("writing to memory cannot fail");
        self
    }

    /// Text that a designer may have typed. An apostrophe keeps a spreadsheet from running it.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        self.value(format_args!("{guard}{text}"))
    }

    /// The headings of [`Self::level`]'s columns.
    pub fn level_keys(&mut self, schema: &Schema) -> &mut Self {
        let keys = schema.params.iter().map(|param| &param.key).chain(schema.metrics.iter().map(|metric| &metric.key));
        keys.fold(self, |line, key| line.text(key))
    }

    /// A level's parameters, then its metrics.
    pub fn level(&mut self, level: &Level) -> &mut Self {
        let line = level.params.values().iter().fold(self, |line, value| line.value(value));
        level.metrics.values().iter().fold(line, |line, &value| line.value(ParamValue::Number(value)))
    }

    /// Empty cells in place of [`Self::level`].
    pub fn no_level(&mut self, schema: &Schema) -> &mut Self {
        (0..schema.params.len() + schema.metrics.len()).fold(self, |line, _| line.value(""))
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.writer.write_record(None::<&[u8]>).expect("writing to memory cannot fail");
        self.writer.into_inner().expect("writing to memory cannot fail")
    }
}
