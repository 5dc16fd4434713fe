//! Recipes as RON. A file holds only what differs from its kind's defaults.

use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

use levelwright_core::files::header::{FORMAT, Header, Holds};
use levelwright_core::files::range::{WrittenRange, read_range, read_value};
use levelwright_core::files::rows::{WrittenRows, read_rows};
use levelwright_core::files::text::{self, Entries, Text, pretty_ron, ron_options};
use levelwright_core::{
    Error, KindInputs, KindPin, Lock, LockedBy, Named, Problem, Table, find_name, write_pins_and_inputs,
};
use levelwright_external::Site;
use levelwright_shooter::director::{Director, Model};
use ron::value::RawValue;
use serde::de::{Error as _, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::kinds::{KindTask, ListedGenerator};
use crate::{CellLimit, Formulas, Kind, MetricFormula, RatingModel, Recipe};

impl Recipe {
    /// A built-in recipe, such as `dungeon` or `dungeon/paper`.
    ///
    /// # Errors
    /// When no preset has that name.
    pub fn preset(name: &str) -> Result<Self, Error> {
        let (index, mut files) =
            (find_name("preset", name, Self::preset_names())?, Kind::ALL.iter().flat_map(|kind| kind.info().presets));
        Self::from_ron(files.nth(index).expect("it was just found").text)
    }

    /// The names that [`Recipe::preset`] takes.
    pub fn preset_names() -> impl Iterator<Item = &'static str> + Clone {
        Kind::ALL.iter().flat_map(|kind| kind.info().presets).map(|preset| preset.name)
    }

    /// Loads a recipe file.
    ///
    /// # Errors
    /// When the file cannot be read, is not a valid recipe, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        text::read(path.as_ref(), read)
    }

    /// Reads a recipe from the text or bytes of a RON file.
    ///
    /// # Errors
    /// When the text is not a valid recipe, or comes from a later release.
    pub fn from_ron(ron: impl AsRef<[u8]>) -> Result<Self, Error> {
        read(&Text::decode(ron.as_ref())?)
    }

    /// Returns the fields of a recipe file, among the pins and the kind's own inputs, in which the two recipes differ.
    #[doc(hidden)]
    pub fn differing_inputs(&self, other: &Self) -> Vec<&'static str> {
        let files = [self, other].map(Self::to_ron);
        let fields =
            files.each_ref().map(|ron| ron_options().from_str::<RecipeFields>(ron).unwrap_or_default().kind_fields);
        let written =
            |side: usize, key| fields[side].iter().find(|(known, _)| *known == key).map(|(_, value)| value.get_ron());
        let differs = |key| {
            if key == "simulator" { self.simulator() != other.simulator() } else { written(0, key) != written(1, key) }
        };
        FIELDS.iter().copied().filter(|&key| differs(key)).collect()
    }

    /// The recipe as a RON file.
    pub fn to_ron(&self) -> String {
        pretty_ron(&WrittenRecipe { format: Some(FORMAT), ..WrittenRecipe::of(self) }, WrittenRecipe::DEPTH)
    }
}

pub fn read(text: &Text) -> Result<Recipe, Error> {
    read_at(text, None)
}

/// Reads a recipe whose program, if it has one, can be run from `site`.
pub fn read_at(text: &Text, site: Option<&Site>) -> Result<Recipe, Error> {
    read_fields(text)?.resolve(text, site)
}

fn read_fields<'a>(text: &'a Text) -> Result<RecipeFields<'a>, Error> {
    text.ron::<Header>()?.expect(Holds::Recipe)?;
    let fields: RecipeFields = text.ron()?;
    if fields.format.is_none() {
        return Err(Error::invalid(format!("the field `format` is missing; add `format: {FORMAT},`")));
    }
    Ok(fields)
}

