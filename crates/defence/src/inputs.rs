//! A recipe's lane, curves and director, as its file holds them.

use levelwright_core::files::text::Text;
use levelwright_core::{Error, KindInputs, NameVisitor};
use ron::value::RawValue;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize};

use crate::{Curves, Lane, Model, WaveDirector, names};

/// A recipe's inputs beside its tables.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaveInputs {
    pub lane: Lane,
    pub curves: Curves,
    pub director: WaveDirector,
}

impl KindInputs for WaveInputs {
    const KEYS: &'static [&'static str] = &["lane", "curves", "wave_director"];

    fn read(&mut self, key: &str, text: &Text, value: &RawValue) -> Result<(), Error> {
        match key {
            "lane" => self.lane = text.ron_part(value, |part| Lane::deserialize(part))?,
            "curves" => self.curves = text.ron_part(value, |part| Curves::deserialize(part))?,
            _ => {
                self.director = match value.into_rust::<String>() {
                    Ok(name) => WaveDirector::shipped(&name)?,
                    Err(_) => text.ron_part(value, |part| Model::deserialize(part))?.validate()?,
                }
            }
        }
        Ok(())
    }

    fn write<S: SerializeStruct>(&self, fields: &mut S) -> Result<(), S::Error> {
        let Self { lane, curves, director } = self;
        if *lane != Lane::default() {
            fields.serialize_field("lane", lane)?;
        }
        if *curves != Curves::default() {
            fields.serialize_field("curves", curves)?;
        }
        if *director != WaveDirector::default() {
            let own = WrittenWaveDirector::Own(&director.0);
            fields
                .serialize_field("wave_director", &director.shipped_name().map_or(own, WrittenWaveDirector::Shipped))?;
        }
        Ok(())
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        names::visit_director(&mut self.director, visitor);
    }
}

/// A recipe's `wave_director`: the name of a shipped director, or a whole model.
#[derive(Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum WrittenWaveDirector<'a> {
    Shipped(&'static str),
    Own(&'a Model),
}
