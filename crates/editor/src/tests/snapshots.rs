//! Pictures of each page in both themes, so that a change of look shows in review.
//!
//! `LEVELWRIGHT_BLESS=1` rewrites them. They are drawn by the small rasteriser below, so no graphics driver affects them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use egui::epaint::{Primitive, Vertex};
use egui::{Color32, ColorImage, ImageData, Rect, TextureId, TexturesDelta, Theme, pos2, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, TestRenderer};
use levelwright_runtime::Kind;
use levelwright_tools::picture::Pixmap;
use levelwright_tools::project::Template;

use super::driver::{Editor, MARGIN};
use crate::model::{Beginning, Command, Edit, Page, Tab};
use crate::shell::app::App;

const SIZE: [usize; 2] = [1280, 720];
/// Glyphs may be placed a little differently on another processor.
const MOST_CHANGED_PIXELS: usize = 400;

#[derive(Clone, Default)]
struct Textures(Rc<RefCell<HashMap<TextureId, ColorImage>>>);

impl TestRenderer for Textures {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        let mut textures = self.0.borrow_mut();
        for (id, change) in delta.set.iter().flat_map(|(id, changes)| changes.iter().map(move |change| (*id, change))) {
            let ImageData::Color(image) = &change.image;
            match change.pos.zip(textures.get_mut(&id)) {
                Some(([left, top], whole)) => {
                    (0..).zip(image.pixels()).for_each(|(at, &colour): (usize, _)| {
                        whole[(left + at % image.width(), top + at / image.width())] = colour
                    });
                }
                None => drop(textures.insert(id, ColorImage::clone(image))),
            }
        }
        delta.clear();
    }
}

impl Textures {
    fn draw(&self, editor: &Editor) -> Pixmap {
        let (textures, mut pixels) = (self.0.borrow(), ColorImage::filled(SIZE, Color32::BLACK));
        let margin = egui::Vec2::splat(MARGIN);
        for clipped in editor.0.ctx.tessellate(editor.0.output().shapes.clone(), 1.0) {
            let Primitive::Mesh(mesh) = clipped.primitive else { continue };
            for corners in mesh.triangles() {
                let corners = corners.map(|index| mesh.vertices[index as usize]);
                let corners = corners.map(|corner| Vertex { pos: corner.pos - margin, ..corner });
                fill_triangle(&mut pixels, corners, &textures[&mesh.texture_id], clipped.clip_rect.translate(-margin));
            }
        }
        let mut picture = Pixmap::new(SIZE[0] as u32, SIZE[1] as u32).unwrap();
        picture
            .data_mut()
            .copy_from_slice(&Vec::from_iter(pixels.pixels().iter().flat_map(|colour| colour.to_opaque().to_array())));
        picture
    }
}

fn fill_triangle(pixels: &mut ColorImage, corners: [Vertex; 3], texture: &ColorImage, clip: Rect) {
    let window = Rect::from_min_size(pos2(0.0, 0.0), vec2(SIZE[0] as f32, SIZE[1] as f32));
    // The margin takes in the pixels whose middles lie on an edge, which is where a thin line is strongest.
    let area = Rect::from_points(&corners.map(|corner| corner.pos)).expand(1.0).intersect(clip).intersect(window);
    let [a, b, c] = corners.map(|corner| [f64::from(corner.pos.x), f64::from(corner.pos.y)]);
    let side = |from: [f64; 2], to: [f64; 2], at: [f64; 2]| {
        (to[0] - from[0]) * (at[1] - from[1]) - (to[1] - from[1]) * (at[0] - from[0])
    };
    let whole = side(a, b, c);
    for y in area.top().round() as usize..area.bottom().round() as usize {
        for x in area.left().round() as usize..area.right().round() as usize {
            // The point lies a little off the pixel's middle, so that an edge belongs to only one of its two triangles.
            let at = [x as f64 + 0.500_13, y as f64 + 0.500_31];
            let shares = [side(b, c, at), side(c, a, at), side(a, b, at)].map(|part| (part / whole) as f32);
            if !shares.iter().all(|&share| share >= 0.0) {
                continue;
            }
            let mixed = |part: &dyn Fn(&Vertex) -> f32| {
                (0..3).map(|corner| shares[corner] * part(&corners[corner])).sum::<f32>()
            };
            let texel = |share: f32, length: usize| ((share * length as f32) as usize).min(length - 1);
            let texel = texture[(
                texel(mixed(&|corner| corner.uv.x), texture.width()),
                texel(mixed(&|corner| corner.uv.y), texture.height()),
            )];
            let [red, green, blue, alpha] =
                [0, 1, 2, 3].map(|channel| mixed(&|corner| corner.color[channel].into()).round() as u8);
            pixels[(x, y)] = pixels[(x, y)].blend(texel * Color32::from_rgba_premultiplied(red, green, blue, alpha));
        }
    }
}

