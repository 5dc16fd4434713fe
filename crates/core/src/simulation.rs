//! One way to play any game: a [`Simulation`] takes an input in each tick, and a [`Policy`] chooses it.

use std::borrow::Borrow;

use crate::{Bots, Cancel, PlayInfo, PlaySeed, Played, Problem, Tape, Trail};

/// The state of a game in play. A person, a bot and a [`Tape`] all advance it in the same way.
pub trait Simulation {
    /// The data that the simulation reads and never changes, which copies of the simulation can share.
    type Level;

    /// Runs one tick. Each game packs its input into 32 bits in its own way, and 0 does nothing.
    fn step(&mut self, level: &Self::Level, input: u32);

    /// How the play ended, once it has, in words that follow "You", such as "reached the exit".
    fn outcome(&self) -> Option<&'static str>;

    /// Returns one number for each of [`PlayInfo::columns`].
    fn results(&self, level: &Self::Level) -> Vec<f64>;

    /// Adds the last tick's visits and deaths to the trail, from which heat maps are drawn.
    fn extend_trail(&self, _level: &Self::Level, _trail: &mut Trail) {}
}

/// The decisions of a bot during one play.
pub trait Policy<S: Simulation> {
    /// Returns the bot's input for the next tick, or `None` once the bot gives up.
    fn act(&mut self, simulation: &S) -> Option<u32>;
}

/// How a bot spends the time in which it has nothing to decide. The results are the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// The bot skips ahead where the game allows that.
    Fastest,
    /// The bot lets every tick pass, so that a person can follow the replay.
    Watchable,
}

/// Lets `policy` play to the end, and calls `watch` with each input and the state that results.
#[inline]
pub fn play_out<S: Simulation>(
    simulation: &mut S,
    level: &S::Level,
    mut policy: impl Policy<S>,
    cancel: &Cancel,
    mut watch: impl FnMut(u32, &S),
) {
    while simulation.outcome().is_none()
        && !cancel.is_cancelled()
        && let Some(input) = policy.act(simulation)
    {
        simulation.step(level, input);
        watch(input, simulation);
    }
}

type LevelOf<P> = <<P as Playable>::Simulation as Simulation>::Level;

/// A kind's game and its bots. Playing, recording and replaying are all implemented on top of this trait.
pub trait Playable {
    type Content;
    type Simulation: Simulation;

    fn info(&self) -> PlayInfo;

    /// Converts the content to the form that the simulation reads.
    fn prepare<'a>(&self, content: &'a Self::Content) -> impl Borrow<LevelOf<Self>> + use<'a, Self>;

    /// Returns the initial state of a play, or `None` if the content has nothing to play.
    fn start(&self, level: &LevelOf<Self>, play_seed: PlaySeed) -> Option<Self::Simulation>;

    /// Creates the bot with this index in [`PlayInfo::bots`], for a play whose initial state is `start`.
    fn policy<'a>(
        &self,
        bot: usize,
        level: &'a LevelOf<Self>,
        start: &Self::Simulation,
        play_seed: PlaySeed,
        pace: Pace,
    ) -> impl Policy<Self::Simulation> + use<'a, Self>;
}

/// The results of a play that `drive` takes from its start to its end.
fn results_of<P: Playable>(
    game: &P,
    content: &P::Content,
    play_seed: PlaySeed,
    drive: impl FnOnce(&mut P::Simulation, &LevelOf<P>),
) -> Vec<f64> {
    let level = game.prepare(content);
    let Some(mut simulation) = game.start(level.borrow(), play_seed) else {
        return vec![0.0; game.info().columns.len()];
    };
    drive(&mut simulation, level.borrow());
    simulation.results(level.borrow())
}

impl<P: Playable> Bots<P::Content> for P {
    fn info(&self) -> PlayInfo {
        Playable::info(self)
    }

    fn play(&self, content: &P::Content, bot: usize, play_seed: PlaySeed, cancel: &Cancel) -> Result<Played, Problem> {
        let mut trail = Trail::default();
        let results = results_of(self, content, play_seed, |simulation, level| {
            let policy = self.policy(bot, level, simulation, play_seed, Pace::Fastest);
            play_out(simulation, level, policy, cancel, |_, now| now.extend_trail(level, &mut trail));
        });
        Ok(Played { results, trail })
    }

    fn record(&self, content: &P::Content, bot: usize, play_seed: PlaySeed, cancel: &Cancel) -> Result<Tape, Problem> {
        let mut tape = Tape::default();
        results_of(self, content, play_seed, |simulation, level| {
            let policy = self.policy(bot, level, simulation, play_seed, Pace::Watchable);
            play_out(simulation, level, policy, cancel, |input, _| tape.0.push(input));
        });
        Ok(tape)
    }

    fn replay(&self, content: &P::Content, play_seed: PlaySeed, tape: &Tape) -> Result<Vec<f64>, Problem> {
        Ok(results_of(self, content, play_seed, |simulation, level| {
            tape.0.iter().for_each(|&input| simulation.step(level, input))
        }))
    }
}
