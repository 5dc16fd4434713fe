//! Recipes for a game's own tests, so that those need neither the runtime nor any other game.

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::files::range::read_range;
use crate::files::rows::read_rows;
use crate::files::text::{Entries, Text, pretty_ron};
use crate::{
    Cancel, Checks, Error, Generator, KindInputs, KindPin, Named, PlaySeed, Played, Rejections, Schema, Settings,
    Tables, Value, Values, reroll, write_pins_and_inputs,
};

/// A recipe of one kind that exposes the kind's concrete types.
pub struct TestRecipe<G: Generator> {
    pub tables: Tables,
    pub own: G::Inputs,
    pub pins: Vec<G::Pin>,
    pub generator: G,
    pub schema: Schema,
    pub settings: Settings,
}

#[derive(Debug)]
pub struct TestLevel<C> {
    pub seed: u32,
    pub values: Values,
    pub content: C,
    pub metrics: Named<f64>,
}

impl<C> TestLevel<C> {
    pub fn metric(&self, key: &str) -> Option<f64> {
        self.metrics.get(key).copied()
    }
}

impl<G: Generator> TestRecipe<G> {
    /// Loads one of the kind's presets, and applies space-separated `KEY=VALUE` settings to it.
    pub fn of(preset: &str, settings: &str) -> Self {
        let (tables, own) = (Tables::shipped(G::tables()), G::Inputs::default());
        let generator = G::new(&tables, &own).unwrap();
        let schema = Schema::of(&generator, &tables, std::iter::empty());
        let mut recipe =
            Self { settings: Settings::defaults(&schema), tables, own, pins: Vec::new(), generator, schema };
        recipe.read(G::INFO.presets.iter().find(|file| file.name == preset).unwrap().text).unwrap();
        for (key, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
            recipe.set(key, value).unwrap();
        }
        recipe
    }

    /// Lays the fields of a recipe's file over the recipe.
    pub fn read(&mut self, ron: &str) -> Result<(), Error> {
        let text = &Text::decode(ron.as_bytes())?;
        for (key, value) in text.ron::<Entries>()?.0 {
            match &*key {
                "format" | "kind" | "about" | "director" => {}
                "pins" => self.pins = text.ron_part(value, |part| G::Pin::read_all(part))?,
                "ranges" | "locks" => {
                    for (key, range) in text.ron_part(value, |part| <Entries>::deserialize(part))?.0 {
                        let index = self.schema.find_param(&key)?;
                        self.settings.ranges[index] = read_range(text, &self.schema.params[index], range)?;
                    }
                }
                "tables" => {
                    for (key, rows) in text.ron_part(value, |part| Entries::<Vec<Entries>>::deserialize(part))?.0 {
                        let index = self.tables.find_table(&key)?;
                        self.tables[index] = read_rows(text, &self.tables[index].schema, &rows)?;
                    }
                }
                own => self.own.read(own, text, value)?,
            }
            self.rebuild()?;
        }
        Ok(())
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        match (self.schema.find_param(key), self.tables.find_entry(key)) {
            (_, Some(entry)) => self.tables.set_entry(entry?, key, value)?,
            (index, None) => {
                let index = index?;
                self.settings.ranges[index] = self.schema.params[index].parse_range(value)?;
            }
        }
        self.rebuild()
    }

    pub fn set_kind_inputs(&mut self, own: G::Inputs) -> Result<(), Error> {
        self.own = own;
        self.rebuild()
    }

    fn rebuild(&mut self) -> Result<(), Error> {
        self.generator = G::new(&self.tables, &self.own)?;
        let schema = Schema::of(&self.generator, &self.tables, std::iter::empty());
        (self.settings, self.schema) = (self.settings.carried(&self.schema, &schema), schema);
        Ok(())
    }

    /// Asserts that the pins and the kind's inputs survive a round trip through RON, and returns that RON.
    #[track_caller]
    pub fn assert_reloads(&mut self) -> String {
        let ron = pretty_ron(self, 3);
        let before = (std::mem::take(&mut self.pins), std::mem::take(&mut self.own));
        self.read(&ron).unwrap();
        assert_eq!((&self.pins, &self.own), (&before.0, &before.1));
        ron
    }

    pub fn params(&self, values: &[Value]) -> G::Params {
        self.generator.params(&mut values.iter().copied())
    }

    /// The values of a seed's first draw, whether or not they pass the checks.
    pub fn first_draw(&self, seed: u32) -> Values {
        self.settings.values_of(&self.schema, &Named::default(), seed)
    }

    pub fn generate(&self, seed: u32) -> Result<TestLevel<G::Content>, Error> {
        let level =
            reroll(&self.schema, &self.settings, seed, &Cancel::default(), &mut Rejections::default(), |values| {
                let mut checks = Checks::rejecting();
                let content = self.generator.build(&self.params(values), &self.pins, &mut checks)?;
                let metrics = self.schema.name_metrics(self.generator.measure(&content));
                Ok(checks.refusal().map(|()| TestLevel { seed, values: values.clone(), content, metrics }))
            });
        Ok(level.flatten()?)
    }

    /// Builds the content of exactly these values, whatever checks it fails.
    pub fn build(&self, values: &[Value]) -> G::Content {
        self.generator.build(&self.params(values), &self.pins, &mut Checks::warning()).unwrap()
    }

    pub fn play(&self, level: &TestLevel<G::Content>, bot: usize, run: u32) -> Played {
        self.generator
            .bots()
            .unwrap()
            .play(&level.content, bot, PlaySeed { seed: level.seed, run }, &Cancel::default())
            .unwrap()
    }
}

impl<G: Generator> Serialize for TestRecipe<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Recipe", 1)?;
        write_pins_and_inputs(&self.pins, &self.own, &mut fields)?;
        fields.end()
    }
}