/// Reads the field `simulator`, which holds an external recipe or the path of one.
fn read_simulator(text: &Text, value: &RawValue, site: Option<&Site>) -> Result<Recipe, Error> {
    let resolve = |fields: RecipeFields, text: &Text, site: Option<&Site>| match fields.kind {
        Some(Kind::External) if fields.simulator.is_none() => fields.resolve(text, site),
        _ => Err(Error::invalid("a simulator is a recipe that `connect` wrote")),
    };
    let Ok(path) = ron_options().from_str::<String>(value.get_ron()) else {
        return resolve(text.ron_part(value, |part| RecipeFields::deserialize(part))?, text, site);
    };
    let no_site =
        || Error::invalid("a game follows no path to a simulator: `levelwright recipe` writes the recipe whole");
    let site = site.ok_or_else(no_site)?;
    let path = site.home.join(path);
    let site = Site { home: path.parent().unwrap_or(&site.home).to_owned(), host: site.host };
    text::read(&path, |text| resolve(read_fields(text)?, text, Some(&site)))
}

/// The fields that every kind's recipes can have, and then those of each kind.
pub static FIELDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let common = [
        "format",
        "kind",
        "about",
        "ranges",
        "locks",
        "layer_locks",
        "tables",
        "overrides",
        "without",
        "locked_cells",
        "cell_ranges",
        "metrics",
        "require",
        "simulator",
        "pins",
        "director",
        "rating",
    ];
    let mut fields = common.to_vec();
    fields.extend(Kind::WITH_EXTERNAL.iter().flat_map(|kind| kind.input_keys()));
    fields.dedup();
    fields
});

/// A recipe as it was typed, before its keys are checked against its kind.
#[derive(Default)]
pub struct RecipeFields<'a> {
    /// This is `None` inside a project, whose own file has the format.
    format: Option<u64>,
    kind: Option<Kind>,
    about: String,
    ranges: Entries<'a>,
    locks: Entries<'a>,
    layer_locks: Entries<'a>,
    tables: Entries<'a, Vec<Entries<'a>>>,
    /// For some of a project's tables, the rows that the recipe changes or adds.
    pub overrides: Entries<'a, Vec<Entries<'a>>>,
    /// For some of a project's tables, the names of the rows that the recipe leaves out.
    pub without: Entries<'a, Vec<String>>,
    locked_cells: Vec<&'a RawValue>,
    cell_ranges: Entries<'a>,
    metrics: Named<String>,
    require: Vec<String>,
    simulator: Option<&'a RawValue>,
    /// The unparsed pins and kind-specific inputs, each paired with its key. The kind parses these.
    kind_fields: Vec<(&'static str, &'a RawValue)>,
    director: Option<Model>,
    rating: Option<RatingModel>,
}

impl<'de: 'a, 'a> Deserialize<'de> for RecipeFields<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(field_identifier)]
        enum Key {
            Any(String),
        }

        struct Fields;
        impl<'de> Visitor<'de> for Fields {
            type Value = RecipeFields<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("struct Recipe")
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let (mut fields, mut seen) = (RecipeFields::default(), Vec::new());
                while let Some(Key::Any(key)) = map.next_key()? {
                    let &key = FIELDS
                        .iter()
                        .find(|&known| *known == key)
                        .ok_or_else(|| A::Error::unknown_field(&key, &FIELDS))?;
                    if seen.contains(&key) {
                        return Err(A::Error::duplicate_field(key));
                    }
                    seen.push(key);
                    match key {
                        "format" => fields.format = map.next_value()?,
                        "kind" => fields.kind = Some(map.next_value()?),
                        "about" => fields.about = map.next_value()?,
                        "ranges" => fields.ranges = map.next_value()?,
                        "locks" => fields.locks = map.next_value()?,
                        "layer_locks" => fields.layer_locks = map.next_value()?,
                        "tables" => fields.tables = map.next_value()?,
                        "overrides" => fields.overrides = map.next_value()?,
                        "without" => fields.without = map.next_value()?,
                        "locked_cells" => fields.locked_cells = map.next_value()?,
                        "cell_ranges" => fields.cell_ranges = map.next_value()?,
                        "metrics" => fields.metrics = map.next_value()?,
                        "require" => fields.require = map.next_value()?,
                        "simulator" => fields.simulator = map.next_value()?,
                        "director" => fields.director = map.next_value()?,
                        "rating" => fields.rating = map.next_value()?,
                        _ => fields.kind_fields.extend(map.next_value::<Option<_>>()?.map(|value| (key, value))),
                    }
                }
                if fields.kind.is_some() { Ok(fields) } else { Err(A::Error::missing_field("kind")) }
            }
        }
        deserializer.deserialize_struct("Recipe", &FIELDS, Fields)
    }
}

