//! What every workbench has in common: plots that can be saved, the tour, the size of text, and other scripts.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Color32, ColorImage, Key, Modifiers, ViewportCommand, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use levelwright_runtime::{Kind, Recipe};
use levelwright_tools::picture::Pixmap;

use super::driver::Editor;
use crate::model::{Command, Edit, Page, Tab};
use crate::ui::{Axis, Chart, theme, widgets};

const SAVE: &str = "Save the plot: ";

impl Editor {
    /// Supplies a screenshot as the window would. Its red and green channels encode each pixel's position.
    fn ask_to_save_plot(&mut self, title: &str) {
        let label = format!("{SAVE}{title}");
        self.0.get_all_by_label(&label).next().unwrap().scroll_to_me();
        self.0.run_steps(5);
        self.0.get_all_by_label(&label).next().unwrap().click();
        let pixels =
            (0..720_u32).flat_map(|y| (0..1280_u32).map(move |x| Color32::from_rgb((x / 8) as u8, (y / 8) as u8, 0)));
        let window = Arc::new(ColorImage::new([1280, 720], pixels.collect()));
        for _ in 0..4 {
            self.0.step();
            for command in self.0.output().viewport_output.values().flat_map(|viewport| &viewport.commands) {
                if let ViewportCommand::Screenshot(callback) = command {
                    callback.clone().complete(window.clone());
                }
            }
        }
        self.settle();
    }

    fn plots(&self) -> BTreeSet<String> {
        let labels = self.0.query_all_by_label_contains(SAVE).filter_map(|node| node.accesskit_node().label());
        labels.map(|label| label[SAVE.len()..].to_owned()).collect()
    }

    fn perform(&mut self, command: Command) {
        let ctx = self.0.ctx.clone();
        self.0.state_mut().perform(command.into(), &ctx);
    }

    /// A shape with a corner that is not a finite number.
    fn broken_shape(&self) -> Option<&egui::epaint::ClippedShape> {
        self.0.output().shapes.iter().find(|&shape| {
            self.0.ctx.tessellate(vec![shape.clone()], 1.0).iter().any(|clipped| match &clipped.primitive {
                egui::epaint::Primitive::Mesh(mesh) => mesh.vertices.iter().any(|vertex| !vertex.pos.is_finite()),
                _ => false,
            })
        })
    }
}

#[test]
fn a_plot_is_saved_as_its_part_of_the_window_or_as_its_numbers() {
    let (mut editor, folder) = (Editor::sized(vec2(1280.0, 720.0)), tempfile::tempdir().unwrap());
    let chart = editor.0.get_by_label("Expressive range").rect();
    editor.ask_to_save_plot("Where the levels fall");
    editor.enter("File path", folder.path().join("range").to_str().unwrap());
    let picture = Pixmap::load_png(folder.path().join("range.png")).unwrap();
    let corner = picture.pixel(0, 0).unwrap();
    let taken = egui::Rect::from_min_size(
        egui::pos2(corner.red().into(), corner.green().into()) * 8.0,
        vec2(picture.width() as f32, picture.height() as f32) + vec2(8.0, 8.0),
    );
    assert!(taken.contains_rect(chart) && chart.expand(70.0).contains_rect(taken), "{taken:?} for {chart:?}");

    editor.ask_to_save_plot("Where the levels fall");
    editor.click("CSV");
    editor.click("Write export");
    let text = std::fs::read_to_string(folder.path().join("where-the-levels-fall.csv")).unwrap();
    let level = editor.recipe().generate(7).unwrap();
    let [across, up] = editor.recipe().schema().map_axes().map(|key| level.metric(&key).unwrap());
    assert!(
        text.starts_with("Seed,") && text.lines().count() == 101 && text.contains(&format!("\n7,{across},{up}\n")),
        "{text}"
    );
}

#[test]
fn every_panel_of_every_kind_draws_and_its_plots_give_whole_rows_and_looking_changes_nothing() {
    let (mut editor, folder) = (Editor::sized(vec2(1280.0, 720.0)), tempfile::tempdir().unwrap());
    let small: [(_, &[_]); 3] = [
        ("rooms", &[("population", "8"), ("generations", "4")]),
        ("waves", &[("waves", "2")]),
        ("npc", &[("ladder.fights", "2")]),
    ];
    let mut saved = BTreeSet::new();
    let mut look = |editor: &mut Editor| {
        assert_eq!(editor.broken_shape(), None, "among {:?}", editor.plots());
        // Histograms are all alike.
        let is_histogram = |title: &String| editor.shows(&format!("{title} histogram")) && title != "Floor";
        let titles: Vec<String> = editor.plots().into_iter().filter(|title| !is_histogram(title)).collect();
        for title in titles.into_iter().filter(|title| saved.insert(title.clone())).take(4) {
            let path = folder.path().join("plot.csv");
            editor.ask_to_save_plot(&title);
            assert!(editor.shows("File path"), "{title}");
            editor.enter("File path", path.to_str().unwrap());
            // The reader refuses rows of unequal length.
            csv::Reader::from_path(&path).expect(&title).records().for_each(|row| drop(row.expect(&title)));
            std::fs::remove_file(path).unwrap();
        }
    };
    for &kind in Kind::ALL {
        let mut recipe = Recipe::preset(kind.name()).unwrap();
        let settings = small.iter().filter(|(name, _)| *name == kind.name()).flat_map(|(_, settings)| *settings);
        settings.for_each(|(key, value)| recipe.set(key, value).unwrap());
        editor.0.state_mut().edit(Edit::AddRecipe { name: "Looked at".to_owned(), recipe: recipe.clone() });
        editor.settle();
        let project = editor.project();
        let own = editor.0.state_mut().views.of(kind).tabs();
        // These two search for seconds, in code that knows no kind.
        let is_quick = |tab: &Tab| kind == Kind::Gun || !matches!(tab, Tab::Effects | Tab::Grid | Tab::Diverse);
        for tab in Tab::of(&recipe, own).filter(is_quick) {
            editor.perform(Command::Show(tab));
            editor.settle();
            look(&mut editor);
        }
        assert!(editor.project() == project, "{kind:?}");
    }
    for page in [Page::Director, Page::Campaign] {
        editor.perform(Command::Page(page));
        editor.settle();
        look(&mut editor);
    }
    assert!(saved.len() > 20, "{saved:?}");
}

