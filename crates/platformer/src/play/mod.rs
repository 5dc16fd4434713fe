//! Playing a platformer level: the character, and the bots that drive it.

mod attempt;
mod body;
mod bot;
mod input;
mod run;
mod skill;

use levelwright_core::{Bots, Cancel, PlayAbout, Played, Stream, Table, Tape, Trail, Turn};

pub use self::body::touches;
use self::bot::Bot;
pub use self::input::Input;
use self::run::Report;
pub use self::run::{Run, Spot};
use self::skill::Skill;
pub(super) use self::skill::TABLE;
use super::Platformer;
use super::course::Course;
use super::guide::Guide;

pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;
const TICKS_PER_VISIT: u32 = 4;

pub(super) struct Players(Vec<(String, Skill)>);

/// Lets a bot play until it wins or gives up, and shows `watch` each input with the play after it.
fn let_play(
    course: &Course,
    guide: &Guide,
    skill: Skill,
    stream: Stream,
    cancel: &Cancel,
    mut watch: impl FnMut(Input, &Run),
) -> Run {
    let (mut run, mut bot) = (Run::new(course), Bot::new(course, guide, skill, stream));
    while !run.is_complete
        && !cancel.is_cancelled()
        && let Some(input) = bot.act(&run)
    {
        run.step(course, guide, input);
        watch(input, &run);
    }
    run
}

/// The share of the best route that a bot with no errors gets through.
pub(super) fn perfect_progress(course: &Course, guide: &Guide) -> f64 {
    let moves_left = |state| guide.advice(state).map_or(u32::MAX, |advice| advice.moves_left);
    let (all, mut least) = (moves_left(course.beginning()), u32::MAX);
    let_play(course, guide, Skill::PERFECT, Stream::new(0), &Cancel::default(), |_, run| {
        least = least.min(moves_left(run.state))
    });
    1.0 - f64::from(least.min(all)) / f64::from(all)
}

impl Players {
    pub fn of(table: &Table) -> Self {
        Self(table.rows.iter().map(|row| (row.name.clone(), Skill::read(&mut row.values()))).collect())
    }

    fn run(&self, course: &Course, bot: usize, turn: Turn, cancel: &Cancel, watch: impl FnMut(Input, &Run)) -> Run {
        let_play(course, &Guide::of(course), self.0[bot].1, turn.stream(), cancel, watch)
    }
}

impl Bots<Platformer> for Players {
    fn about(&self) -> PlayAbout {
        PlayAbout {
            bots: self.0.iter().map(|(name, _)| name.clone()).collect(),
            columns: Report::declare(),
            headlines: &["completed", "deaths", "time", "explored", "idle_time", "fallback"],
        }
    }

    fn play(&self, level: &Platformer, bot: usize, turn: Turn, cancel: &Cancel) -> Played {
        let (course, mut visits) = (Course::of(level), Vec::new());
        let end = self.run(&course, bot, turn, cancel, |_, run| {
            if run.tick.is_multiple_of(TICKS_PER_VISIT) {
                visits.extend(run.spot(&course).map(Spot::pack));
            }
        });
        let deaths = end.falls.iter().map(|fall| fall.pack()).collect();
        Played { results: end.report(&course).to_vec(), trail: Trail { visits, deaths } }
    }

    fn record(&self, level: &Platformer, bot: usize, turn: Turn, cancel: &Cancel) -> Tape {
        let mut tape = Tape::default();
        self.run(&Course::of(level), bot, turn, cancel, |input, _| tape.0.push(input.0));
        tape
    }

    fn replay(&self, level: &Platformer, _: Turn, tape: &Tape) -> Vec<f64> {
        let course = Course::of(level);
        let (guide, mut run) = (Guide::of(&course), Run::new(&course));
        tape.0.iter().for_each(|&input| run.step(&course, &guide, Input(input)));
        run.report(&course).to_vec()
    }
}