/// Returns the paths of the pictures that differ from the committed ones. It writes each of those to the folder for temporary files.
fn compare(editor: &mut Editor, textures: &Textures, page: &str) -> Vec<String> {
    let differs = |&(theme, name): &(Theme, &str)| {
        editor.0.ctx.set_theme(theme);
        editor.settle();
        editor.0.run_steps(10);
        let (picture, file) = (textures.draw(editor), format!("{page}-{name}.png"));
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("snapshots").join(&file);
        // These two canvases move with the clock, so only what is around them is compared.
        let is_moving = |at: usize| {
            matches!(page, "gun" | "platformer")
                && (280..1050).contains(&(at % SIZE[0]))
                && (66..690).contains(&(at / SIZE[0]))
        };
        let changed = |old: Pixmap| {
            let pairs = old.data().chunks(4).zip(picture.data().chunks(4)).enumerate();
            pairs
                .filter(|&(at, (old, new))| {
                    !is_moving(at) && (0..3).any(|channel| old[channel].abs_diff(new[channel]) > 8)
                })
                .count()
        };
        if Pixmap::load_png(&path).is_ok_and(|old| changed(old) <= MOST_CHANGED_PIXELS) {
            return None;
        }
        let is_blessed = std::env::var_os("LEVELWRIGHT_BLESS").is_some();
        let written = if is_blessed { path } else { std::env::temp_dir().join(file) };
        picture.save_png(&written).unwrap();
        (!is_blessed).then(|| written.display().to_string())
    };
    [(Theme::Light, "light"), (Theme::Dark, "dark")].iter().filter_map(differs).collect()
}

fn start_screen() -> (Editor, Textures) {
    let textures = Textures::default();
    let builder = Harness::builder()
        .with_size(vec2(SIZE[0] as f32, SIZE[1] as f32) + egui::Vec2::splat(2.0 * MARGIN))
        .renderer(textures.clone());
    (Editor::of(App::at_start(), builder), textures)
}

