//! A flow recipe's graph, pieces and pinned rooms, as its file holds them.

use levelwright_core::files::text::Text;
use levelwright_core::{Error, KindInputs, KindPin, NameList, NameVisitor, Reference};
use ron::value::RawValue;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize};

use super::graph::Graph;
use super::plan::room_name;
use crate::dungeon::{DungeonInputs, Patch};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlowInputs {
    pub dungeons: DungeonInputs,
    /// Without one, each level draws its own.
    pub graph: Option<Graph>,
}

impl KindInputs for FlowInputs {
    const KEYS: &'static [&'static str] = &["pieces", "graph"];
    const DECLARES_SCHEMA: bool = true;

    fn read(&mut self, key: &str, text: &Text, value: &RawValue) -> Result<(), Error> {
        match key {
            "graph" => self.graph = Some(text.ron_part(value, |part| Graph::deserialize(part))?),
            _ => self.dungeons.read(key, text, value)?,
        }
        Ok(())
    }

    fn write<S: SerializeStruct>(&self, fields: &mut S) -> Result<(), S::Error> {
        self.graph.iter().try_for_each(|graph| fields.serialize_field("graph", graph))?;
        self.dungeons.write(fields)
    }

    fn name_lists(&self) -> Vec<NameList> {
        let ids = self.graph.iter().flat_map(|graph| &graph.rooms).map(|room| room.id.clone());
        // A level that drew its own graph has other rooms.
        let rooms = NameList { is_exhaustive: false, ..NameList::new("rooms", "room", ids.collect()) };
        self.dungeons.name_lists().into_iter().chain([rooms]).collect()
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        self.dungeons.visit_names(visitor);
        self.graph.iter_mut().for_each(|graph| graph.visit_names(visitor, Reference::required(&["roles"])));
    }
}

/// A room whose floor and things stay through rerolls, wherever the layout puts it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RoomPin {
    /// The id of a room of the graph.
    pub node: String,
    /// Its place in that room's chain, from 1.
    #[serde(default = "crate::dungeon::first", skip_serializing_if = "crate::dungeon::is_first")]
    pub nth: u32,
    pub patch: Patch,
}

impl RoomPin {
    pub fn name(&self) -> String {
        room_name(&self.node, self.nth)
    }
}

impl KindPin for RoomPin {
    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        visitor.visit(Reference::optional(&["rooms"]), &mut self.node);
        self.patch.visit_names(visitor);
    }
}
