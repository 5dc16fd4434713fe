//! The Balance panel: what each row of a table is worth, and a proposal that makes the rows level.

mod counters;
mod proposal;
mod rows;

use std::collections::HashMap;

use egui::{Button, ComboBox, DragValue, Label, Popup, PopupCloseBehavior, ScrollArea, Ui};
use levelwright_core::{ContestInfo, Domain, Error, Param, rounded};
use levelwright_external::Program;
use levelwright_runtime::{Kind, Recipe};
use levelwright_tools::balance::{RebalanceRequest, Worth, WorthRequest};

use self::proposal::Rebalancing;
use crate::model::{Action, Command, FrameContext, Query, Reporter, State, Work};
use crate::ui::{Symbol, theme, widgets};

/// "More rounds" multiplies the rounds by this, which halves the intervals, up to the limit below.
const MORE_ROUNDS: u32 = 4;
const MAX_ROUNDS: u32 = 20_000;

#[derive(Default)]
pub(crate) struct BalancePanel {
    /// The key of the table that was picked for each kind.
    tables: HashMap<Kind, String>,
    /// The choices for each table, under the label of its game and its own key.
    options: HashMap<[String; 2], Options>,
    /// The contests of the recipe that was last shown.
    contests: Option<(Recipe, Vec<ContestInfo>)>,
    worth: Query<(Recipe, WorthRequest), Result<Worth, Error>>,
    /// When a weighing goes on, the figures on screen stay until it has more rounds than they had.
    rounds_to_beat: u32,
    shows_counters: bool,
    rebalancing: Option<Rebalancing>,
}

/// What the designer has chosen for one table.
#[derive(Clone)]
struct Options {
    per: Option<String>,
    rounds: Option<u32>,
    columns: Vec<String>,
    within: f64,
}

impl Options {
    fn of(info: &ContestInfo) -> Self {
        let columns = info.levers.clone();
        Self { per: None, rounds: None, columns, within: RebalanceRequest::DEFAULT_WITHIN }
    }

    fn worth_request(&self, info: &ContestInfo) -> WorthRequest {
        WorthRequest { table: Some(info.table.clone()), per: self.per.clone(), seed: 0, rounds: self.rounds }
    }
}

impl BalancePanel {
    pub fn update(&mut self, state: &State) {
        self.worth.poll();
        self.rebalancing.take_if(|rebalancing| !rebalancing.update(state));
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.worth.is_busy() || self.rebalancing.as_ref().is_some_and(Rebalancing::is_running)
    }

    /// Returns the open recipe's rebalancing if it has one, and otherwise the weighing.
    pub fn work(&self, state: &State) -> Option<Work> {
        self.rebalancing.as_ref().and_then(|rebalancing| rebalancing.work(state.slot())).or(self.worth.work())
    }

    pub fn go_on(&mut self, ctx: &egui::Context, state: &State) {
        if let Some(rebalancing) = self.rebalancing.as_mut().filter(|own| own.work(state.slot()).is_some()) {
            return rebalancing.go_on(ctx, state);
        }
        self.rounds_to_beat =
            self.worth.current().and_then(|worth| worth.as_ref().ok()).map_or(0, |worth| worth.seeds.count);
        self.worth.forget_input();
    }

    pub fn stop(&mut self, state: &State) {
        self.rebalancing.take_if(|rebalancing| rebalancing.work(state.slot()).is_some_and(|work| work.is_running()));
        self.worth.stop();
    }

    pub fn forget_input(&mut self) {
        self.worth.forget_input();
    }

    /// Drops a proposal that an outside program answered for, since it may answer otherwise after a restart.
    pub fn forget_programs(&mut self) {
        self.rebalancing.take_if(|rebalancing| rebalancing.uses_program());
    }