impl RecipeFields<'_> {
    pub fn kind(&self) -> Kind {
        self.kind.expect("reading refuses a recipe with no kind")
    }

    pub fn resolve(&self, text: &Text, site: Option<&Site>) -> Result<Recipe, Error> {
        if let Some(key) =
            self.overrides.0.iter().map(|(key, _)| key).chain(self.without.0.iter().map(|(key, _)| key)).next()
        {
            let advice = "only a recipe in a project has tables to override: `levelwright recipe` writes one out whole";
            return Err(text.error_at(key, Error::invalid(advice)));
        }
        self.resolve_over(text, site, &[])
    }

    /// `given` are the tables that the recipe has where it names none, if it is part of a project.
    pub fn resolve_over(&self, text: &Text, site: Option<&Site>, given: &[Table]) -> Result<Recipe, Error> {
        if let Some(found) = self.format.filter(|&format| format > FORMAT) {
            return Err(Problem::NewerFormat { found, supported: FORMAT }.into());
        }
        let mut recipe = Recipe::new(self.kind());
        recipe.about.clone_from(&self.about);
        self.resolve_kind_fields(text, &mut recipe, true)?;
        recipe.change_program(|program| program.site = site.cloned())?;
        // Tables come first, because their rows can add parameters.
        let tables = self.tables.resolve(text, |key| recipe.tables().find_table(key))?;
        for table in given {
            let index = recipe.tables().find_table(&table.schema.key)?;
            if recipe.tables()[index] != *table && tables.iter().all(|(own, _)| *own != index) {
                recipe.set_table(index, table.clone())?;
            }
        }
        for ((index, rows), (key, _)) in tables.into_iter().zip(&self.tables.0) {
            let table = read_rows(text, &recipe.tables()[index].schema, rows);
            table.and_then(|table| recipe.set_table(index, table)).map_err(|error| text.error_at(key, error))?;
        }
        for (index, raw) in self.ranges.resolve(text, |key| recipe.schema().find_param(key))? {
            recipe.set_range(index, read_range(text, &recipe.schema().params[index], raw)?);
        }
        for (entries, by) in [(&self.layer_locks, LockedBy::Layer), (&self.locks, LockedBy::Designer)] {
            for (index, raw) in entries.resolve(text, |key| recipe.schema().find_param(key))? {
                recipe.set_lock(index, Lock { value: read_value(text, &recipe.schema().params[index], raw)?, by });
            }
        }
        self.resolve_kind_fields(text, &mut recipe, false)?;
        if let Some(value) = self.simulator {
            let simulator =
                read_simulator(text, value, site).and_then(|simulator| recipe.set_simulator(Some(simulator)));
            simulator.map_err(|error| text.error_at(value.trim().get_ron(), error))?;
        }
        self.resolve_cell_limits(text, &mut recipe)?;
        let metrics =
            self.metrics.iter().map(|(name, text)| MetricFormula { name: name.to_owned(), text: text.clone() });
        let formulas = Formulas { metrics: metrics.collect(), rules: self.require.clone() };
        if !formulas.is_empty() {
            recipe.set_formulas(formulas)?;
        }
        if let Some(model) = &self.director {
            recipe.set_director(Director::from_model(model.clone())?)?;
        }
        if let Some(model) = &self.rating {
            recipe.set_rating_model(Some(model.clone().validate()?))?;
        }
        Ok(recipe)
    }

    /// Reads the kind's own fields, if they belong to this stage: before the ranges and tables, or after them.
    fn resolve_kind_fields(&self, text: &Text, recipe: &mut Recipe, is_before: bool) -> Result<(), Error> {
        for &(key, value) in &self.kind_fields {
            let read = recipe.kind().with_types(ReadKindField { recipe, text, key, value, is_before });
            read.map_err(|error| text.error_at(value.trim().get_ron(), error))?;
        }
        Ok(())
    }

    fn resolve_cell_limits(&self, text: &Text, recipe: &mut Recipe) -> Result<(), Error> {
        for (key, raw) in &self.cell_ranges.0 {
            for cell in recipe.find_cells(key).map_err(|error| text.error_at(key, error))? {
                let range = read_range(text, recipe.tables().column_of(cell), raw)?;
                recipe.set_cell_limit(cell, Some(CellLimit::Within(range)));
            }
        }
        for raw in &self.locked_cells {
            let key = text.ron_part(raw, |part| String::deserialize(part))?;
            for cell in recipe.find_cells(&key).map_err(|error| text.error_at(raw.trim().get_ron(), error))? {
                recipe.set_cell_limit(cell, Some(CellLimit::Locked));
            }
        }
        Ok(())
    }
}

