//! Asking the director for a level: whom it picks for, and the window that aims it at any metric.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{ComboBox, DragValue, Id, Ui};
use levelwright_core::{Cancel, Error, Metric};
use levelwright_runtime::{Aim, Directed, Intensity, LiveDirector, Method, Recipe};
use levelwright_tools::directing::PlayLog;
use levelwright_tools::project::LoggedPlay;

use super::explore::{metric_choice_ui, metric_or};
use crate::model::{Action, FrameContext, State};
use crate::ui::{Symbol, metric_text, theme, widgets, worded};

/// Whom the director picks for.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Player {
    #[default]
    AllBots,
    /// This holds a bot's name, or a word in several bots' names.
    Bot(String),
    /// The bots that this person's plays resemble stand in for them.
    Person(String),
    /// Nobody plays, and the learned model picks alone.
    Model,
}

impl Player {
    /// Returns the choice for the open recipe, which lasts while the editor runs.
    fn chosen(ctx: &egui::Context, state: &State) -> Self {
        let chosen = ctx.data(|data| data.get_temp(Self::id(state)));
        chosen.filter(|chosen| Self::offered(state).contains(chosen)).unwrap_or_else(|| {
            if state.slot().recipe.goes_by_model(Method::Auto) { Self::Model } else { Self::AllBots }
        })
    }

    fn id(state: &State) -> Id {
        Id::unique(("directed for", &state.slot().name))
    }

    fn offered(state: &State) -> Vec<Self> {
        let recipe = &state.slot().recipe;
        let teams = Self::bots_of(recipe);
        let plays =
            state.project.plays.iter().filter(|play| play.level.kind == recipe.kind() && recipe.program().is_none());
        let people = plays.map(|play| &play.player).collect::<BTreeSet<_>>().into_iter().cloned().map(Self::Person);
        [Self::AllBots].into_iter().chain(recipe.director().map(|_| Self::Model)).chain(people).chain(teams).collect()
    }

    /// Lists the recipe's teams and single bots.
    pub fn bots_of(recipe: &Recipe) -> impl Iterator<Item = Self> {
        recipe.schema().play.iter().flat_map(|info| info.teams_and_bots()).map(|team| Self::Bot(team.word))
    }

    /// Adds a list in which this is chosen, and returns what the designer picks instead.
    pub fn choice_ui(&self, ui: &mut Ui, name: &str, width: f32, offered: impl FnOnce() -> Vec<Self>) -> Option<Self> {
        let list = |ui: &mut Ui| {
            let is_clicked = |player: &Self| {
                let item = ui.selectable_label(player == self, player.label());
                item.accessible_name(format!("{name}: {}", player.label())).clicked()
            };
            Vec::from_iter(offered().into_iter().filter(is_clicked)).pop()
        };
        let combo = ComboBox::from_id_salt(name).width(width).truncate().selected_text(self.label()).show_ui(ui, list);
        let help = worded(ui, "These bots play a pool of levels, and the director picks the one that suits best.");
        combo.response.accessible_name(name).on_hover_text(help);
        combo.inner.flatten()
    }

    fn label(&self) -> String {
        match self {
            Self::AllBots => "all bots".to_owned(),
            Self::Bot(name) => name.clone(),
            Self::Person(name) => format!("a player like {name}"),
            Self::Model => "the model, with no plays".to_owned(),
        }
    }
}

/// Adds the list of whom the director can pick for.
pub(crate) fn player_ui(ui: &mut Ui, state: &State, name: &str) {
    let shown = Player::chosen(ui.ctx(), state);
    if let Some(picked) = shown.choice_ui(ui, name, ui.available_width(), || Player::offered(state)) {
        ui.data_mut(|data| data.insert_temp(Player::id(state), picked));
    }
}

/// All that a pick depends on, so that it can be made in the background.
pub(crate) struct PickRequest {
    pub recipe: Recipe,
    pub aim: Aim,
    player: Player,
    plays: Vec<Arc<LoggedPlay>>,
}

impl PickRequest {
    pub fn new(ctx: &egui::Context, state: &State, aim: Aim) -> Self {
        let recipe = state.slot().recipe.clone();
        Self { plays: state.project.plays_of(recipe.kind()), player: Player::chosen(ctx, state), recipe, aim }
    }