#[test]
fn a_chart_of_numbers_that_are_not_finite_is_drawn_empty() {
    for [low, high] in [[f64::NAN, 1.0], [0.0, f64::INFINITY], [f64::MAX, f64::MIN], [2.0, 2.0]] {
        let builder = egui_kittest::Harness::builder().with_context_setup(theme::install);
        let _ = builder.build_ui(|ui| {
            let axis = Axis::new("Nothing", low, high);
            assert!(Chart::ui(ui, "Empty", &axis, &axis).point(0.5, 0.5).is_finite());
        });
    }
}

#[test]
fn the_tour_is_offered_at_the_start_and_its_button_stays_in_one_place() {
    let mut editor = Editor::fresh();
    editor.click("Tour the sample project");
    editor.click("Skip the tour");
    assert!(!editor.shows("1 of 5"));

    editor.click("Pack");
    editor.command("take the tour");
    let seed = editor.level().seed();
    editor.press(Modifiers::NONE, Key::R);
    assert!(editor.shows("1 of 5") && editor.level().seed() != seed, "what it suggests can be tried at once");
    let button = editor.centre_of("Next");
    (0..4).for_each(|_| editor.click_at(button));
    assert!(editor.shows("5 of 5"));
    editor.click_at(button);
    assert!(!editor.shows("5 of 5"));

    editor.command("take the tour");
    editor.press(Modifiers::NONE, Key::Escape);
    assert!(!editor.shows("1 of 5"));
}

#[test]
fn text_grows_and_shrinks_by_its_shortcuts() {
    let mut editor = Editor::sized(vec2(1280.0, 720.0));
    for (key, size) in [(Key::Plus, 1.1), (Key::Equals, 1.2), (Key::Minus, 1.1), (Key::Num0, 1.0)] {
        editor.press(Modifiers::COMMAND, key);
        assert_eq!(editor.0.ctx.zoom_factor(), size);
    }
}

#[test]
fn in_the_smallest_window_no_button_of_the_toolbar_covers_another_and_every_panel_can_be_reached() {
    let mut editor = Editor::sized(vec2(960.0, 600.0));
    for page in ["Dungeon", "Platformer", "NPCs"] {
        editor.click(page);
        let row = editor.0.get_by_label("Reroll").rect().center().y;
        let buttons = editor.0.query_all_by_role(egui::accesskit::Role::Button).map(|button| button.rect().shrink(0.5));
        let in_row: Vec<_> = buttons.filter(|rect| (rect.center().y - row).abs() < 3.0).collect();
        assert!(in_row.len() >= 4, "{page}");
        assert!(in_row.iter().all(|a| in_row.iter().filter(|&&b| a.intersects(b)).count() == 1), "{page}: {in_row:?}");
    }
    editor.click("Kept (1)");
    assert!(editor.shows("Export all"));
}

#[test]
fn a_long_label_stays_beside_its_short_axis_and_a_note_with_no_room_is_brief() {
    let (label, size) = ("Effective damage far away (damage/s)", vec2(300.0, 150.0));
    let builder = egui_kittest::Harness::builder().with_size(size).with_context_setup(theme::install);
    let harness = builder.build_ui(|ui| {
        widgets::fitted_note_ui(ui, "fits", "unused");
        widgets::fitted_note_ui(ui, &"too long ".repeat(20), "brief");
        Chart::ui(ui, "Short", &Axis::new("Across", 0.0, 1.0), &Axis::new(label, 0.0, 1.0));
    });
    let shown = ["fits", "unused", "brief"].map(|note| harness.query_by_label(note).is_some());
    assert_eq!(shown, [true, false, true]);
    let length = harness.output().shapes.iter().find_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) if text.galley.text() == label => Some(text.galley.size().x),
        _ => None,
    });
    assert!(length.unwrap() <= harness.get_by_label("Short").rect().height());
}

#[test]
fn names_in_other_scripts_come_back_from_a_project_as_they_were_typed() {
    let (folder, mut project) = (tempfile::tempdir().unwrap(), levelwright_tools::project::Project::blank());
    let (path, names) = (folder.path().join("игра.ron"), ["地下墓地", "Склеп", "سرداب", "तहखाना"]);
    for (seed, name) in (0..).zip(names) {
        let level =
            levelwright_runtime::Level { name: name.to_owned(), ..project.slots[0].recipe.generate(seed).unwrap() };
        project.keep(level, 0);
    }
    levelwright_tools::project::OnDisk::new(&path)
        .save(&project, 0, levelwright_tools::files::Overwrite::OnlyOurs)
        .unwrap();
    let Ok(levelwright_tools::files::Opened::Project(opened)) = levelwright_tools::files::open(&path) else {
        panic!("it is a project")
    };
    assert!(names.iter().all(|name| opened.project.kept.levels().iter().any(|level| level.name() == Some(name))));
}
