//! Names as references: the lists that define them, the places that use them, and renaming one.

/// The names that something can refer to, such as the rows of a table or a recipe's pieces.
#[derive(Clone, Debug, PartialEq)]
pub struct NameList {
    /// The table's key, or another word that the command line knows the list by.
    pub key: String,
    /// What one entry is called in a message.
    pub noun: String,
    pub names: Vec<String>,
    /// Whether a name that the list lacks refers to nothing. It is false if such names may be made elsewhere.
    pub is_exhaustive: bool,
}

impl NameList {
    pub fn new(key: &str, noun: &str, names: Vec<String>) -> Self {
        Self { key: key.to_owned(), noun: noun.to_owned(), names, is_exhaustive: true }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| is_same_name(known, name))
    }
}

/// Compares two names, ignoring letter case and surrounding spaces.
pub fn is_same_name(one: &str, other: &str) -> bool {
    let (one, other) = (one.trim(), other.trim());
    one.eq_ignore_ascii_case(other) || !one.is_ascii() && one.to_lowercase() == other.to_lowercase()
}

/// Splits a list of names at its commas or semicolons.
pub fn listed_names(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split([',', ';']).map(str::trim).filter(|name| !name.is_empty())
}

/// Returns what follows the word `not`, if the entry of a list starts with it.
pub fn without_not(entry: &str) -> Option<&str> {
    entry.split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case("not")).map(|(_, name)| name.trim())
}

/// What a name in some content, pin or input stands for.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    /// The keys of the lists that may define the name.
    pub lists: &'static [&'static str],
    /// Whether it is a fault when no list defines the name. An optional name is only updated by renames.
    pub is_required: bool,
}

impl Reference {
    pub const fn required(lists: &'static [&'static str]) -> Self {
        Self { lists, is_required: true }
    }

    pub const fn optional(lists: &'static [&'static str]) -> Self {
        Self { lists, is_required: false }
    }
}

/// A callback that receives every name that something uses, and may return a replacement. Renaming and the search
/// for dangling names are both visitors, so neither can miss a use that the other finds.
pub struct NameVisitor<'a>(pub &'a mut dyn FnMut(Reference, &str) -> Option<String>);

impl NameVisitor<'_> {
    /// Visits one name. An empty name refers to nothing, and is skipped.
    pub fn visit<S: AsRef<str> + From<String>>(&mut self, reference: Reference, name: &mut S) {
        if !name.as_ref().is_empty()
            && let Some(new) = (self.0)(reference, name.as_ref())
        {
            *name = new.into();
        }
    }

    /// Visits each name of a list, apart from those that `is_word` says are no references.
    pub fn visit_list(&mut self, reference: Reference, list: &mut String, is_word: impl Fn(&str) -> bool) {
        let mut is_changed = false;
        let visited = listed_names(list).map(|entry| {
            let name = without_not(entry).unwrap_or(entry);
            let new = if is_word(name) { None } else { (self.0)(reference, name) };
            is_changed |= new.is_some();
            format!("{}{}", &entry[..entry.len() - name.len()], new.as_deref().unwrap_or(name))
        });
        let visited: Vec<String> = visited.collect();
        if is_changed {
            *list = visited.join(", ");
        }
    }
}

/// A new name for an entry of one list.
#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    /// The key of a [`NameList`].
    pub list: String,
    pub from: String,
    pub to: String,
}

impl Rename {
    /// Runs `visit` with the visitor that does this rename.
    pub fn apply(&self, visit: impl FnOnce(&mut NameVisitor)) {
        visit(&mut NameVisitor(&mut |reference, name| {
            (reference.lists.contains(&&*self.list) && is_same_name(name, &self.from)).then(|| self.to.clone())
        }));
    }

    /// Returns the renamed key of a parameter or a metric, or `None` if the key lacks the old name. Such a key is
    /// `TABLE.ROW.COLUMN`, or `BOT.COLUMN` for a bot's result.
    pub fn key(&self, key: &str) -> Option<String> {
        let (owner, column) = key.rsplit_once('.')?;
        let table = if self.list == "bots" { String::new() } else { format!("{}.", self.list) };
        is_same_name(owner, &format!("{table}{}", self.from)).then(|| format!("{table}{}.{column}", self.to))
    }
}