    /// Returns the rebalanced recipe that waits to be accepted.
    pub fn proposal(&self, state: &State) -> Option<&Recipe> {
        self.rebalancing.as_ref()?.proposal(state.slot())
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let recipe = context.recipe();
        self.contests.take_if(|(known, _)| known != recipe);
        let contests = self.contests.get_or_insert_with(|| (recipe.clone(), recipe.contests())).1.clone();
        let picked = contests.iter().find(|info| Some(&info.table) == self.tables.get(&recipe.kind()));
        let Some(info) = picked.or(contests.first()) else {
            return widgets::hint_ui(ui, "This recipe has no table whose rows compete.");
        };
        let options = widgets::side_column("balance options", 176.0)
            .show(ui, |ui| self.options_ui(ui, context, &contests, info, actions))
            .inner;

        if let Some(rebalancing) =
            self.rebalancing.as_ref().filter(|rebalancing| rebalancing.is_for(context.document.now.slot(), &info.table))
        {
            if rebalancing.ui(ui, actions) {
                self.rebalancing = None;
            }
            return;
        }
        let (request, measured) = (options.worth_request(info), recipe.clone());
        self.worth.answer.take_if(|answer| answer.as_ref().is_ok_and(|worth| worth.info.table != info.table));
        self.worth.ask_in_parts(ui.ctx(), (recipe.clone(), request.clone()), |_| {
            let rounds_to_beat = std::mem::take(&mut self.rounds_to_beat);
            move |reporter: &Reporter<_>| {
                let partial = &mut |worth: Worth| {
                    if worth.seeds.count >= rounds_to_beat {
                        reporter.send(Ok(worth));
                    }
                };
                reporter.send(Worth::measure_in_parts(&measured, &request, &reporter.cancel, partial));
            }
        });
        ui.multiply_opacity(if self.worth.answer.is_some() && self.worth.current().is_none() { 0.45 } else { 1.0 });
        match &self.worth.answer {
            None => widgets::hint_ui(ui, self.worth.waiting_text("The bots are playing…")),
            Some(Err(error)) => widgets::hint_ui(ui, &widgets::sentence(&error.labelled())),
            Some(Ok(worth)) => {
                let findings = widgets::right_column("findings", (0.33 * ui.available_width()).min(340.0));
                if findings.show(ui, |ui| findings_ui(ui, worth, self.shows_counters, self.worth.is_busy())).inner {
                    let rounds = Some((worth.seeds.count * MORE_ROUNDS).min(MAX_ROUNDS));
                    self.options.insert(options_key(recipe, info), Options { rounds, ..options });
                }
                if self.shows_counters { counters::ui(ui, worth) } else { rows::ui(ui, worth, None) }
            }
        }
    }

    fn options_ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        contests: &[ContestInfo],
        info: &ContestInfo,
        actions: &mut Vec<Action>,
    ) -> Options {
        let (recipe, slot) = (context.recipe(), context.document.now.slot());
        let index_of = |info: &ContestInfo| {
            recipe.tables().find_table(&info.table).expect("a contest is of one of its recipe's tables")
        };
        let (index, options) =
            (index_of(info), self.options.entry(options_key(recipe, info)).or_insert_with(|| Options::of(info)));
        let schema = &recipe.tables()[index].schema;
        // A new version of a program may have dropped a column.
        options.columns.retain(|key| schema.column(key).is_ok());
        options.per.take_if(|key| schema.column(key).is_err());
        let numbers = || schema.columns.iter().filter(|column| matches!(column.domain, Domain::Number { .. }));
        let is_running = self.rebalancing.as_ref().is_some_and(Rebalancing::is_running);

        ui.spacing_mut().item_spacing = egui::vec2(3.0, 4.0);
        ui.horizontal_wrapped(|ui| {
            for contest in contests {
                let label = &recipe.tables()[index_of(contest)].schema.label;
                if ui
                    .selectable_label(contest.table == info.table, label)
                    .accessible_name(format!("Weigh the {}", label.to_lowercase()))
                    .clicked()
                {
                    self.tables.insert(recipe.kind(), contest.table.clone());
                }
            }
        });
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_counters, false, "Worth");
            ui.selectable_value(&mut self.shows_counters, true, "Counters")
                .on_hover_text(format!("How each row does against each {}.", info.opponent_noun));
        });
        if info.cost_column.is_none() {
            cost_choice_ui(ui, numbers(), &mut options.per);
        }
        Command::EditTable(index).control_ui(
            ui,
            context,
            actions,
            widgets::button(ui, Symbol::Table, "Edit or lock cells"),
        );

        ui.separator();
        columns_ui(ui, numbers(), &mut options.columns);
        ui.horizontal(|ui| {
            ui.weak("by at most");
            let factor = DragValue::new(&mut options.within)
                .range(1.0..=1000.0)
                .speed(0.05)
                .custom_formatter(|factor, _| rounded(factor))
                .suffix("×")
                .update_while_editing(false);
            ui.add(factor)
                .accessible_name("Largest factor")
                .on_hover_text("No cell is multiplied or divided by more than this.");
        });
        if is_running {
            self.rebalancing.take_if(|_| ui.add(Button::new("Stop rebalancing")).clicked());
        } else if ui.add_enabled(!options.columns.is_empty(), widgets::primary_button(ui, None, "Rebalance")).clicked()
        {
            let (columns, targets) = (options.columns.clone(), slot.goal.targets.clone());
            let request =
                RebalanceRequest { worth: options.worth_request(info), columns, within: options.within, targets };
            self.rebalancing = Some(Rebalancing::start(ui.ctx(), &context.document.now, &info.table, request));
            self.worth.forget_input();
        }
        options.clone()
    }
}