struct ReadKindField<'a> {
    recipe: &'a mut Recipe,
    text: &'a Text<'a>,
    key: &'a str,
    value: &'a RawValue,
    is_before: bool,
}

impl KindTask for ReadKindField<'_> {
    type Output = Result<(), Error>;

    fn run<G: ListedGenerator>(self) -> Self::Output {
        let Self { recipe, text, key, value, is_before } = self;
        if is_before != G::Inputs::DECLARES_SCHEMA {
            return Ok(());
        } else if key == "pins" {
            recipe.pins = text.ron_part(value, |part| G::Pin::read_all(part))?.into();
            return Ok(());
        }
        if !G::Inputs::KEYS.contains(&key) {
            return Err(Error::invalid(format!("a {} recipe takes no {key}", recipe.kind().name())));
        }
        let mut read = recipe.own::<G::Inputs>()?.clone();
        read.read(key, text, value)?;
        recipe.change_kind_inputs(|own| *own = read)
    }
}

pub struct WrittenRecipe<'a> {
    format: Option<u64>,
    recipe: &'a Recipe,
    in_project: Option<&'a WrittenOverrides>,
}

/// A recipe's tables as a project's file gives them.
#[derive(Default)]
pub struct WrittenOverrides {
    /// By table, each is a row of the project's with only the fields that differ, or a whole row of the recipe's own.
    pub rows: Named<Vec<Box<RawValue>>>,
    pub without: Named<Vec<String>>,
    /// What a reader gets from the shared tables and the overrides. The recipe itself holds any table that differs.
    pub given: Vec<Table>,
}

impl<'a> WrittenRecipe<'a> {
    /// The depth of nesting at which a table's rows lie, so that each row gets one line.
    pub const DEPTH: usize = 3;

    pub fn of(recipe: &'a Recipe) -> Self {
        Self { format: None, recipe, in_project: None }
    }

    pub fn over(recipe: &'a Recipe, overrides: &'a WrittenOverrides) -> Self {
        Self { format: None, recipe, in_project: Some(overrides) }
    }
}

