//! Applying a rename to a recipe and its levels, and finding names that refer to nothing.

use levelwright_shooter::dungeon::placement;
use levelwright_shooter::species;
use std::fmt;
use std::sync::Arc;

use levelwright_core::{
    Error, Hint, NameList, NameVisitor, Problem, Reference, Rename, Table, Tables, find_name, is_same_name,
};
use levelwright_shooter::director::{Director, Model};

use super::{Content, Level, RatingModel, Recipe};

/// A name that is in use but is missing from its list.
#[derive(Clone, Debug, PartialEq)]
pub struct Dangling {
    pub list: NameList,
    pub name: String,
}

impl fmt::Display for Dangling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { list: NameList { key, noun, names, .. }, name } = self;
        write!(
            f,
            "the {noun} `{name}` is not in the table `{key}`{}",
            Hint::new(name, names.iter().map(String::as_str))
        )
    }
}

impl Recipe {
    /// Returns the row names of each table, followed by the recipe's other lists of names.
    #[doc(hidden)]
    pub fn name_lists(&self) -> Vec<NameList> {
        let own = self.inputs().own_name_lists();
        let has_list =
            |table: &&Table| !table.schema.is_one_row() && own.iter().all(|list| list.key != table.schema.key);
        let list_of = |Table { schema, rows }: &Table| {
            NameList::new(&schema.key, &schema.row_noun, rows.iter().map(|row| row.name.clone()).collect())
        };
        let tables: Vec<NameList> = self.tables().iter().filter(has_list).map(list_of).collect();
        tables.into_iter().chain(own).chain(self.generator.names_in_cells()).collect()
    }

    /// Returns the tags of a shooter's species, as a list that an editor can offer.
    #[doc(hidden)]
    pub fn tags(&self) -> NameList {
        let tags = self.pieces().map(|_| species::tags_in(self.tables().table(&species::TABLE)));
        NameList::new("tags", "tag", tags.unwrap_or_default())
    }

    /// Validates a typed rename. If the list has only the new name, the rename redirects the old name's uses to it.
    #[doc(hidden)]
    pub fn plan_rename(&self, list: &str, from: &str, to: &str) -> Result<Rename, Problem> {
        let lists = self.name_lists();
        let list = &lists[find_name("table", list, lists.iter().map(|list| &*list.key))?];
        let existing = list.names.iter().find(|known| is_same_name(known, to));
        let to = match (list.has(from), existing) {
            (true, Some(_)) if !is_same_name(from, to) => {
                return Err(Problem::duplicate(&list.noun, to.trim()));
            }
            (true, _) if to.trim().is_empty() || to.contains(char::is_control) => {
                return Err(Problem::Invalid(format!("each {} needs a name on one line", list.noun)));
            }
            (true, _) => to.trim(),
            (false, Some(existing)) => existing,
            (false, None) => return Err(Problem::unknown(&list.noun, from, list.names.iter().map(String::as_str))),
        };
        let is_built_in = self
            .tables()
            .iter()
            .any(|table| table.schema.key == list.key && table.schema.reserved.iter().any(|own| is_same_name(own, to)));
        if self.pieces().is_some() && !is_built_in && list.has(from) && !is_same_name(from, to) {
            let reserved = placement::why_reserved(&list.key, to, &[&lists[..], &[self.tags()]].concat());
            reserved.map_or(Ok(()), |sentence| Err(Problem::Invalid(sentence)))?;
        }
        // In free text, such as a grammar's tables, a name does not say which list it is from.
        let mut in_text = self.inputs().own_name_lists();
        in_text.retain(|list| list.is_exhaustive);
        if in_text.len() > 1 && in_text.contains(list) {
            if to.contains(['"', '\\']) {
                return Err(Problem::Invalid(format!(
                    "the name of a {} cannot hold a quote or a backslash",
                    list.noun
                )));
            }
            let mut others = in_text.iter().filter(|other| other.key != list.key);
            if let Some((other, name)) =
                others.find_map(|other| Some((other, [from, to].into_iter().find(|name| other.has(name))?)))
            {
                return Err(Problem::Invalid(format!(
                    "`{name}` is also a {}, and the grammar's text does not say which is meant where: edit its files instead",
                    other.noun
                )));
            }
        }
        Ok(Rename { list: list.key.clone(), from: from.trim().to_owned(), to: to.to_owned() })
    }

    /// Returns the recipe with the entry renamed in its tables, pieces, pins, grammar, locks and models.
    #[doc(hidden)]
    pub fn renamed(&self, rename: &Rename) -> Result<Self, Error> {
        let (mut recipe, mut inputs) = (self.clone(), self.inputs().clone());
        self.rename_in_tables(&mut inputs.tables, rename)?;
        rename.apply(|visitor| {
            inputs.visit_own_names(visitor);
            recipe.pins.visit_names(visitor);
        });
        inputs.rename_in_text(rename);
        self.rename_in_formulas(&mut inputs, rename);

        recipe.cell_limits = self.cell_limits.renamed(rename);
        recipe.predictor = None;
        recipe.rebuild(inputs, self.rating_model().map(|model| renamed_rating_model(model, rename)))?;
        if let Some(director) = self.director() {
            let rules = (!self.has_stale_director()).then(|| recipe.rules_fingerprint());
            recipe.use_director(renamed_director(director, rename, rules))?;
        }
        for (param, lock) in self.schema().params.iter().zip(&self.settings().locks) {
            if let Some((key, lock)) = rename.key(&param.key).zip(*lock) {
                recipe.set_lock(recipe.schema().find_param(&key)?, lock);
            }
        }

        let known = self.dangling();
        match recipe.dangling().into_iter().find(|new| known.iter().all(|old| old.name != new.name)) {
            Some(lost) => Err(Error::invalid(format!("`{}` cannot be used as a name here: {lost}", rename.to))),
            None => Ok(recipe),
        }
    }