    /// Returns the level, and a line for the status bar.
    pub fn pick(&self, seed: u32, cancel: &Cancel) -> Result<(Directed, String), Error> {
        let mut director = LiveDirector::new(self.recipe.clone());
        match &self.player {
            Player::Bot(name) => director.play_for(name)?,
            Player::Person(name) => {
                director = PlayLog::of_editor(&self.plays, &self.recipe)?.director_like(name, &self.recipe, cancel)?
            }
            Player::AllBots | Player::Model => {}
        }
        director.method = if self.player == Player::Model { Method::Model } else { Method::Play };
        let directed = director.direct(seed, &self.aim, None, cancel)?;
        let status = match (self.aim.wanted_intensity(), &self.player) {
            (Some(wanted), _) if directed.is_miss => {
                format!("None of the pool was predicted {wanted}, so this is the nearest")
            }
            _ if directed.is_miss => "None of the pool came near the aim, so this is the nearest".to_owned(),
            (_, Player::Person(name)) if director.heeds_player(&self.aim) => {
                format!("Picked for {name}, who plays like {}", director.describe_bots())
            }
            _ => "Picked by the director".to_owned(),
        };
        Ok((directed, status))
    }
}

#[derive(Default)]
pub(crate) struct AimWindow {
    metric: Option<Metric>,
    /// This is `None` while the aim is a value.
    third: Option<Intensity>,
    /// This is `None` until it is typed, and then the level on screen suggests one.
    value: Option<f64>,
    /// Whether the last pick came nowhere near its aim.
    pub has_missed: bool,
}

impl AimWindow {
    /// Returns whether the window stays open.
    pub fn ui(
        &mut self,
        ctx: &egui::Context,
        context: &FrameContext,
        is_picking: bool,
        actions: &mut Vec<Action>,
    ) -> bool {
        let (schema, mut is_open) = (context.recipe().schema(), true);
        if schema.metrics.is_empty() && schema.play.is_none() {
            return false;
        }
        let window = egui::Window::new("Director's pick").default_pos([8.0, 40.0]).collapsible(false).resizable(false);
        window.open(&mut is_open).show(ctx, |ui| {
            ui.set_width(270.0);
            let metric = metric_or(schema, self.metric.as_ref(), &schema.map_axes()[0]);
            ui.horizontal(|ui| {
                widgets::caption_ui(ui, "Metric", 44.0);
                if let Some(picked) = metric_choice_ui(ui, schema, &metric.label, "Metric to aim at") {
                    (self.metric, self.value) = (Some(picked), None);
                }
            });
            let shown = context.screen.level.as_ref().and_then(|level| level.metric(&metric.key));
            let mut value = self.value.or(shown).or_else(|| context.tester.metric(&metric.key)).unwrap_or(0.0);
            ui.horizontal(|ui| {
                widgets::caption_ui(ui, "Aim", 44.0);
                let field =
                    DragValue::new(&mut value).speed(0.1).max_decimals(2).suffix(metric_text::with_unit("", &metric));
                let field = ui.add(field).accessible_name("Value to aim at");
                if field.changed() || field.clicked() {
                    (self.value, self.third) = (Some(value), None);
                }
                for &third in Intensity::ALL {
                    let button = ui
                        .selectable_label(self.third == Some(third), third.name())
                        .accessible_name(format!("Aim at the {third} third"));
                    if button.on_hover_text(worded(ui, "The middle of this third of the recipe's levels.")).clicked() {
                        self.third = Some(third).filter(|_| self.third != Some(third));
                    }
                }
            });
            if context.recipe().find_aimed_metric(&metric.key).is_ok_and(|source| source.is_of_any_bot()) {
                ui.horizontal(|ui| {
                    widgets::caption_ui(ui, "For", 44.0);
                    player_ui(ui, &context.document.now, "Aim for");
                });
            }
            ui.horizontal(|ui| {
                if ui
                    .add_enabled(
                        !is_picking,
                        widgets::primary_button(ui, Some(Symbol::Dice), &worded(ui, "Pick a level")),
                    )
                    .clicked()
                {
                    self.value = Some(value);
                    actions.push(Action::Direct(
                        self.third
                            .map_or_else(|| Aim::value(&metric.key, value), |third| Aim::third(&metric.key, third)),
                    ));
                }
                ui.label(match (is_picking, self.has_missed) {
                    (true, _) => theme::note("The director is picking."),
                    (_, true) => theme::note("None of 25 came near the aim.").color(ui.visuals().warn_fg_color),
                    _ => theme::note("It picks the nearest of 25."),
                });
            });
        });
        is_open
    }
}
