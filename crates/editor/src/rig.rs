//! The whole editor with no window, for the benchmarks. This API is not stable.

use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, FullOutput, PointerButton, Pos2, RawInput, Rect, vec2};
use levelwright_runtime::{Kind, Recipe};
use levelwright_tools::project::Project;

use crate::model::{Command, Edit, Page, Tab};
use crate::shell::app::App;
use crate::ui::theme;

const FRAME: Duration = Duration::from_micros(16_667);

/// The time that a frame's layout and tessellation took, which is everything but the GPU's work.
#[derive(Clone, Copy)]
pub struct FrameTime {
    /// The CPU time of the drawing thread.
    pub own: Duration,
    /// The wall-clock time, which includes the time in which other threads had the core.
    pub elapsed: Duration,
}

/// An editor at 1920 × 1080 that draws 60 frames a second.
pub struct Rig {
    ctx: egui::Context,
    app: App,
    started: Instant,
}

impl Rig {
    /// Starts an editor on the sample project.
    pub fn start() -> Self {
        Self::on(Project::sample())
    }

    /// Starts the thread pool as the editor does. This must be called before anything else uses rayon.
    pub fn start_pool() {
        crate::model::task::start_pool();
    }

    /// Starts an editor on `project`, with the Kept panel open.
    pub fn of(project: Project) -> Self {
        let mut rig = Self::on(project);
        rig.run(Command::Show(Tab::Kept));
        rig
    }

    fn on(project: Project) -> Self {
        let ctx = egui::Context::default();
        theme::install(&ctx);
        let mut rig = Self { ctx, app: App::new(project), started: Instant::now() };
        // The benchmarks measure the busiest window, with every list in full and a panel open.
        (rig.app.panels.parameter_filter.shows_all, rig.app.panels.metric_filter.shows_all) = (true, true);
        rig.app.panels.suggestions.is_shown = true;
        rig.app.tabs.extend(Kind::ALL.iter().map(|&kind| (kind, Tab::Range)));
        rig.draw(Vec::new());
        rig
    }

    fn run(&mut self, command: Command) {
        self.app.perform(command.into(), &self.ctx);
    }

    /// Opens the workbench of `kind`.
    pub fn show(&mut self, kind: Kind) {
        self.run(Command::Workbench(kind));
    }

    /// Zooms in by some steps.
    pub fn zoom_in(&mut self, steps: u32) {
        while self.app.on_screen().level.is_none() {
            self.frame(Vec::new());
        }
        self.frame(Vec::new());
        (0..steps).for_each(|_| self.run(Command::ZoomIn));
    }

    /// Opens the Campaign page.
    pub fn show_campaign(&mut self) {
        self.run(Command::Page(Page::Campaign));
    }

    /// Opens a recipe in a new recipe slot.
    pub fn open(&mut self, recipe: Recipe) {
        self.app.edit(Edit::AddRecipe { name: "Benchmark".to_owned(), recipe });
    }

    fn draw(&mut self, events: Vec<Event>) -> (FrameTime, FullOutput) {
        let (began, own) = (Instant::now(), cpu_time::ThreadTime::now());
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            time: Some(self.started.elapsed().as_secs_f64()),
            events,
            ..Default::default()
        };
        let mut output = self.ctx.run_ui(input, |ui| self.app.frame_ui(ui));
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.textures_delta.clear();
        (FrameTime { own: own.elapsed(), elapsed: began.elapsed() }, output)
    }

    fn frame(&mut self, events: Vec<Event>) -> FrameTime {
        let (time, _) = self.draw(events);
        std::thread::sleep(FRAME.saturating_sub(time.elapsed));
        time
    }

    /// Drags the topmost control whose label contains `name` back and forth, and returns each frame's time.
    ///
    /// # Panics
    /// Panics if no such control is on screen.
    pub fn drag(&mut self, name: &str, frames: u32) -> Vec<FrameTime> {
        while self.app.on_screen().level.is_none() {
            self.frame(Vec::new());
        }
        (0..20).for_each(|_| _ = self.frame(Vec::new()));
        self.ctx.enable_accesskit();
        let nodes = self.draw(Vec::new()).1.platform_output.accesskit_update.expect("it was turned on").nodes;
        self.ctx.disable_accesskit();
        let is_it = |node: &&egui::accesskit::Node| {
            node.role() != Role::Label && node.label().is_some_and(|label| label.contains(name))
        };
        let exact = nodes.iter().map(|(_, node)| node).filter(is_it).find(|node| node.label() == Some(name));
        let found =
            nodes.iter().map(|(_, node)| node).filter(is_it).filter(|node| exact.is_none_or(|exact| exact == *node));
        let bounds = found.filter_map(|node| node.bounds());
        let bounds = bounds.min_by(|a, b| a.y0.total_cmp(&b.y0)).expect("the control is on screen");
        let (centre, reach) =
            (Pos2::new((bounds.x0 + bounds.x1) as f32 / 2.0, bounds.y0 as f32 + 6.0), bounds.width() as f32 / 5.0);
        let button = |pressed| Event::PointerButton {
            pos: centre,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        self.frame(vec![Event::PointerMoved(centre)]);
        self.frame(vec![button(true)]);
        let at = |frame: u32| centre + vec2(reach * libm::sinf(frame as f32 / 15.0), 0.0);
        let times = (0..frames).map(|frame| self.frame(vec![Event::PointerMoved(at(frame))])).collect();
        self.frame(vec![button(false), Event::PointerGone]);
        times
    }

    /// Sets a range, and returns the time until a frame has been drawn with the whole new sample in its plots.
    ///
    /// # Panics
    /// Panics if the open recipe has no such parameter.
    pub fn refill(&mut self, key: &str, [low, high]: [f64; 2]) -> Duration {
        let param = self.app.document.now.slot().recipe.schema().find_param(key).expect("it has that parameter");
        let began = Instant::now();
        self.app
            .perform(Edit::SetRange { param, range: levelwright_core::Range::between(low, high) }.into(), &self.ctx);
        loop {
            let (time, _) = self.draw(Vec::new());
            let sampler = &self.app.sampler;
            if sampler.complete().is_some() {
                return began.elapsed();
            }
            std::thread::sleep(FRAME.saturating_sub(time.elapsed));
        }
    }
}
