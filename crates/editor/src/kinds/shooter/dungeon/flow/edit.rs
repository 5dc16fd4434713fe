//! Edits to a flow recipe's graph, and to single rooms of the level on screen.

use levelwright_core::Error;
use levelwright_runtime::Level;
use levelwright_shooter::dungeon::{Dungeon, Patch, Position, Rooms, Stroke};
use levelwright_shooter::flow::Graph;
use levelwright_tools::project::{Preview, RecipeSlot};

use crate::model::edit::draft::{is_kept, latest, set_pins, show_edited};
use crate::model::edit::values::{follow_ranges, show_values};
use crate::model::{KindEdit, OnScreen, State};

#[derive(Clone, Debug)]
pub(crate) enum FlowEdit {
    /// With `None` each level draws its own.
    SetGraph(Option<Graph>),
    /// Changes only where the editor shows the rooms, so the level on screen stays as it is.
    Arrange(Graph),
    Pin {
        room: String,
        is_pinned: bool,
    },
    Reroll {
        room: String,
    },
}

impl KindEdit for FlowEdit {
    fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        let slot = state.slot_mut();
        match (self, latest(slot, screen)) {
            (Self::Arrange(graph), _) => slot.recipe.set_graph(Some(graph))?,
            (Self::SetGraph(graph), _) => {
                let (mut recipe, before) = (slot.recipe.clone(), slot.recipe.clone());
                recipe.set_graph(graph)?;
                if screen.is_current || !matches!(slot.preview, Preview::Drawn { .. } | Preview::Held { .. }) {
                    show_values(slot, screen.seed, false, &screen.values);
                }
                // A count or a chance that was just typed into the graph replaces any range or lock that it had.
                let is_new = |&index: &usize| {
                    let param = &recipe.schema().params[index];
                    before.schema().params.iter().all(|old| old.key != param.key || old.default != param.default)
                };
                let changed: Vec<usize> = (0..recipe.schema().params.len()).filter(is_new).collect();
                for &index in &changed {
                    recipe.unlock(index);
                    recipe.set_range(index, recipe.schema().params[index].default);
                }
                slot.recipe = recipe;
                follow_ranges(slot, screen, &changed);
            }
            (_, None) => {}
            (Self::Pin { room, is_pinned }, Some(level)) => {
                let pins = slot.recipe.pins_with_room(&room, level.content.as_dungeon().filter(|_| is_pinned));
                set_pins(slot, screen, pins.into());
            }
            (Self::Reroll { room }, Some(level)) => {
                // The content's own hash gives other luck each time, and the same again after an undo.
                let luck = level.content.as_dungeon().and_then(|dungeon| dungeon.pin_of(dungeon.room_named(&room)?));
                let luck = levelwright_core::Stream::new(level.seed)
                    .branch(levelwright_core::Key::new(&format!("{luck:?}")))
                    .bits();
                let rerolled = slot.recipe.with_room_rerolled(&level, &room, luck as u32)?;
                // A reroll is no work by hand, so the next one need not ask before it replaces the level.
                show_edited(slot, &level, rerolled.into(), !is_kept(&level));
            }
        }
        Ok(())
    }
}

/// Returns the names of the rooms that have one of these tiles, or lie beside it.
pub(crate) fn rooms_at(dungeon: &Dungeon, area: &[Position], counts_walls: bool) -> Vec<String> {
    let regions = Rooms::of(&dungeon.tiles);
    let listed = dungeon.listed_rooms(&regions);
    let near = area.iter().flat_map(|&at| at.neighbours().into_iter().filter(move |_| counts_walls).chain([at]));
    let rooms: std::collections::BTreeSet<usize> = near.filter_map(|at| listed[regions.at(at)?]).collect();
    rooms.into_iter().filter_map(|room| dungeon.rooms[room].name()).collect()
}

/// Paints a level of a graph. A stroke that stays within one room pins that room, and any other changes only this level.
pub(crate) fn paint(slot: &mut RecipeSlot, screen: &OnScreen, level: &Level, stroke: Stroke) -> Result<(), Error> {
    let Some(dungeon) = level.content.as_dungeon() else { return Ok(()) };
    let (mut painted, mut touched) = (dungeon.clone(), Patch::default());
    let from = if let Stroke::Move { from, .. } = stroke { Some(from) } else { None };
    let is_of_tiles = matches!(stroke, Stroke::Lay { .. } | Stroke::Room(_));
    painted.paint(stroke, &mut touched)?;
    if painted == *dungeon {
        return Ok(());
    }
    let (area, painted) = (Vec::from_iter(touched.tiles.into_keys().chain(from)), painted.with_rooms_listed());
    let names = rooms_at(&painted, &area, is_of_tiles);
    let is_pinned = match &names[..] {
        [name] => !is_kept(level) && painted.differs_only_in(dungeon, name),
        _ => false,
    };
    let pins = is_pinned.then(|| slot.recipe.pins_with_room(&names[0], Some(&painted)));
    show_edited(slot, level, painted.into(), is_pinned);
    pins.into_iter().for_each(|pins| set_pins(slot, screen, pins.into()));
    Ok(())
}
