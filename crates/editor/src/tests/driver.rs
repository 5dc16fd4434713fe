//! A driver that operates the editor and reads its screen as a designer would.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use egui::{Key, Modifiers, Popup, Pos2, Vec2, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, HarnessBuilder};
use levelwright_runtime::{Kind, Level, Recipe};
use levelwright_shooter::dungeon::Dungeon;
use levelwright_tools::project::Project;

use crate::model::{Command, Edit, Effort, Tab};
use crate::shell::app::App;
use crate::ui::theme;

pub(crate) struct Editor(pub Harness<'static, App>);

/// The harness leaves this much of its size free around the editor.
pub const MARGIN: f32 = 8.0;

/// This is far beyond the slowest step on a busy machine, so that only work that never ends reaches it.
const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(600);

impl Editor {
    /// Starts an editor in a tall window, so that every parameter is visible.
    pub fn start() -> Self {
        Self::sized(vec2(1400.0, 1500.0))
    }

    /// Fills the plots with a sample of the full size, as the real editor does.
    pub fn fill_plots(&mut self) {
        self.0.state_mut().panels.effort.plotted = 1.0;
        self.0.state_mut().sampler.forget_input();
        self.settle();
    }

    /// Starts an editor on the sample, with every parameter and metric listed, and each workbench's first panel open.
    pub fn sized(size: Vec2) -> Self {
        static SAMPLE: LazyLock<Project> = LazyLock::new(Project::sample);
        // Most tests are about the plain dungeon, which is the quickest to build and to play.
        let mut project = SAMPLE.clone();
        project.slots.rotate_left(1);
        // A campaign that is picked by play takes thousands of plays.
        project.slots[0].campaign = Arc::default();
        let mut app = App::new(project);
        (app.panels.parameter_filter.shows_all, app.panels.metric_filter.shows_all) = (true, true);
        for &kind in Kind::WITH_EXTERNAL {
            let own = app.views.of(kind).tabs().first().copied().filter(|_| kind != Kind::Dungeon);
            app.tabs.insert(kind, own.unwrap_or(if kind == Kind::Gun { Tab::Scatter } else { Tab::Range }));
        }
        Self::of(app, Harness::builder().with_size(size))
    }

    /// Starts an editor as a fresh install does, in a window of 1280 by 720.
    pub fn fresh() -> Self {
        Self::of(App::at_start(), Harness::builder().with_size(vec2(1280.0, 720.0) + Vec2::splat(2.0 * MARGIN)))
    }

    pub fn of(mut app: App, builder: HarnessBuilder<App>) -> Self {
        // Every step of a test waits for the plots and the bots.
        app.panels.effort = Effort { plotted: 0.1, runs: 3, levels: 4, campaigns: 1 };
        // A test must meet the same levels each time.
        app.fresh_seed = |old| old.wrapping_add(1);
        let builder = builder.with_step_dt(0.1).with_max_steps(60).with_context_setup(theme::install);
        let mut editor = Self(builder.build_ui_state(|ui, app: &mut App| app.frame_ui(ui), app));
        editor.settle();
        editor
    }

    /// Opens the panel with this label, as its topic's button and then its tab would.
    #[track_caller]
    pub fn show(&mut self, label: &str) {
        let (recipe, ctx) = (self.recipe(), self.0.ctx.clone());
        let mut tabs = Tab::of(&recipe, self.0.state_mut().views.of(recipe.kind()).tabs());
        let tab = tabs.find(|tab| tab.label(&recipe) == label).expect(label);
        self.0.state_mut().perform(Command::Show(tab).into(), &ctx);
        self.settle();
    }

    /// Scrolls a table until a widget is in view, clear of the names and the headings that stay in place.
    fn reveal(&mut self, label: &str) {
        if self.0.query_by_label("Search columns").is_some() && label.contains(" of ") {
            let (node, room) = (self.0.get_by_label(label), self.0.get_by_label("Search columns").rect());
            let (rect, window) = (node.rect(), self.0.ctx.content_rect());
            let wanted = egui::pos2(window.right() - 300.0, room.bottom() + 70.0);
            let names = self.0.get_by_label("Reset table").rect().right();
            // The headings stay in view, above the rows that scroll.
            let top = room.bottom() + if label.contains(" of every ") { 0.0 } else { 36.0 };
            let seen = egui::Rect::from_min_max(egui::pos2(names, top), window.max - vec2(30.0, 76.0));
            if !Popup::is_any_open(&self.0.ctx) && !seen.contains(rect.center()) {
                self.0.hover_at(wanted);
                self.0.step();
                let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
                self.0.event(egui::Event::MouseWheel {
                    unit,
                    delta: wanted - rect.center(),
                    phase,
                    source: egui::MouseWheelSource::Trackpad,
                    modifiers: Modifiers::NONE,
                });
                self.0.run_steps(6);
            }
        }
    }

    /// Draws frames until the background work is done and its results are on screen.
    pub fn settle(&mut self) {
        let (mut quiet_frames, started) = (0, std::time::Instant::now());
        while quiet_frames < 3 {
            assert!(started.elapsed() < TIMEOUT, "the editor is still busy after {TIMEOUT:?}");
            self.0.step();
            quiet_frames = if self.0.state().is_busy() { 0 } else { quiet_frames + 1 };
            if quiet_frames == 0 {
                // Frames that nobody looks at would take a core from the work that they wait for.
                std::thread::sleep(std::time::Duration::from_millis(8));
            }
        }
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.reveal(label);
        self.0.get_by_label(label).click();
        self.settle();
    }

    /// Clicks the first widget whose label contains `part`, for labels that end in a shortcut or a number.
    #[track_caller]
    pub fn click_containing(&mut self, part: &str) {
        self.0.get_all_by_label_contains(part).next().unwrap().click();
        self.settle();
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.0.hover_at(at);
        self.0.drag_at(at);
        self.0.drop_at(at);
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Key::Z);
    }

    /// Replaces a field's text and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        self.type_into(label, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    #[track_caller]
    pub fn type_into(&mut self, label: &str, text: &str) {
        self.0.get_by_label(label).focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.0.get_by_label(label).type_text(text);
        self.0.step();
    }

    /// Makes an edit as a panel would, for tests that are not about that panel.
    pub fn edit(&mut self, edit: impl Into<Edit>) {
        self.0.state_mut().edit(edit.into());
        self.settle();
    }

    /// Opens a new recipe, which is a preset under some settings.
    pub fn add_recipe(&mut self, preset: &str, settings: &[[&str; 2]]) {
        let mut recipe = Recipe::preset(preset).unwrap();
        settings.iter().for_each(|[key, value]| recipe.set(key, value).unwrap());
        self.edit(Edit::AddRecipe { name: "Mine".to_owned(), recipe });
    }

    pub fn kept(&self, name: &str) -> Arc<Level> {
        self.project().kept.levels().iter().find(|level| level.name == name).unwrap().clone()
    }

    /// Runs a command from the palette.
    pub fn command(&mut self, words: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.enter("Command", words);
    }

    pub fn centre_of(&self, label: &str) -> Pos2 {
        self.0.get_by_label(label).rect().center()
    }

    /// Drags from a widget's centre through each offset, and gives the level seen at each.
    pub fn drag(&mut self, label: &str, offsets: &[f32]) -> Vec<Arc<Level>> {
        let start = self.centre_of(label);
        self.0.hover_at(start);
        self.0.step();
        self.0.drag_at(start);
        let seen = offsets.iter().map(|&offset| {
            self.0.hover_at(start + vec2(offset, 0.0));
            self.settle();
            self.level()
        });
        let seen = seen.collect();
        self.0.drop_at(start + vec2(*offsets.last().unwrap(), 0.0));
        self.settle();
        seen
    }

    pub fn drag_between(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.step();
        self.0.drag_at(from);
        for share in [0.5, 1.0] {
            self.0.hover_at(from.lerp(to, share));
            self.settle();
        }
        self.0.drop_at(to);
        self.settle();
    }

    pub fn drop_file(&mut self, path: &Path) {
        #[derive(Debug)]
        struct Dropped(PathBuf);
        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &Path {
                &self.0
            }
            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        self.0.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
        self.settle();
    }

    pub fn save_as(&mut self, path: &Path) {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.enter("File path", path.to_str().unwrap());
    }

    pub fn open(&mut self, path: &Path) {
        self.press(Modifiers::COMMAND, Key::O);
        self.enter("File path", path.to_str().unwrap());
    }

    pub fn shows(&self, part: &str) -> bool {
        self.0.query_all_by_label_contains(part).next().is_some()
    }

    pub fn level(&self) -> Arc<Level> {
        self.0.state().on_screen().level.unwrap()
    }

    pub fn dungeon(&self) -> Dungeon {
        self.level().content().as_dungeon().unwrap().clone()
    }

    pub fn param(&self, key: &str) -> String {
        self.level().params.get(key).unwrap().to_string()
    }

    pub fn project(&self) -> Project {
        self.0.state().document.now.project.clone()
    }

    pub fn recipe(&self) -> Recipe {
        self.0.state().document.now.slot().recipe.clone()
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.0.state().document.has_unsaved_work()
    }
}
