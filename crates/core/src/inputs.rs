//! What a kind keeps in a recipe beside its ranges and tables: inputs of its own, and pins.

use std::fmt::Debug;

use ron::value::RawValue;
use serde::de::{DeserializeOwned, Error as _};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::files::text::Text;
use crate::{Error, NameList, NameVisitor, Problem, Rename, Tables};

/// A kind's inputs other than tables, such as a drawn lane or a model. A kind that has none uses `()`.
pub trait KindInputs: Clone + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The names of the fields that hold these inputs in a recipe file.
    const KEYS: &'static [&'static str];
    /// Whether these inputs say which parameters and tables there are, and so are read before those.
    const DECLARES_SCHEMA: bool = false;

    /// Reads the field `key`, which is one of [`Self::KEYS`]. `value` is a slice of `text`.
    fn read(&mut self, key: &str, text: &Text, value: &RawValue) -> Result<(), Error>;

    /// Writes the fields that differ from their defaults.
    fn write<S: SerializeStruct>(&self, fields: &mut S) -> Result<(), S::Error>;

    /// Moves into the tables whatever these inputs were given that belongs there, such as records in a file.
    fn move_into_tables(&mut self, _: &mut Tables) {}

    /// Returns these inputs with all that they work out from the tables brought up to date, or `None` if it is so.
    fn following(&self, _: &Tables) -> Result<Option<Self>, Problem> {
        Ok(None)
    }

    /// Returns the lists of names that these inputs define. One that has a table's key replaces that table's list.
    fn name_lists(&self) -> Vec<NameList> {
        Vec::new()
    }

    /// Calls `visitor` with every name that these inputs refer to.
    fn visit_names(&mut self, _: &mut NameVisitor) {}

    /// Applies a rename to the inputs that are free text.
    fn rename_in_text(&mut self, _: &Rename) {}
}

impl KindInputs for () {
    const KEYS: &'static [&'static str] = &[];

    fn read(&mut self, _: &str, _: &Text, _: &RawValue) -> Result<(), Error> {
        Ok(())
    }

    fn write<S: SerializeStruct>(&self, _: &mut S) -> Result<(), S::Error> {
        Ok(())
    }
}

/// A piece of content that a recipe keeps through rerolls. A kind that takes none uses [`NoPin`].
pub trait KindPin: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Rejects loaded pins that code could not safely use, and otherwise normalises them.
    fn validate_all(_pins: &mut [Self]) -> Result<(), Problem> {
        Ok(())
    }

    /// Reads the field `pins` of a recipe file, which is usually a list.
    fn read_all<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Self>, D::Error> {
        let mut pins = Vec::deserialize(deserializer)?;
        Self::validate_all(&mut pins).map_err(D::Error::custom)?;
        Ok(pins)
    }

    /// Writes the field `pins` of a recipe file. It is called only when there is at least one pin.
    fn write_all<S: Serializer>(pins: &[Self], serializer: S) -> Result<S::Ok, S::Error> {
        pins.serialize(serializer)
    }

    /// Returns how many pinned things the designer sees in this pin.
    fn count(&self) -> usize {
        1
    }

    /// Calls `visitor` with every name of a row, piece or record in the pin.
    fn visit_names(&mut self, _: &mut NameVisitor) {}
}

/// The pin of a kind that takes none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NoPin {}

impl KindPin for NoPin {
    fn read_all<'de, D: Deserializer<'de>>(_: D) -> Result<Vec<Self>, D::Error> {
        Err(D::Error::custom("a recipe of this kind takes no pins"))
    }
}

/// Writes a kind's pins and inputs as fields of a recipe file.
pub fn write_pins_and_inputs<S: SerializeStruct>(
    pins: &[impl KindPin],
    inputs: &impl KindInputs,
    fields: &mut S,
) -> Result<(), S::Error> {
    struct WrittenPins<'a, P>(&'a [P]);
    impl<P: KindPin> Serialize for WrittenPins<'_, P> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            P::write_all(self.0, serializer)
        }
    }

    if !pins.is_empty() {
        fields.serialize_field("pins", &WrittenPins(pins))?;
    }
    inputs.write(fields)
}
