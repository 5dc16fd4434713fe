//! The `campaign` command for NPCs lets bots climb a ladder of fights, with and without difficulty adjustment.

use levelwright_core::Error;
use levelwright_rpg::{Bot, Climb, Standing};
use levelwright_runtime::Recipe;
use levelwright_tools::directing::{LadderReport, Ladders};
use levelwright_tools::explore::Seeds;
use levelwright_tools::files::CsvResult;
use levelwright_tools::files::csv::Line;

use super::args::ReportArgs;
use super::campaign::{CampaignArgs, PlanArgs};
use super::generate::each_seed;
use super::output::{Output, Writes, progress_bar};
use super::{Stop, log};

const USUAL_RUNS: u32 = 100;
const COLUMNS: [&str; 11] = [
    "seed",
    "player",
    "run",
    "curve",
    "fight",
    "difficulty",
    "final_difficulty",
    "retries",
    "completed",
    "turns",
    "distinct_actions",
];

pub(crate) fn ladder(mut recipe: Recipe, args: &CampaignArgs) -> Result<(), Stop> {
    if args.plan != PlanArgs::default() || args.format.is_some() {
        return Err(Stop::Usage(
            "flags such as --rhythm and --pool are for a campaign of dungeons, or one with a --curve".to_owned(),
        ));
    }
    if let Some(count) = args.batch.count {
        recipe.set("ladder.fights", &count.to_string())?;
    }
    let bots = recipe.schema().play.as_ref().map(|info| args.play.chosen(info)).transpose()?.unwrap_or_default();
    let ladders = Ladders::new(&recipe, bots.into_iter().map(|bot| Bot::ALL[bot]).collect(), args.easings)?;
    let (first, output) = (args.batch.first_seed(), args.batch.output.clone());
    recipe.generate(first)?;
    if args.playtest && !args.json {
        return rows(&ladders, Seeds { first, count: args.play.runs() }, args);
    }
    let seeds = Seeds { first, count: args.play.runs.unwrap_or(USUAL_RUNS) };
    let progress = progress_bar(seeds.count, output.as_deref());
    let report = ladders.survey(seeds, crate::run::cancel(), |report| progress.set_position(report.runs as u64))?;
    drop(progress);
    ReportArgs { json: args.json, output }.write(&report, lines)?;
    let standings = report.bot_played.iter().flat_map(|bot| [&bot.adjusted, &bot.fixed]);
    fail_if_stopped(
        standings.clone().map(|standing| standing.stopped).sum(),
        standings.filter_map(|standing| standing.stop.clone()).next(),
    )
}

fn rows(ladders: &Ladders, seeds: Seeds, args: &CampaignArgs) -> Result<(), Stop> {
    let (mut output, mut header) =
        (Output::open(args.batch.output.as_deref(), Writes::Csv(CsvResult::Ladder))?, Line::default());
    COLUMNS.into_iter().fold(&mut header, Line::value);
    output.write(&header.finish())?;
    let (mut stopped, mut first_stop) = (0, None);
    let take = |(seed, climbs): (u32, Vec<Climb>)| {
        for ((bot, curve_kind), climb) in ladders.tracks().zip(climbs) {
            for (fight, rung) in (1..).zip(&climb.rungs) {
                let mut line = Line::default();
                line.value(seed).value(bot.name()).value(seed.wrapping_sub(seeds.first)).value(curve_kind.name());
                [
                    fight,
                    rung.difficulty,
                    rung.final_difficulty,
                    rung.retries,
                    rung.won.into(),
                    rung.turns,
                    rung.distinct_actions,
                ]
                .into_iter()
                .fold(&mut line, Line::value);
                output.write(&line.finish())?;
            }
            stopped += usize::from(climb.stop.is_some());
            first_stop = first_stop.take().or(climb.stop);
        }
        Ok(())
    };
    each_seed(&args.batch, seeds, |seed| (seed, ladders.climbs(seed, crate::run::cancel())), take)?;
    output.finish()?;
    fail_if_stopped(stopped, first_stop)
}

/// A ladder that runs out of enemies is a fault in the result, though the fights before it are written.
fn fail_if_stopped(stopped: usize, first_stop: Option<String>) -> Result<(), Stop> {
    let Some(stop) = first_stop else { return Ok(()) };
    log(format_args!("{stopped} of the climbs ended early, because the grammar had no next enemies. The first:"));
    Err(Error::invalid(stop).into())
}

fn lines(report: &LadderReport) -> Vec<String> {
    let LadderReport { runs, fights, patience, .. } = report;
    let mut lines = vec![
        format!("Bot-played: {runs} runs of {fights} fights. A bot is stuck after {patience} retries of one fight."),
        format!(
            "{:10}{:10}{:>9}{:>13}{:>9}{:>14}{:>15}{:>9}",
            "bot", "curve", "finished", "never stuck", "retries", "most in one", "late win rate", "ran out"
        ),
    ];
    for bot in &report.bot_played {
        let easings = bot.easings.iter().map(|easing| (easing.formula.as_str(), &easing.standing));
        for (curve, standing) in [("adjusted", &bot.adjusted), ("fixed", &bot.fixed)].into_iter().chain(easings) {
            let Standing { retries, most_retries, stopped, .. } = standing;
            let [finished, never_stuck, late] =
                [standing.finished, standing.never_stuck, standing.late_win_rate].map(|share| 100.0 * share);
            lines.push(format!(
                "{:10}{curve:10}{finished:>8.1}%{never_stuck:>12.1}%{retries:>9.1}{most_retries:>14}{late:>14.1}%{stopped:>9}",
                bot.bot.name()
            ));
        }
    }
    for bot in &report.bot_played {
        lines.push(format!("\n{}, adjusted | fixed", bot.bot.name()));
        lines.push(format!(
            "{:>5}{:>16}{:>16}{:>16}{:>18}",
            "fight", "difficulty", "win rate", "retries", "distinct actions"
        ));
        for fight in 0..bot.adjusted.fights.len().max(bot.fixed.fights.len()) {
            let [adjusted, fixed] = [&bot.adjusted, &bot.fixed].map(|standing| {
                standing.fights.get(fight).map_or_else(Default::default, |means| {
                    let [retries, actions] = [means.retries, means.distinct_actions].map(|mean| format!("{mean:.1}"));
                    [format!("{:.0}", means.difficulty), format!("{:.0}%", 100.0 * means.win_rate), retries, actions]
                })
            });
            let pairs: String =
                adjusted.iter().zip(&fixed).map(|(adjusted, fixed)| format!("{adjusted:>9} |{fixed:>5}")).collect();
            lines.push(format!("{:>5}{pairs}", fight + 1));
        }
    }
    lines
}
