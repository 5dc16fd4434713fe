//! Edits to the dungeon on screen, to its pins and to its recipe's pieces.

use super::flow;
use levelwright_core::Error;
use levelwright_runtime::Kind;
use levelwright_shooter::dungeon::{Patch, Piece, Position, Stroke};
use levelwright_tools::project::Preview;

use crate::model::edit::draft::{is_kept, keep_on_screen, latest, set_pins, show_edited};
use crate::model::edit::values::show_values;
use crate::model::{KindEdit, OnScreen, State};

#[derive(Clone, Debug)]
pub(crate) enum TileEdit {
    Paint(Stroke),
    Pin(Vec<Position>),
    Unpin(Vec<Position>),
    AddPiece { name: String, area: Vec<Position> },
    SetPieces(Vec<Piece>),
}

impl KindEdit for TileEdit {
    fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        let slot = state.slot_mut();
        let level = latest(slot, screen);
        let dungeon = level.as_ref().and_then(|level| level.content.as_dungeon());
        let mut pins = slot.recipe.pins.of::<Patch>().first().cloned().unwrap_or_default();
        let is_flow = slot.recipe.kind() == Kind::Flow;
        match (self, level.as_ref().zip(dungeon)) {
            (Self::Paint(stroke), Some((level, _))) if is_flow => flow::edit::paint(slot, screen, level, stroke)?,
            (edit @ (Self::Pin(_) | Self::Unpin(_)), Some((_, dungeon))) if is_flow => {
                let (Self::Pin(area) | Self::Unpin(area)) = &edit else { unreachable!("it was just matched") };
                for room in flow::edit::rooms_at(dungeon, area, false) {
                    let pins = slot.recipe.pins_with_room(&room, matches!(edit, Self::Pin(_)).then_some(dungeon));
                    set_pins(slot, screen, pins.into());
                }
            }
            // A piece takes the role of the room that it is cut from, and the place of that room's pin.
            (Self::AddPiece { name, area }, Some((_, dungeon))) if is_flow => {
                let room = flow::edit::rooms_at(dungeon, &area, false).into_iter().next().unwrap_or_default();
                let role = dungeon.room_named(&room).and_then(|room| room.role.clone());
                let mut pieces = slot.recipe.pieces().unwrap_or_default().to_vec();
                pieces.push(Piece { role, turn: true, mirror: true, ..Piece::cut(&name, dungeon, &area) });
                slot.recipe.set_pieces(pieces)?;
                let pins = slot.recipe.pins_with_room(&room, None);
                set_pins(slot, screen, pins.into());
            }
            (Self::SetPieces(pieces), _) => {
                slot.recipe.set_pieces(pieces)?;
                if level.as_ref().is_some_and(|level| level.is_edited) {
                    keep_on_screen(slot, screen);
                } else if !matches!(slot.preview, Preview::Drawn { .. } | Preview::Held { .. }) {
                    show_values(slot, screen.seed, false, &screen.values);
                }
            }
            (Self::Unpin(_), _) if is_flow => {}
            (Self::Unpin(area), _) => {
                pins.release(&area);
                set_pins(slot, screen, pins.into_pins().into());
            }
            (_, None) => {}
            (Self::Paint(stroke), Some((level, dungeon))) => {
                let (mut painted, mut unused) = (dungeon.clone(), Patch::default());
                painted.paint(stroke, if is_kept(level) { &mut unused } else { &mut pins })?;
                if painted != *dungeon {
                    show_edited(slot, level, painted.into(), !is_kept(level));
                }
                if !is_kept(level) {
                    set_pins(slot, screen, pins.into_pins().into());
                }
            }
            (Self::Pin(area), Some((_, dungeon))) => {
                pins.cover(Patch::cut(dungeon, &area));
                set_pins(slot, screen, pins.into_pins().into());
            }
            // The area is unpinned, or every level would hold both the pinned tiles and the piece.
            (Self::AddPiece { name, mut area }, Some((level, dungeon))) => {
                let mut pieces = slot.recipe.pieces().unwrap_or_default().to_vec();
                pieces.push(Piece::cut(&name, dungeon, &area));
                slot.recipe.set_pieces(pieces)?;
                if !is_kept(level) {
                    let mut marked = dungeon.clone();
                    marked.pieces.push(Patch::cut(dungeon, &area).placed_as(name.trim()));
                    show_edited(slot, level, marked.into(), true);
                }
                area.extend(Patch::cut(dungeon, &area).tiles.into_keys().filter(|&at| dungeon.thing_at(at).is_none()));

                pins.release(&area);
                set_pins(slot, screen, pins.into_pins().into());
            }
        }
        Ok(())
    }
}
