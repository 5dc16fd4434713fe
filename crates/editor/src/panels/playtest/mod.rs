//! The Playtest panel: how the level on screen, or the whole recipe, plays for each bot and person.

pub(crate) mod boxes;

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Id, Ui};
use levelwright_core::PlayInfo;
use levelwright_runtime::{Level, Recipe};
use levelwright_tools::explore::BotPlay;
use levelwright_tools::files::csv::PlayRows;
use levelwright_tools::project::LoggedPlay;

use self::boxes::{BoxPlots, Clicked, PlayEntry, PlayerKind, PlayerRow};
use super::view::View;
use super::{program, progress};
use crate::model::{Action, Command, Effort, Export, FrameContext, Watch};
use crate::ui::{Symbol, fields, theme, widgets, worded};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Scope {
    #[default]
    Level,
    Recipe,
}

#[derive(Default)]
pub(crate) struct PlaytestPanel {
    scope: Scope,
    /// The name of the one bot that the heat maps show.
    pub focus: Option<String>,
}

/// The plays that the panel shows, as they are exported.
#[derive(Clone)]
pub(crate) struct Plays {
    recipe: Arc<Recipe>,
    /// The level that was played, or `None` if the plays are of the recipe's sampled levels.
    level: Option<Arc<Level>>,
    by_bots: Vec<BotPlay>,
    by_people: Vec<Arc<LoggedPlay>>,
}

impl PlaytestPanel {
    /// Whether the panel shows the plays of the level on screen, and not those of the whole recipe.
    pub fn is_of_level(&self) -> bool {
        self.scope == Scope::Level
    }

    fn plays(&self, context: &FrameContext) -> Option<Plays> {
        let (recipe, level, by_bots) = match self.scope {
            Scope::Level => {
                let tested = context.tester.answer.as_ref()?;
                (&tested.recipe, Some(tested.level.clone()), &tested.plays)
            }
            Scope::Recipe => {
                context.sampler.answer.as_ref().map(|plotted| (&plotted.recipe, None, &plotted.sample.plays))?
            }
        };
        let state = &context.document.now;
        let belongs = |play: &&Arc<LoggedPlay>| match &level {
            Some(level) => play.level.content_hash == level.content_hash,
            None => {
                play.level.kind == recipe.kind()
                    && state.project.find_slot(&play.level.recipe).is_none_or(|slot| slot == state.open)
            }
        };
        let by_people = state.project.plays.iter().filter(belongs).cloned().collect();
        let without_trail = |play: &BotPlay| BotPlay {
            played: levelwright_core::Played { results: play.played.results.clone(), trail: Default::default() },
            ..*play
        };
        Some(Plays { recipe: recipe.clone(), level, by_bots: by_bots.iter().map(without_trail).collect(), by_people })
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, view: &dyn View, actions: &mut Vec<Action>) {
        widgets::side_column("play options", 204.0).show(ui, |ui| self.options_ui(ui, context, view, actions));
        let plays = self.plays(context);
        let Some((plays, info)) = plays.as_ref().and_then(|plays| Some((plays, plays.recipe.schema().play.as_ref()?)))
        else {
            return widgets::hint_ui(ui, &worded(ui, "The bots play as soon as there is a level."));
        };
        if !(if self.scope == Scope::Level {
            context.tester.current().is_some()
        } else {
            context.sampler.current().is_some()
        }) {
            ui.multiply_opacity(0.45);
        }
        let focus = info.bots.iter().position(|name| Some(name) == self.focus.as_ref());
        match (BoxPlots { info, rows: &plays.rows(info), focus, watched: context.watched, correlations: &[] }).ui(ui) {
            Some(Clicked::Bot(bot)) => self.focus = (focus != Some(bot)).then(|| info.bots[bot].clone()),
            Some(Clicked::Play(watch)) => actions.extend(watch.can_be_replayed().then_some(Action::Watch(watch))),
            None => {}
        }
    }