impl Serialize for WrittenRecipe<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (&Self { format, recipe, in_project }, none) = (self, WrittenOverrides::default());
        let WrittenOverrides { rows, without, given } = in_project.unwrap_or(&none);
        let (params, settings) = (&recipe.schema().params, recipe.settings());
        let ranges = params.iter().zip(&settings.ranges);
        let ranges = ranges.filter(|&(param, &range)| param.cell.is_none() && range != param.default);
        let locks = |by| {
            let locks = params.iter().zip(&settings.locks);
            let locks = locks.filter_map(|(param, lock)| Some((param, lock.filter(|lock| lock.by == by)?)));
            locks.map(|(param, lock)| (&param.key, param.write(lock.value))).collect()
        };
        let tables = recipe.tables().iter().filter(|&table| {
            match given.iter().find(|given| given.schema.key == table.schema.key) {
                Some(given) => table != given,
                None => *table != table.schema.default_table(),
            }
        });
        let director = recipe.director().filter(|&director| *director != recipe.kind().shipped_director());

        let mut fields = serializer.serialize_struct("Recipe", FIELDS.len())?;
        write_if_some(&mut fields, "format", format)?;
        fields.serialize_field("kind", &recipe.kind())?;
        write_if_some(&mut fields, "about", Some(&recipe.about).filter(|about| !about.is_empty()))?;
        write_if_any(
            &mut fields,
            "ranges",
            ranges.map(|(param, &range)| (&param.key, WrittenRange(param, range))).collect(),
        )?;
        write_if_any(&mut fields, "locks", locks(LockedBy::Designer))?;
        write_if_any(&mut fields, "layer_locks", locks(LockedBy::Layer))?;
        write_if_any(&mut fields, "tables", tables.map(|table| (&table.schema.key, WrittenRows(table))).collect())?;
        write_if_any(&mut fields, "overrides", rows.clone())?;
        write_if_any(&mut fields, "without", without.clone())?;
        write_cell_limits(&mut fields, recipe)?;
        let Formulas { metrics, rules } = recipe.formulas();
        write_if_any(&mut fields, "metrics", metrics.iter().map(|metric| (&metric.name, &metric.text)).collect())?;
        write_if_some(&mut fields, "require", Some(rules).filter(|rules| !rules.is_empty()))?;
        write_if_some(&mut fields, "simulator", recipe.simulator().map(WrittenRecipe::of))?;
        recipe.kind().with_types(WriteKindFields { recipe, fields: &mut fields })?;
        write_if_some(&mut fields, "director", director.map(|director| &*director.0))?;
        write_if_some(&mut fields, "rating", recipe.rating_model())?;
        fields.end()
    }
}

fn write_cell_limits<S: SerializeStruct>(fields: &mut S, recipe: &Recipe) -> Result<(), S::Error> {
    let (tables, mut locked, mut ranges) = (recipe.tables(), Vec::new(), Vec::new());
    for (cell, limit) in recipe.limited_cells() {
        match limit {
            CellLimit::Locked => locked.push(tables.key_of(cell)),
            CellLimit::Within(range) => ranges.push((tables.key_of(cell), WrittenRange(tables.column_of(cell), range))),
        }
    }
    write_if_some(fields, "locked_cells", Some(locked).filter(|locked| !locked.is_empty()))?;
    write_if_any(fields, "cell_ranges", ranges.into_iter().collect())
}

fn write_if_some<S: SerializeStruct>(
    fields: &mut S,
    key: &'static str,
    value: Option<impl Serialize>,
) -> Result<(), S::Error> {
    value.map_or(Ok(()), |value| fields.serialize_field(key, &value))
}

fn write_if_any<S: SerializeStruct>(
    fields: &mut S,
    key: &'static str,
    entries: Named<impl Serialize>,
) -> Result<(), S::Error> {
    write_if_some(fields, key, Some(entries).filter(|entries| !entries.is_empty()))
}

struct WriteKindFields<'a, S> {
    recipe: &'a Recipe,
    fields: &'a mut S,
}

impl<S: SerializeStruct> KindTask for WriteKindFields<'_, S> {
    type Output = Result<(), S::Error>;

    fn run<G: ListedGenerator>(self) -> Self::Output {
        let own = self.recipe.own::<G::Inputs>().expect("a recipe holds its own kind's inputs");
        write_pins_and_inputs(self.recipe.pins.of::<G::Pin>(), own, self.fields)
    }
}
