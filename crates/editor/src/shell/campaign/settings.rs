//! The two rows of controls above a campaign's stages.

use egui::{ComboBox, DragValue, Ui};
use levelwright_core::{Cancel, Error, Span};
use levelwright_runtime::{Kind, MAX_POOL, Method, Plan, Recipe};
use levelwright_tools::directing::usual_span;
use levelwright_tools::project::Project;

use crate::kinds::shooter::director::card;
use crate::model::{Action, Command, Edit, FrameContext, Query};
use crate::panels::directing::Player;
use crate::panels::explore::metric_choice_ui;
use crate::panels::params;
use crate::ui::{Symbol, theme, widgets};

/// The number of stages that a campaign starts with, if its recipe has no rhythm of intensities.
const FIRST_STAGES: usize = 10;

#[derive(Default)]
pub(super) struct Settings {
    /// The plan before the number of stages was dragged, so that dragging back loses no stage.
    before_drag: Option<Plan>,
    /// The name of a recipe, and the key of the metric that becomes its curve once its usual span is known.
    chosen: Option<(String, String)>,
    span: Query<SpanInput, Result<Span, Error>>,
}

#[derive(PartialEq)]
struct SpanInput {
    recipe: Recipe,
    metric: String,
    player: String,
}

impl Settings {
    /// Returns the span within which most of the recipe's levels have the curve's metric.
    pub fn usual_span(&self) -> Option<Span> {
        self.span.current()?.as_ref().ok().copied().filter(|_| self.chosen.is_none())
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.span.is_busy()
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, is_built: bool, actions: &mut Vec<Action>) {
        let slot = context.document.now.slot();
        let mut plan = Plan::clone(&slot.campaign);
        self.chosen.take_if(|(name, _)| *name != slot.name);
        self.follow_metric(ui.ctx(), context.recipe(), &mut plan);
        ui.horizontal(|ui| {
            ui.add_enabled_ui(slot.has_campaign(), |ui| self.run_ui(ui, context, &mut plan, is_built, actions));
            ui.allocate_ui(egui::vec2(220.0, 22.0), |ui| params::recipe_choice_ui(ui, context, actions));
            widgets::from_right_ui(ui, |ui| director_note_ui(ui, context.recipe(), &plan));
        });
        ui.horizontal(|ui| {
            self.metric_ui(ui, context, &mut plan);
            if slot.has_campaign() {
                picking_ui(ui, &context.document.now.project, context.recipe(), &mut plan);
            }
        });
        if plan != *slot.campaign {
            actions.push(Edit::SetPlan(plan).into());
        }
    }

    /// Finds the usual span of the curve's metric. A metric that was just chosen then gets a curve that rises through it.
    fn follow_metric(&mut self, ctx: &egui::Context, recipe: &Recipe, plan: &mut Plan) {
        self.span.poll();
        let metric = self.chosen.as_ref().map_or(&plan.metric, |(_, key)| key);
        if metric.is_empty() {
            return;
        }
        let input = || SpanInput { recipe: recipe.clone(), metric: metric.clone(), player: plan.player.clone() };
        self.span.ask(ctx, input(), || {
            let SpanInput { recipe, metric, player } = input();
            move |cancel: &Cancel| usual_span(&recipe, &metric, &player, cancel)
        });
        if let Some(&Ok(span)) = self.span.current()
            && let Some((_, key)) = self.chosen.take()
        {
            if *plan == Plan::default() && recipe.director().is_none() {
                plan.resize(FIRST_STAGES);
            }
            plan.set_metric(&key);
            plan.set_rising_curve(span);
        }
    }

