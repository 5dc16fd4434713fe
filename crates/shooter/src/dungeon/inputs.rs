//! A recipe's pieces and pinned tiles, as its file holds them.

use levelwright_core::files::text::{Text, pretty_ron};
use levelwright_core::{Error, KindInputs, KindPin, NameList, NameVisitor, Reference};
use ron::value::RawValue;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Patch, Piece};

/// What a recipe of dungeons or rooms has beside its tables.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DungeonInputs {
    pub pieces: Vec<Piece>,
}

impl KindInputs for DungeonInputs {
    const KEYS: &'static [&'static str] = &["pieces"];

    fn read(&mut self, _: &str, text: &Text, value: &RawValue) -> Result<(), Error> {
        self.pieces = text.ron_part(value, |part| Vec::deserialize(part))?;
        Ok(())
    }

    fn write<S: SerializeStruct>(&self, fields: &mut S) -> Result<(), S::Error> {
        if self.pieces.is_empty() {
            return Ok(());
        }
        fields.serialize_field("pieces", &self.pieces.iter().map(written_piece).collect::<Vec<_>>())
    }

    fn name_lists(&self) -> Vec<NameList> {
        let names = self.pieces.iter().map(|piece| piece.name.clone()).collect();
        vec![NameList::new("pieces", "piece", names)]
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        for piece in &mut self.pieces {
            visitor.visit(Reference::optional(&["pieces"]), &mut piece.name);
            piece.role.iter_mut().for_each(|role| visitor.visit(Reference::required(&["roles"]), role));
            piece.patch.visit_names(visitor);
        }
    }
}

/// Writes a piece separately, so that its tiles get a line for each row although it is nested deeply in the file.
fn written_piece(piece: &Piece) -> Box<RawValue> {
    let ron = pretty_ron(piece, 3).trim_end().replace('\n', "\n        ");
    RawValue::from_boxed_ron(ron.into()).expect("it was just written as RON")
}

/// All of a recipe's pinned tiles are one patch.
impl KindPin for Patch {
    fn read_all<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Self>, D::Error> {
        Self::deserialize(deserializer).map(Self::into_pins)
    }

    fn write_all<S: Serializer>(pins: &[Self], serializer: S) -> Result<S::Ok, S::Error> {
        pins[0].serialize(serializer)
    }

    fn count(&self) -> usize {
        self.tiles.len()
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        self.things.visit_names(visitor);
    }
}

impl Patch {
    pub fn into_pins(self) -> Vec<Self> {
        if self.tiles.is_empty() { Vec::new() } else { vec![self] }
    }
}