    /// Renames a row, and the uses of its name, in any tables of this recipe's kind.
    #[doc(hidden)]
    pub fn rename_in_tables(&self, tables: &mut Tables, rename: &Rename) -> Result<(), Error> {
        rename.apply(|visitor| self.generator.visit_table_names(tables, visitor));
        if let Some(table) = tables.iter_mut().find(|table| table.schema.key == rename.list)
            && let Some(index) = table.rows.iter().position(|row| is_same_name(&row.name, &rename.from))
        {
            if index < table.schema.fixed_rows() {
                return Err(Error::invalid(format!("`{}` is built in, and keeps its name", rename.from)));
            }
            table.rows[index].name.clone_from(&rename.to);
        }
        Ok(())
    }

    /// Applies to a level a rename that this recipe has already had. Returns `None` if that changes nothing.
    #[doc(hidden)]
    pub fn follow_rename(&self, level: &Level, rename: &Rename) -> Option<Level> {
        let mut renamed = level.with_names_changed(rename);
        if renamed.content != level.content {
            renamed = self.successor(&renamed, &self.values_of(&renamed), &renamed.content);
        }
        (renamed != *level).then_some(renamed)
    }

    /// Finds the names in the recipe's tables, pieces and pins that refer to nothing.
    #[doc(hidden)]
    pub fn dangling(&self) -> Vec<Dangling> {
        dangling(&self.name_lists(), |visitor| {
            self.generator.visit_table_names(&mut self.tables().clone(), visitor);
            self.inputs().clone().visit_own_names(visitor);
            self.pins.clone().visit_names(visitor);
        })
    }

    /// Lists every name that some tables of this recipe's kind refer to.
    #[doc(hidden)]
    pub fn names_in(&self, mut tables: Tables) -> Vec<String> {
        let mut names = Vec::new();
        self.generator.visit_table_names(
            &mut tables,
            &mut NameVisitor(&mut |_, name| {
                names.push(name.to_owned());
                None
            }),
        );
        names
    }

    /// Finds the names in a level that refer to nothing. What a pin or a hand edit fully defines needs no table.
    #[doc(hidden)]
    pub fn dangling_in(&self, level: &Level, lists: &[NameList]) -> Vec<Dangling> {
        let mut found = dangling(lists, |visitor| level.content.clone().visit_names(visitor));
        found.retain(|lost| !level.hand_set.iter().any(|path| path.contains(&format!(".{}.", lost.name))));
        if !found.is_empty() {
            self.pins.clone().visit_names(&mut NameVisitor(&mut |reference, name| {
                found.retain(|lost| reference.is_required || !is_same_name(&lost.name, name));
                None
            }));
        }
        found
    }
}

impl Content {
    pub(crate) fn rename(&mut self, rename: &Rename) {
        rename.apply(|visitor| self.visit_names(visitor));
    }
}

/// Lists, once each, the required names from `visit` that no list has. A name is skipped if none of its lists is exhaustive.
fn dangling(lists: &[NameList], visit: impl FnOnce(&mut NameVisitor)) -> Vec<Dangling> {
    let mut found: Vec<Dangling> = Vec::new();
    visit(&mut NameVisitor(&mut |reference: Reference, name| {
        let mut meant = reference.lists.iter().filter_map(|key| lists.iter().find(|list| list.key == *key));
        if reference.is_required && !meant.clone().any(|list| list.has(name)) {
            let list = meant.find(|list| list.is_exhaustive)?;
            let is_new = found.iter().all(|known| known.list.key != list.key || !is_same_name(&known.name, name));
            found.extend(is_new.then(|| Dangling { list: list.clone(), name: name.to_owned() }));
        }
        None
    }));
    found
}

/// Models hold their inputs' keys in lower case.
fn rename_input(key: &mut String, rename: &Rename) {
    if let Some(new) = rename.key(key) {
        *key = new.to_lowercase();
    }
}

fn renamed_rating_model(model: &RatingModel, rename: &Rename) -> Arc<RatingModel> {
    let mut model = model.clone();
    model.inputs.iter_mut().for_each(|key| rename_input(key, rename));
    model.into()
}

/// `rules` is the tables' new fingerprint, for a director that was not stale.
fn renamed_director(director: &Director, rename: &Rename, rules: Option<String>) -> Director {
    let mut model = Model::clone(&director.0);
    model.inputs.iter_mut().for_each(|input| rename_input(&mut input.key, rename));
    rename.apply(|visitor| {
        model.player_bounds.iter_mut().for_each(|(player, _)| visitor.visit(Reference::optional(&["bots"]), player));
    });
    if let Some(rules) = rules.filter(|_| !model.source.rules.is_empty()) {
        model.source.rules = rules;
    }
    Director(model.into())
}

impl Level {
    /// Applies a rename to the level's names and keys, and to nothing that follows from them.
    #[doc(hidden)]
    pub fn with_names_changed(&self, rename: &Rename) -> Self {
        let mut renamed = self.clone();
        renamed.content.rename(rename);
        renamed.params.rename_keys(|key| rename.key(key));
        renamed.metrics.rename_keys(|key| rename.key(key));
        renamed.rename_in_hand_set(rename);
        Self { content_hash: crate::ContentHash::of(&renamed.content), ..renamed }
    }
}