fn options_key(recipe: &Recipe, info: &ContestInfo) -> [String; 2] {
    let game = recipe.own::<Program>().map_or(recipe.kind().name(), |program| &program.description.name);
    [game.to_owned(), info.table.clone()]
}

fn cost_choice_ui<'a>(ui: &mut Ui, columns: impl Iterator<Item = &'a Param> + Clone, per: &mut Option<String>) {
    // An outside game spends its own costs as it plays.
    let no_column =
        if columns.clone().any(|column| column.key == "cost") { "Costs as played" } else { "All cost the same" };
    let label = |column: &Param| format!("Cost is {}", column.label.to_lowercase());
    let shown = columns.clone().find(|column| Some(&column.key) == per.as_ref()).map_or(no_column.to_owned(), label);
    let list = |ui: &mut Ui| {
        ui.selectable_value(per, None, no_column);
        columns.for_each(|column| drop(ui.selectable_value(per, Some(column.key.clone()), label(column))));
    };
    let combo = ComboBox::from_id_salt("cost column").width(150.0).truncate().selected_text(shown).show_ui(ui, list);
    combo.response.accessible_name("Cost column").on_hover_text("Each row's strength is divided by this column.");
}

fn columns_ui<'a>(ui: &mut Ui, columns: impl Iterator<Item = &'a Param> + Clone, moving: &mut Vec<String>) {
    let labels: Vec<String> = columns
        .clone()
        .filter(|column| moving.contains(&column.key))
        .map(|column| column.label.to_lowercase())
        .collect();
    let text = if labels.is_empty() { "Pick what may move".to_owned() } else { format!("Move {}", labels.join(", ")) };
    let opener = ui.add(
        Button::new(text).right_text(Symbol::Down.image(ui.ctx(), 12.0)).image_tint_follows_text_color(true).truncate(),
    );
    let opener = opener
        .accessible_name("Columns that may move")
        .on_hover_text("A row's columns all move by one factor. Locked cells stay.");
    Popup::from_toggle_button_response(&opener).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for column in columns {
                let mut moves = moving.contains(&column.key);
                if ui
                    .checkbox(&mut moves, &column.label)
                    .accessible_name(format!("{} may move", column.label))
                    .changed()
                {
                    moving.retain(|key| *key != column.key);
                    moving.extend(moves.then(|| column.key.clone()));
                }
            }
        });
    });
}

/// Returns whether the designer asked for more rounds.
fn findings_ui(ui: &mut Ui, worth: &Worth, shows_counters: bool, is_playing: bool) -> bool {
    const MAX_COUNTERS: usize = 30;
    let list = |ui: &mut Ui| {
        if is_playing {
            ui.horizontal(|ui| {
                ui.spinner();
                ui.weak(format!("After {}, and still playing", widgets::counted(worth.seeds.count as usize, "round")));
            });
        }
        let sentences = match shows_counters {
            true if worth.counters.is_empty() => {
                vec![format!("No {} clearly counters any row.", worth.info.opponent_noun)]
            }
            true => worth.counters.iter().take(MAX_COUNTERS).map(|counter| counter.sentence()).collect(),
            false => worth.findings(),
        };
        sentences.iter().for_each(|sentence| drop(ui.add(Label::new(sentence).wrap())));
        ui.add(Label::new(theme::note(worth.footing())).wrap());
        let more =
            ui.add_enabled(!is_playing && worth.seeds.count < MAX_ROUNDS, Button::new("Play more rounds").small());
        more.on_hover_text("Four times the rounds give intervals half as wide.").clicked()
    };
    ScrollArea::vertical().id_salt("findings").auto_shrink(false).show(ui, list).inner
}
