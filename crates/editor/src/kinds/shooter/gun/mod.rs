//! The firing range: this gun and two rivals side by side, with their figures against distance.

mod curves;
mod lanes;

use std::sync::Arc;

use egui::{ComboBox, Frame, Label, Panel, Ui};
use levelwright_runtime::{Kind, Level, LevelId, Recipe};
use levelwright_shooter::TICKS_PER_SECOND;
use levelwright_shooter::gun::{DISTANCES, Lane, Motion, Target, Trial};

use super::edit::ShooterEdit;
use crate::model::{Action, Edit, FrameContext, Overlay, Task};
use crate::panels::play::Clock;
use crate::panels::view::View;
use crate::ui::{Camera, theme, widgets};

/// The range stops after this many ticks, so that an idle editor stops repainting.
const SHOW_TICKS: usize = 15 * TICKS_PER_SECOND as usize;
/// A lane starts this many ticks in, so that bullets are in the air while a slider moves.
const HEAD_START_TICKS: usize = 36;

pub(crate) struct GunView {
    /// The rivals that the designer picked for the two other lanes.
    rivals: [Option<Rival>; 2],
    asked: Option<[Source; 3]>,
    task: Option<Task<Vec<ComparedGun>>>,
    compared_guns: Vec<ComparedGun>,
    target: Target,
    clock: Clock,
    ticks_left: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Rival {
    Kept(LevelId),
    /// The gun that the open recipe generates from this seed.
    Seed(u32),
}

#[derive(Clone, PartialEq)]
enum Source {
    Level(Arc<Level>),
    Draw(Recipe, u32),
}

struct ComparedGun {
    /// The index of the gun's lane, from 0 to 2. Lane 0 has the gun on screen.
    index: usize,
    level: Arc<Level>,
    trials: Vec<Trial>,
    lane: Lane,
}

impl ComparedGun {
    fn name(&self) -> &str {
        self.level.name().unwrap_or(&self.lane.gun.name)
    }

    /// The gun on screen has the colour that marks it in every plot.
    fn colour(&self, colours: &theme::Colours) -> egui::Color32 {
        [colours.marker, colours.series[0], colours.series[3]][self.index]
    }
}

impl Default for GunView {
    fn default() -> Self {
        let target = Target { distance: DISTANCES[2], motion: Motion::Still };
        Self {
            rivals: [None; 2],
            asked: None,
            task: None,
            compared_guns: Vec::new(),
            target,
            clock: Clock::default(),
            ticks_left: 0,
        }
    }
}

impl View for GunView {
    fn overlays(&self) -> &'static [Overlay] {
        &[]
    }

    fn uses_camera(&self) -> bool {
        false
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        level: &Arc<Level>,
        _: &mut Camera,
        actions: &mut Vec<Action>,
    ) {
        let rivals = self.rivals(context, level);
        self.update(ui.ctx(), context, level, rivals);
        if self.ticks_left > 0 {
            let ticks = self.clock.advance(ui, TICKS_PER_SECOND as f32);
            self.ticks_left = self.ticks_left.saturating_sub(ticks);
            self.compared_guns.iter_mut().for_each(|compared| (0..ticks).for_each(|_| compared.lane.tick()));
        }

        let margin = |left, right| Frame::new().inner_margin(egui::Margin { left, right, top: 6, bottom: 4 });
        let curves = widgets::inset(Panel::right("curves"), (ui.available_width() * 0.36).clamp(190.0, 420.0));
        curves.frame(margin(0, 8)).show(ui, |ui| curves::ui(ui, &self.compared_guns));
        widgets::inset(Panel::bottom("range"), 34.0).frame(margin(8, 8)).show(ui, |ui| self.controls_ui(ui));
        margin(8, 8).show(ui, |ui| {
            ui.columns(3, |columns| {
                for (index, ui) in columns.iter_mut().enumerate() {
                    ui.horizontal(|ui| match index.checked_sub(1) {
                        None => own_heading_ui(ui, context, level, actions),
                        Some(slot) => self.rival_ui(ui, context, slot, rivals[slot], actions),
                    });
                    match self.compared_guns.iter().find(|compared| compared.index == index) {
                        Some(compared) => lanes::ui(ui, compared, self.clock.blend),
                        None => widgets::hint_ui(
                            ui,
                            if self.task.is_some() {
                                "Building…"
                            } else {
                                "This seed gives no gun. Pick another above."
                            },
                        ),
                    }
                }
            });
        });
    }
}

impl GunView {
    /// Unless the designer picked them, the rivals are kept guns, or else the next seeds.
    fn rivals(&self, context: &FrameContext, level: &Level) -> [Rival; 2] {
        let kept = &context.document.now.project.kept;
        let others = kept.of_kind(Kind::Gun).filter(|other| other.id != level.id).map(|other| Rival::Kept(other.id));
        let seeds = [1, 2].map(|ahead| Rival::Seed(level.seed.wrapping_add(ahead)));
        let mut spare = others.chain(seeds).filter(|&rival| !self.rivals.contains(&Some(rival)));
        let exists = |rival: &Rival| !matches!(*rival, Rival::Kept(id) if kept.get(id).is_none());
        self.rivals.map(|picked| picked.filter(exists).or_else(|| spare.next()).unwrap_or(seeds[0]))
    }

