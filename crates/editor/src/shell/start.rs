//! The start screen, which offers the last projects and a template for each common job.

use std::sync::Arc;

use egui::{Button, Frame, Label, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use levelwright_runtime::Level;
use levelwright_tools::project::Template;

use crate::model::{Action, Beginning, Command, FrameContext, Page, Query, ThumbnailSource, Thumbnails};
use crate::ui::{Symbol, theme, widgets};

const CARD_WIDTH: f32 = 196.0;
const PICTURE_HEIGHT: f32 = 150.0;

struct Job {
    beginning: Beginning,
    title: &'static str,
    text: &'static str,
}

const JOBS: [Job; 5] = [
    Job {
        beginning: Beginning::Template(Template::Roguelike),
        title: "A roguelike floor",
        text: "Draw its rooms, key and boss, dress it in your art, and tune how often it is beaten.",
    },
    Job {
        beginning: Beginning::Template(Template::TowerDefence),
        title: "Tower-defence waves",
        text: "Bring your units from a spreadsheet, balance them, and shape twenty waves.",
    },
    Job {
        beginning: Beginning::Template(Template::Platformer),
        title: "Ten platformer levels",
        text: "Type in your jump, and get levels that follow a rising curve of difficulty.",
    },
    Job {
        beginning: Beginning::Template(Template::Monsters),
        title: "RPG monsters",
        text: "Enter your monsters and your damage formula, and see how far a novice gets.",
    },
    Job {
        beginning: Beginning::OwnGame,
        title: "Your own game",
        text: "Connect your generator or your game, tune it, and check its balance in every build.",
    },
];

#[derive(Default)]
pub(crate) struct StartPage {
    /// A level of each template, in the order of [`Template::ALL`].
    samples: Query<(), Vec<Option<Arc<Level>>>>,
}

impl StartPage {
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.samples.is_busy()
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        self.samples.poll();
        let sample = |template: &Template| template.project().slots[0].recipe.generate(0).ok().map(Arc::new);
        self.samples.ask(ui.ctx(), (), || move |_: &_| Template::ALL.iter().map(sample).collect());
        let pitch = CARD_WIDTH + 32.0;
        let columns = ((ui.available_width() / pitch) as usize).clamp(1, JOBS.len());
        let margins =
            vec2(ui.available_width() - columns as f32 * pitch, (ui.available_height() - 560.0).min(240.0)) / 2.0;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let room = ui.max_rect().shrink2(margins.max(vec2(0.0, 12.0)));
            ui.scope_builder(UiBuilder::new().max_rect(room), |ui| {
                ui.spacing_mut().item_spacing = vec2(10.0, 10.0);
                ui.label(theme::bold("What are you making?").size(24.0));
                for jobs in JOBS.chunks(columns) {
                    ui.horizontal_top(|ui| jobs.iter().for_each(|job| self.card_ui(ui, job, thumbnails, actions)));
                }
                ui.add_space(8.0);
                others_ui(ui, context, actions);
            });
        });
    }

    fn card_ui(&self, ui: &mut Ui, job: &Job, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let (colours, size) = (theme::colours(ui.ctx()), vec2(CARD_WIDTH, PICTURE_HEIGHT));
        let card = Frame::new().fill(colours.sunken).corner_radius(8).inner_margin(10).show(ui, |ui| {
            ui.vertical(|ui| {
                ui.set_width(CARD_WIDTH);
                ui.set_min_height(PICTURE_HEIGHT + 90.0);
                let level = match job.beginning {
                    Beginning::Template(template) => {
                        self.samples.answer.as_ref().and_then(|all| all[template as usize].clone())
                    }
                    _ => None,
                };
                match level {
                    Some(level) => drop(thumbnails.ui(ui, ThumbnailSource::Level(level), size, false, "A sample")),
                    None => {
                        let middle = egui::Rect::from_center_size(ui.allocate_space(size).1.center(), vec2(64.0, 64.0));
                        Symbol::Play.paint(ui.painter(), middle, colours.line);
                    }
                }
                ui.label(theme::bold(job.title).size(15.0));
                ui.add(Label::new(RichText::new(job.text).weak()).wrap());
            });
        });
        let button = ui.interact(card.response.rect, ui.scope_id().with(job.title), Sense::click());
        button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Start: {}", job.title)));
        if button.hovered() || button.has_focus() {
            ui.painter().rect_stroke(button.rect, 8, egui::Stroke::new(1.5, colours.accent), egui::StrokeKind::Inside);
        }
        actions.extend(button.clicked().then_some(Command::Begin(job.beginning).into()));
    }
}

fn others_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        if context.document.path().is_some() || context.document.has_unsaved_work() {
            let back = widgets::primary_button(ui, None, &format!("Back to {}", context.document.name()));
            Command::Page(Page::Workbench).control_ui(ui, context, actions, back);
        } else if !context.recent.is_empty() {
            let last = Command::OpenRecent(0);
            last.control_ui(ui, context, actions, widgets::primary_button(ui, None, &last.label(context)));
        }
        Command::Open.control_ui(ui, context, actions, Button::new("Open a project…"));
        Command::Begin(Beginning::Sample).control_ui(ui, context, actions, Button::new("Tour the sample project"));
    });
    let is_first_shown = context.document.path().is_some() || !context.document.has_unsaved_work();
    for index in usize::from(is_first_shown)..context.recent.len() {
        let recent = Command::OpenRecent(index);
        recent.control_ui(ui, context, actions, egui::Link::new(recent.label(context)));
    }
}