    fn options_ui(&mut self, ui: &mut Ui, context: &FrameContext, view: &dyn View, actions: &mut Vec<Action>) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.scope, Scope::Level, worded(ui, "This level"));
            ui.selectable_value(&mut self.scope, Scope::Recipe, "Whole recipe");
        });
        program::simulator_choice_ui(ui, context, actions);
        if context.recipe().program().is_some() {
            return;
        }
        view.play_options_ui(ui, context, actions);
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            for &overlay in view.overlays().iter().filter(|overlay| overlay.is_heat_map()) {
                Command::Toggle(overlay).toggle_ui(ui, context, actions, overlay.label());
            }
        });
        player_name_ui(ui, 34.0);
        if levelwright_tools::directing::bots_table(context.recipe()).is_ok() {
            Command::FitBots.control_ui(ui, context, actions, egui::Button::new("Fit bots to people…"));
        }
    }

    /// Draws the panel's status in the tab row, from right to left.
    pub fn status_ui(&self, ui: &mut Ui, context: &FrameContext, effort: Effort, actions: &mut Vec<Action>) {
        let bots = context.recipe().schema().play.as_ref().map_or(0, |info| info.bots.len());
        let sample = context
            .sampler
            .answer
            .as_ref()
            .map(|plotted| &plotted.sample)
            .filter(|_| context.sampler.current().is_some());
        let (done, wanted, is_running) = match self.scope {
            Scope::Level => {
                let done = context
                    .tester
                    .answer
                    .as_ref()
                    .filter(|_| context.tester.current().is_some())
                    .map_or(0, |tested| tested.plays.len());
                (done, bots * effort.runs as usize, context.tester.is_busy())
            }
            Scope::Recipe => {
                let levels =
                    sample.filter(|sample| sample.is_complete()).map_or(effort.levels, |sample| sample.seeds.len());
                (
                    sample.map_or(0, |sample| sample.plays.len()),
                    bots * effort.levels.min(levels),
                    context.sampler.is_busy(),
                )
            }
        };
        if ui.add_enabled(done > 0, widgets::button(ui, Symbol::Export, "Export plays")).clicked() {
            actions.extend(self.plays(context).map(|plays| {
                Action::Export(Export::file("Export these plays as CSV", "plays.csv", move || plays.to_csv()))
            }));
        }
        let text = format!("{}, bot-played", widgets::counted(done, "play"));
        if context.recipe().program().is_some() && !is_running {
            ui.label(theme::note(text));
        } else if done < wanted {
            progress::ui(ui, is_running, done as f32 / wanted as f32, &text, actions);
        } else {
            widgets::fitted_note_ui(ui, &format!("{text}. Click a plot to replay one."), &text);
        }
    }
}

pub(crate) fn player_name_ui(ui: &mut Ui, caption_width: f32) {
    ui.horizontal(|ui| {
        widgets::caption_ui(ui, "You", caption_width);
        let typed = fields::text_field_ui(ui, Id::unique("name field"), &player_name(ui.ctx()), 136.0, "Your name");
        if let Some(name) = typed.filter(|name| !name.trim().is_empty()) {
            ui.data_mut(|data| data.insert_persisted(Id::unique("player name"), name.trim().to_owned()));
        }
    });
}

/// Returns the name under which this person's plays and ratings are logged. It defaults to their account name.
pub(crate) fn player_name(ctx: &egui::Context) -> String {
    let chosen = ctx.data_mut(|data| data.get_persisted(Id::unique("player name")));
    let account = || ["USER", "USERNAME"].into_iter().find_map(|key| std::env::var(key).ok());
    chosen.or_else(account).unwrap_or_else(|| "designer".to_owned())
}

impl Plays {
    /// Returns a row for each player. People come first, since they are few and would be missed below the bots.
    fn rows(&self, info: &PlayInfo) -> Vec<PlayerRow> {
        let mut people: BTreeMap<(&str, bool), Vec<PlayEntry>> = BTreeMap::new();
        for play in &self.by_people {
            let mut results = play.results_for(info);
            // Leaving early does not count as a failure.
            results[0] = if play.was_abandoned() { f64::NAN } else { results[0] };
            let row = people.entry((&play.player, play.recipe.inputs() != self.recipe.inputs())).or_default();
            row.push(PlayEntry { watch: Watch::Person(play.clone()), results });
        }
        let row = |(bot, name): (usize, &String)| PlayerRow {
            name: name.clone(),
            who: PlayerKind::Bot(bot),
            plays: Vec::new(),
        };
        let mut bots: Vec<PlayerRow> = info.bots.iter().enumerate().map(row).collect();
        for BotPlay { seed, bot, run, played } in self.by_bots.iter().cloned() {
            let watch = Watch::Bot { recipe: self.recipe.clone(), level: self.level.clone(), seed, bot, run };
            bots[bot].plays.push(PlayEntry { watch, results: played.results });
        }
        let person = |((name, had_other_rules), plays): ((&str, bool), _)| match had_other_rules {
            true => PlayerRow { name: format!("{name} (old rules)"), who: PlayerKind::PersonUnderOtherRules, plays },
            false => PlayerRow { name: name.to_owned(), who: PlayerKind::Person, plays },
        };
        people.into_iter().map(person).chain(bots).collect()
    }

    /// Returns the CSV that `playtest` writes for these plays, followed by people's plays under the same rules.
    pub fn to_csv(&self) -> Vec<u8> {
        let Some(info) = &self.recipe.schema().play else { return Vec::new() };
        let rows = PlayRows::new(&self.recipe, info);
        let mut csv = rows.header();
        for plays in self.by_bots.chunk_by(|a, b| a.seed == b.seed) {
            let Some(level) = self.level.clone().or_else(|| self.recipe.generate(plays[0].seed).ok().map(Arc::new))
            else {
                continue;
            };
            csv.extend(
                plays.iter().flat_map(|play| rows.row(&level, &info.bots[play.bot], play.run, &play.played.results)),
            );
        }
        csv.extend(
            self.by_people
                .iter()
                .filter(|play| play.recipe.inputs() == self.recipe.inputs())
                .flat_map(|play| rows.logged_row(play)),
        );
        csv
    }
}
