//! Recognises, reads and writes the files of a grammar's folder.

use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use levelwright_core::Error;
use levelwright_core::files::text::{self, Text};
use levelwright_rpg::{LogKey, Logs, NpcInputs, Rulebook, TableText, files};

use crate::files::Change;

#[derive(Clone, Debug)]
pub enum GrammarFile {
    Grammar(Rulebook),
    Table { name: String, table: Arc<TableText> },
    Logs(Box<Logs>),
}

impl GrammarFile {
    /// Returns `None` for a file of another sort. Spreadsheets end in `.txt` too, and levels in `.json`.
    pub fn open(path: &Path) -> Option<Result<Self, Error>> {
        const ENOUGH_TO_TELL: u64 = 1 << 16;
        // Only regular files are inspected, because a pipe can be read only once.
        let (extension, mut bytes) = (path.extension().filter(|_| path.is_file())?.to_ascii_lowercase(), Vec::new());
        std::fs::File::open(path).ok()?.take(ENOUGH_TO_TELL).read_to_end(&mut bytes).ok()?;
        let start = encoding_rs::UTF_8.decode(&bytes).0.to_lowercase();
        let has_key = |key: &&str| start.contains(&format!("\"{}\"", key.to_lowercase()));
        let read: fn(&Path, &Text) -> Result<Self, Error> = match extension.to_str()? {
            "txt" if !start.contains(":=") => return None,
            "txt" | "grammar" => |path, text| files::read(path, text).map(Self::Grammar),
            "json" if has_key(&"format") && has_key(&"kind") => return None,
            "json" if start.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{')) => {
                |path, text| {
                    let (name, table) = (path.file_name().unwrap_or_default(), TableText::new(text.as_str()));
                    table
                        .error()
                        .map_or(Ok(Self::Table { name: name.to_string_lossy().into(), table: table.into() }), Err)
                }
            }
            "json" if LogKey::NAMES.iter().any(has_key) => |_, text| Ok(Self::Logs(files::read_logs(text)?.into())),
            _ => return None,
        };
        Some(text::read(path, |text| read(path, text)))
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Grammar(_) => "grammar",
            Self::Table { .. } => "table of records",
            Self::Logs(_) => "log file",
        }
    }

    pub fn put_in(self, own: &mut NpcInputs) {
        match self {
            Self::Grammar(rulebook) => own.rulebook = rulebook,
            Self::Table { name, table } => {
                own.rulebook = own.rulebook.with_table(own.rulebook.find_file(&name).unwrap_or(&name), table);
            }
            Self::Logs(logs) => own.logs = *logs,
        }
    }

    /// Returns the writes that save the grammar, its tables and the logs in the form that `--input` reads.
    pub fn all_in(folder: &Path, NpcInputs { rulebook, logs }: &NpcInputs) -> Vec<Change> {
        let name = Path::new(rulebook.name()).file_name().unwrap_or(OsStr::new("npc.grammar"));
        let tables = rulebook.files().iter().filter_map(|file| Some((folder.join(file), &*rulebook.table(file)?.text)));
        let logs_name = if rulebook.find_file("logs.json").is_some() { "player-logs.json" } else { "logs.json" };
        let logs = logs.to_json();
        let files = tables.chain([(folder.join(name), rulebook.text()), (folder.join(logs_name), &logs)]);
        files.map(|(path, text)| Change::write(path, text)).collect()
    }
}