    fn update(&mut self, ctx: &egui::Context, context: &FrameContext, level: &Arc<Level>, rivals: [Rival; 2]) {
        if let Some(compared_guns) = Task::poll(&mut self.task).pop() {
            self.compared_guns = compared_guns;
            self.restart();
        }
        let [first, second] = rivals.map(|rival| match rival {
            Rival::Kept(id) => Source::Level(context.document.now.project.kept.get(id).unwrap_or(level).clone()),
            Rival::Seed(seed) => Source::Draw(context.recipe().clone(), seed),
        });
        let sources = [Source::Level(level.clone()), first, second];
        if self.task.is_some() || self.asked.as_ref() == Some(&sources) {
            return;
        }
        let (sources, target) = (self.asked.insert(sources).clone(), self.target);
        self.task = Some(Task::spawn(ctx, move |reporter| {
            let compared = |(index, source)| {
                let level = match source {
                    Source::Level(level) => level,
                    Source::Draw(recipe, seed) => recipe.roll(seed, &reporter.cancel).level.ok()?.into(),
                };
                let gun = level.content.as_gun()?.clone();
                let trials = curves::DISTANCES.map(|distance| Trial::at(&gun, distance.into())).collect();
                Some(ComparedGun { index, trials, lane: Lane::new(gun, target), level })
            };
            reporter.send(sources.into_iter().enumerate().filter_map(compared).collect());
        }));
    }

    fn restart(&mut self) {
        for ComparedGun { lane, .. } in &mut self.compared_guns {
            *lane = Lane::new(lane.gun.clone(), self.target);
            (0..HEAD_START_TICKS).for_each(|_| lane.tick());
        }
        self.ticks_left = SHOW_TICKS;
    }

    fn controls_ui(&mut self, ui: &mut Ui) {
        let before = self.target;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if widgets::play_ui(ui, self.ticks_left > 0, ["Fire", "Pause the range"]) {
                self.ticks_left = if self.ticks_left > 0 { 0 } else { SHOW_TICKS };
            }
            if ui.available_width() > 330.0 {
                ui.weak(" Target ");
            }
            for distance in DISTANCES {
                ui.selectable_value(&mut self.target.distance, distance, format!("{distance} tiles"));
            }
            ui.separator();
            ui.selectable_value(&mut self.target.motion, Motion::Still, "Still");
            ui.selectable_value(&mut self.target.motion, Motion::Strafing, "Strafing");
        });
        if self.target != before {
            self.restart();
        }
    }

    fn rival_ui(&mut self, ui: &mut Ui, context: &FrameContext, slot: usize, shown: Rival, actions: &mut Vec<Action>) {
        let kept = &context.document.now.project.kept;
        let name = |rival| match rival {
            Rival::Kept(id) => kept.get(id).map_or(String::new(), |level| level.name.clone()),
            Rival::Seed(seed) => format!("Seed {seed}"),
        };
        let seeds = (1..=3).map(|ahead| Rival::Seed(context.screen.seed.wrapping_add(ahead)));
        let options = kept.of_kind(Kind::Gun).map(|level| Rival::Kept(level.id)).chain(seeds);
        let list = |ui: &mut Ui| {
            for rival in options {
                if ui.selectable_label(rival == shown, name(rival)).clicked() {
                    self.rivals[slot] = Some(rival);
                }
            }
            ui.separator();
            if ui.button("Open this rival").clicked() {
                actions.push(Action::Edit(match shown {
                    Rival::Kept(id) => Edit::ShowKept(id),
                    Rival::Seed(seed) => Edit::ShowSeed(seed),
                }));
            }
        };
        let title = if matches!(shown, Rival::Kept(_)) {
            "Rival: kept".to_owned()
        } else {
            format!("Rival: {}", name(shown).to_lowercase())
        };
        let combo = ComboBox::from_id_salt(("rival", slot)).width(ui.available_width()).truncate().selected_text(title);
        combo.show_ui(ui, list).response.accessible_name(format!("Rival {}", slot + 1));
    }
}

fn own_heading_ui(ui: &mut Ui, context: &FrameContext, level: &Level, actions: &mut Vec<Action>) {
    ui.add(Label::new(theme::bold("This gun")));
    widgets::from_right_ui(ui, |ui| {
        let help = "Gives this gun to the player of the dungeon recipe, for you and for the bots.";
        if ui.add_enabled(context.screen.is_current, egui::Button::new("Equip")).on_hover_text(help).clicked() {
            let named = context.kept_as().map_or(level, |kept| kept).with_kept_name();
            actions.extend(named.content.as_gun().map(|gun| ShooterEdit::ChooseGun(Some(gun.clone().into())).into()));
        }
    });
}
