//! Painting a dungeon, pinning part of it, and making a piece.

use egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use levelwright_shooter::dungeon::{Position, Tile, rectangle};

use super::driver::Editor;

impl Editor {
    /// The centre of a tile, while the level is fitted.
    pub(super) fn tile(&self, x: u16, y: u16) -> Pos2 {
        let (canvas, tiles) = (self.0.get_by_label("Level").rect().shrink(8.0), self.dungeon().tiles);
        let size = vec2(tiles.width().into(), tiles.height().into());
        let fitted = (canvas.size() / size).min_elem();
        let scale = if fitted >= 8.0 { fitted.floor() } else { fitted };
        canvas.center() + (vec2(x.into(), y.into()) + vec2(0.5, 0.5) - size / 2.0) * scale
    }
}

#[test]
fn a_boss_room_is_painted_kept_through_a_reroll_and_then_placed_as_a_piece() {
    let mut editor = Editor::sized(vec2(1280.0, 720.0));
    let first = editor.level();
    let is_clear = |&[x, y]: &[u16; 2]| {
        let area = rectangle([Position::new(x, y), Position::new(x + 6, y + 7)]);
        !area.contains(&editor.dungeon().entrance) && !area.contains(&editor.dungeon().exit)
    };
    let [x, y] = [[3, 3], [19, 3], [3, 17]].into_iter().find(is_clear).unwrap();
    editor.click("Rectangle tool");
    editor.drag_between(editor.tile(x, y), editor.tile(x + 6, y + 5));
    assert!(editor.shows("separate parts") && editor.level().metric("rooms") != first.metric("rooms"));
    editor.press(Modifiers::NONE, Key::R);
    assert!(editor.shows("cannot be reached"));
    editor.undo();

    editor.press(Modifiers::NONE, Key::B);
    editor.click("Paint door");
    editor.click_at(editor.tile(x + 3, y + 5));
    editor.click("Erase tool");
    for at in
        editor.dungeon().objects.iter().map(|object| object.at).filter(|at| at.x > x && at.x < x + 6 && at.y == y + 1)
    {
        editor.click_at(editor.tile(at.x, at.y));
    }
    editor.click("Place things tool");
    editor.click("Place hitman");
    let before = editor.level();
    editor.click_at(editor.tile(x + 1, y + 1));
    assert_eq!(editor.level().metric("enemies"), before.metric("enemies").map(|count| count + 1.0));
    editor.click("Move things tool");
    editor.drag_between(editor.tile(x + 1, y + 1), editor.tile(x + 3, y + 1));
    let has_boss = |editor: &Editor, [x, y]: [u16; 2]| {
        let dungeon = editor.dungeon();
        dungeon.tiles.get(Position::new(x + 3, y + 5)) == Tile::Door
            && dungeon
                .enemies
                .iter()
                .any(|enemy| &*enemy.species == "hitman" && enemy.at == Position::new(x + 3, y + 1))
    };
    editor.press(Modifiers::NONE, Key::R);
    assert!(has_boss(&editor, [x, y]) && editor.level().warnings().is_empty() && editor.level().seed != first.seed);

    editor.click("Pins and pieces tool");
    editor.drag_between(editor.tile(x, y), editor.tile(x + 6, y + 5));
    editor.enter("New piece's name", "Boss room");
    editor.click("Save as a piece");
    assert_eq!(editor.recipe().pins.count(), 0);
    editor.enter("Boss room: least distance", "20");
    editor.click("Reroll");
    let placed = editor.dungeon().pieces;
    assert!(placed.len() == 1 && placed[0].name == "Boss room" && has_boss(&editor, placed[0].at.into()));
}

#[test]
fn a_stroke_is_one_undo_step_and_the_prediction_follows_it() {
    let mut editor = Editor::sized(vec2(1280.0, 720.0));
    let before = editor.level();
    editor.click("Brush tool");
    editor.drag_between(editor.tile(1, 1), editor.tile(28, 20));
    let after = editor.level();
    assert!(after.metric("floor_percent") > before.metric("floor_percent") && after.warnings().is_empty());
    assert_eq!(editor.recipe().pins.count(), 27 + 19 + 1);
    assert_eq!(after.prediction(), editor.recipe().director().unwrap().predict(&after).ok());
    editor.undo();
    assert!(editor.level().content == before.content && editor.recipe().pins.count() == 0);
}