#[test]
#[ignore = "it fills the plots of every kind"]
fn every_page_looks_as_it_did() {
    let (mut editor, textures) = start_screen();
    let mut changed = compare(&mut editor, &textures, "start");
    let perform = |editor: &mut Editor, command: Command| {
        let ctx = editor.0.ctx.clone();
        editor.0.state_mut().perform(command.into(), &ctx);
        editor.settle();
    };
    // The manual shows these pictures, so their histograms get more levels than a test needs.
    let effort = editor.0.state().panels.effort;
    editor.0.state_mut().panels.effort = crate::model::Effort { plotted: 0.5, levels: 40, ..effort };
    perform(&mut editor, Command::Begin(Beginning::Template(Template::Roguelike)));
    changed.extend(compare(&mut editor, &textures, "roguelike"));
    editor.click("Tables");
    editor.0.remove_cursor();
    changed.extend(compare(&mut editor, &textures, "tables"));
    for (page, tab) in [("art", Tab::Art), ("tune", Tab::Tune)] {
        perform(&mut editor, Command::Show(tab));
        changed.extend(compare(&mut editor, &textures, page));
    }
    editor.0.state_mut().panels.effort = effort;

    for (template, page, label) in
        [(Template::TowerDefence, "balance", "Balance"), (Template::Monsters, "ladder", "Ladder")]
    {
        perform(&mut editor, Command::Begin(Beginning::Template(template)));
        editor.show(label);
        changed.extend(compare(&mut editor, &textures, page));
    }

    perform(&mut editor, Command::Begin(Beginning::Template(Template::Platformer)));
    changed.extend(compare(&mut editor, &textures, "ten-levels"));

    perform(&mut editor, Command::Begin(Beginning::Sample));
    editor.click("Skip the tour");
    // The page shows the whole path of the folder, which must not depend on where the checkout is.
    let pack = levelwright_tools::project::PackSettings { folder: "/game/pack".to_owned(), ..Default::default() };
    editor.edit(Edit::SetPack(pack));
    editor.0.remove_cursor();

    let workbenches = Kind::ALL.iter().map(|&kind| (kind.name(), Command::Workbench(kind)));
    let others = [
        ("playtest", Command::Show(Tab::Playtest)),
        ("director", Command::Page(Page::Director)),
        ("campaign", Command::Page(Page::Campaign)),
        ("pack", Command::Page(Page::Pack)),
    ];
    for (page, command) in workbenches.rev().chain(others) {
        perform(&mut editor, command);
        changed.extend(compare(&mut editor, &textures, page));
    }
    changed.extend(compare_tools(&mut editor, &textures));
    changed.extend(compare_own_game());
    assert!(changed.is_empty(), "these differ from crates/editor/snapshots: {changed:?}");
}

fn compare_own_game() -> Vec<String> {
    let Some(folder) = super::own_game::program("{}") else { return Vec::new() };
    let (mut editor, textures) = start_screen();
    editor.click("Start: Your own game");
    editor.type_into("The program's folder", folder.path().to_str().unwrap());
    editor.enter("The program's command", "python3 mines.py");
    let histogram = editor.0.get_by_label("Open histogram").rect();
    editor.drag_between(histogram.center(), histogram.right_center());
    editor.0.remove_cursor();
    compare(&mut editor, &textures, "own-game")
}

/// Goes through the tools with which a dungeon is made by hand.
fn compare_tools(editor: &mut Editor, textures: &Textures) -> Vec<String> {
    let mut changed = Vec::new();
    let mut compare = |editor: &mut Editor, page| {
        editor.0.remove_cursor();
        changed.extend(compare(editor, textures, page));
    };
    editor.click("Dungeon");
    editor.add_recipe("dungeon/stronghold", &[]);
    editor.show("Placement");
    compare(editor, "placement");

    editor.add_recipe("dungeon", &[]);
    editor.click("Close the panel");
    editor.click("Rectangle tool");
    editor.drag_between(editor.tile(3, 3), editor.tile(11, 9));
    editor.show("Problems");
    compare(editor, "problems");
    editor.click("Close the panel");
    editor.click("Brush tool");
    editor.click("Paint door");
    editor.click_at(editor.tile(7, 9));
    editor.click("Place things tool");
    editor.click("Place hitman");
    editor.click_at(editor.tile(7, 5));
    editor.click("Reroll");
    compare(editor, "painting");

    let folder = tempfile::tempdir().unwrap();
    let rows = [
        "###############",
        "#.....#.......#",
        "#.....+.......#",
        "#.....#.......#",
        "###+#####+#####",
        "#.............#",
        "###############",
    ];
    std::fs::write(folder.path().join("hall.txt"), rows.join("\n")).unwrap();
    editor.command("import a map");
    editor.enter("File path", folder.path().join("hall.txt").to_str().unwrap());
    compare(editor, "import");
    changed
}