    fn run_ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        plan: &mut Plan,
        is_built: bool,
        actions: &mut Vec<Action>,
    ) {
        Command::Reroll.control_ui(ui, context, actions, widgets::primary_button(ui, Some(Symbol::Dice), "Reroll"));
        ui.add_enabled_ui(is_built, |ui| {
            Command::Play.control_ui(ui, context, actions, widgets::button(ui, Symbol::Play, "Play it through"));
        });
        ui.add(DragValue::new(&mut plan.seed).speed(0.1).prefix("Seed ").update_while_editing(false))
            .accessible_name("Campaign seed");
        let mut count = plan.stages.len();
        let stages =
            DragValue::new(&mut count).range(plan.fewest_stages()..=Plan::MAX_STAGES).speed(0.05).suffix(" stages");
        let stages = ui.add(stages.update_while_editing(false)).accessible_name("Number of stages");
        if stages.changed() {
            *plan = self.before_drag.get_or_insert_with(|| plan.clone()).clone();
            plan.resize(count);
        }
        self.before_drag.take_if(|_| !stages.dragged());
    }

    fn metric_ui(&mut self, ui: &mut Ui, context: &FrameContext, plan: &mut Plan) {
        let (recipe, key) = (context.recipe(), self.chosen.as_ref().map_or(&plan.metric, |(_, key)| key));
        let label = match recipe.find_aimed_metric(key) {
            Ok(source) => source.metric.label,
            Err(_) if !key.is_empty() => key.clone(),
            Err(_) => if recipe.director().is_some() { "Intensity" } else { "Choose a metric" }.to_owned(),
        };
        ui.weak("Follows");
        if let Some(metric) =
            metric_choice_ui(ui, recipe.schema(), &label, "Metric to follow").filter(|metric| metric.key != plan.metric)
        {
            self.chosen = Some((context.document.now.slot().name.clone(), metric.key));
            ui.ctx().request_repaint();
        }
        let clearing = if recipe.director().is_some() {
            "Follow a rhythm of intensities again"
        } else {
            "Delete the curve, and with it this recipe's campaign"
        };
        if (plan.has_curve() || self.chosen.is_some()) && widgets::icon_button_ui(ui, Symbol::Close, clearing).clicked()
        {
            plan.set_metric("");
            self.chosen = None;
        }
        match self.span.current().filter(|_| self.chosen.is_some()) {
            Some(Err(error)) => drop(ui.add(
                egui::Label::new(theme::note(widgets::sentence(error)).color(ui.visuals().error_fg_color)).truncate(),
            )),
            _ if self.chosen.is_some() => drop(ui.spinner().accessible_name("Measuring the recipe's levels")),
            _ => {}
        }
    }
}

fn picking_ui(ui: &mut Ui, project: &Project, recipe: &Recipe, plan: &mut Plan) {
    let is_of_any_bot =
        !plan.has_curve() || recipe.find_aimed_metric(&plan.metric).is_ok_and(|source| source.is_of_any_bot());
    if is_of_any_bot || !plan.player.is_empty() {
        player_ui(ui, recipe, plan);
    }
    let pool = DragValue::new(&mut plan.pool).range(1..=MAX_POOL).speed(0.2).prefix("Pool ");
    ui.add(pool.update_while_editing(false))
        .accessible_name("Pool")
        .on_hover_text("The director picks each level from this many.");
    let offers = DragValue::new(&mut plan.offers).range(1..=Plan::MAX_OFFERS).speed(0.03).prefix("Offers ");
    ui.add(offers.update_while_editing(false))
        .accessible_name("Offers")
        .on_hover_text("A stage offers this many levels to choose from.");
    if recipe.director().is_none() {
        return;
    }
    ui.weak("Guns");
    let guns = project.guns_of(plan).map_or("default", |slot| &slot.name);
    let list = |ui: &mut Ui| {
        for slot in project.slots.iter().filter(|slot| slot.recipe.kind() == Kind::Gun) {
            if ui.selectable_label(slot.name == guns, &slot.name).clicked() {
                plan.guns.clone_from(&slot.name);
            }
        }
    };
    let combo = ComboBox::from_id_salt("guns").width(100.0).truncate().selected_text(guns);
    combo.show_ui(ui, list).response.accessible_name("The campaign's gun recipe");
}

fn player_ui(ui: &mut Ui, recipe: &Recipe, plan: &mut Plan) {
    let shown = match &*plan.player {
        "" if plan.goes_by_model(recipe) => Player::Model,
        "" => Player::AllBots,
        name => Player::Bot(name.to_owned()),
    };
    let model = (!plan.has_curve()).then_some(Player::Model);
    let offered = || [Player::AllBots].into_iter().chain(model).chain(Player::bots_of(recipe)).collect();
    ui.weak("Picked for");
    match shown.choice_ui(ui, "Picked for", 150.0, offered) {
        Some(Player::AllBots) => (plan.by, plan.player) = (Method::Play, String::new()),
        Some(Player::Model) => (plan.by, plan.player) = (Method::Model, String::new()),
        Some(Player::Bot(name) | Player::Person(name)) => plan.player = name,
        None => {}
    }
}

/// Says what the model learned from, if it alone picks the levels.
fn director_note_ui(ui: &mut Ui, recipe: &Recipe, plan: &Plan) {
    let Some(director) = recipe.director().filter(|_| plan.goes_by_model(recipe)) else {
        return;
    };
    let stale = if recipe.has_stale_director() { ", stale" } else { "" };
    let text = theme::note(format!("Director: {}{stale}", card::trained_by(&director.0)));
    let text = if stale.is_empty() { text } else { text.color(ui.visuals().warn_fg_color) };
    ui.add(egui::Label::new(text).truncate()).on_hover_text(format!("It was {}.", director.0.source.describe()));
}
