//! Building a schedule: each wave answers the towers that the reference defender holds by then.

use std::sync::Arc;

use levelwright_core::{Cancel, Check, Checks, Key, PlaySeed, Problem, Rejected, Span, Stream};

use super::battle::Battle;
use super::defender::{Bot, Defender, Habits};
use super::params::{Drawing, Params};
use super::{DefenderState, Outcome, Pin, Schedule, Spawn, Wave, WavesGenerator, World, players, to_hundredths};
use crate::composition::Outline;
use crate::coverage::TowerCoverage;
use crate::director::Features;
use crate::lookahead::Coming;
use crate::planner::{WavePlanner, WaveRequest};
use crate::spawn_options::Arrival;
use crate::warnings::report_problems;

static BUDGET: Check = Check {
    subject: "the largest budget, which must not buy a wave past the limit of 10,000 units,",
    unit: "",
    bears_on: &["base_budget", "budget_growth", "waves", "budget_shape"],
};

impl WavesGenerator {
    pub(super) fn schedule(&self, params: &Params, pins: &[Pin], checks: &mut Checks) -> Result<Schedule, Rejected> {
        let (world, Params { pacing, drawing, direction, .. }) = (&self.world, params);
        checks.require(&BUDGET, self.largest_budget(params).into(), Span::new(0.0, world.most_budget().into()))?;
        let pin_faults = pins
            .iter()
            .filter(|pin| pin.wave <= pacing.waves)
            .filter_map(|pin| Some(pin.check(world).err()?.to_string()));
        self.faults(direction).into_iter().chain(pin_faults).for_each(|fault| checks.refuse(fault));

        let planner = self.planner(params, pins, pacing.waves);
        let mut reference_game = ReferenceGame::new(world, self.reference, drawing.defence_seed, drawing.waves_seed);
        let waves = (1..=pacing.waves).map(|number| {
            reference_game.play_wave(number, |state| {
                let request = self.request(params, number, state.lives_lost);
                planner.wave(request, pins.iter().find(|pin| pin.wave == number), |brief| {
                    let (features, stream) =
                        (Features::of(&state.layout, world), choice_stream(drawing.waves_seed, number));
                    planner.answer_with(request, brief, &state.layout, &features, stream)
                })
            })
        });
        let schedule = finish_schedule(waves.collect(), &planner, &self.bots, drawing.defence_seed, &checks.cancel());
        report_problems(&schedule, &planner, drawing, checks);
        Ok(schedule)
    }

    /// Gives a schedule the current tables, unless they lack one of its units. Its spawns and lane stay the same.
    pub(super) fn patched(&self, schedule: &Schedule) -> Schedule {
        let mut spawns = schedule.waves.iter().flat_map(|wave| &wave.spawns);
        if spawns.any(|spawn| self.world.find_unit(&spawn.unit).is_err()) {
            return schedule.clone();
        }
        let World { units, towers, upgrades, subwaves, themes, rules, .. } = &*self.world;
        let mut fresh = Schedule {
            units: units.clone(),
            towers: towers.clone(),
            upgrades: upgrades.clone(),
            subwaves: subwaves.clone(),
            themes: themes.clone(),
            rules: rules.clone(),
            ..schedule.clone()
        };
        for (number, wave) in (1..).zip(&mut fresh.waves) {
            wave.budget = wave.budget.min(self.world.most_budget());
            (wave.health_factor, wave.bounty_factor) = (rules.health_factor(number), rules.bounty_factor(number));
        }
        fresh
    }

    /// Lets the bots play a schedule again, under the tables that the schedule holds.
    pub(super) fn resimulated(&self, drawing: &Drawing, schedule: &Schedule, checks: &mut Checks) -> Schedule {
        let world = World::of(schedule);
        let mut reference_game = ReferenceGame::new(&world, self.reference, drawing.defence_seed, drawing.waves_seed);
        let outline = Arc::new(Outline::of(schedule, &world));
        let waves = (1..).zip(&schedule.waves).map(|(number, wave)| {
            let mut sent = wave.clone();
            sent.conform(number, &world);
            if sent.pinned {
                let billing = outline.brief(number, sent.budget, &[]).billing(&Spawn::arrivals(&sent.spawns, &world));
                (sent.role, sent.subject) = (billing.role, billing.subject);
            }
            let played = reference_game.play_wave(number, |_| sent);
            // The director's prediction no longer applies if the battle went differently.
            if played.reference == wave.reference { played } else { Wave { predicted: None, in_reach: None, ..played } }
        });
        let planner = WavePlanner {
            world: world.clone(),
            director: None,
            direction: schedule.direction,
            outline: outline.clone(),
        };
        let fresh = finish_schedule(waves.collect(), &planner, &self.bots, drawing.defence_seed, &checks.cancel());
        world.faults.iter().for_each(|fault| checks.warn(fault.clone()));
        report_problems(&fresh, &planner, drawing, checks);
        fresh
    }

    pub fn largest_budget(&self, params: &Params) -> u32 {
        (1..=params.pacing.waves).map(|wave| self.budget(params, wave)).fold(0, u32::max)
    }

    /// Returns a wave's budget, which for a boss or a breather departs from the curve.
    pub(super) fn budget(&self, params: &Params, wave: u32) -> u32 {
        params.composition.budget(wave, &self.world, |wave| params.pacing.budget(&self.own.curves, wave.max(1)))
    }

    pub fn validate_budget(&self, budget: u32) -> Result<(), Problem> {
        match self.world.most_budget() {
            most if budget <= most => Ok(()),
            most => Err(Problem::Invalid(format!(
                "a budget of {budget} could buy a wave past the limit of 10,000 units: it can be {most} at most"
            ))),
        }
    }

    /// Returns what is asked of a wave. Waves count from 1, and may go on past the schedule's last.
    pub fn request(&self, params: &Params, wave: u32, lives_lost: u32) -> WaveRequest {
        let curve = |wave| params.pacing.target(&self.own.curves, wave);
        WaveRequest {
            wave,
            budget: self.budget(params, wave).min(self.world.most_budget()),
            target: params.composition.target(wave, &self.world, params.direction.objective, curve),
            lives_lost,
        }
    }

    /// Returns a planner for the waves up to `last`.
    pub fn planner(&self, params: &Params, pins: &[Pin], last: u32) -> WavePlanner {
        self.planner_in(&self.world, params, pins, last)
    }

    /// `world` must have the same units and towers as the generator's own.
    pub(super) fn planner_in(&self, world: &Arc<World>, params: &Params, pins: &[Pin], last: u32) -> WavePlanner {
        let (budget, pins) = (|wave| self.request(params, wave, 0).budget, pins.iter().map(|pin| pin.pinned(world)));
        WavePlanner {
            world: world.clone(),
            director: self.bound_director.clone().ok(),
            direction: params.direction,
            outline: Outline::new(world, params.composition, last, budget, pins).into(),
        }
    }
}

/// Returns the random stream from which the director chooses a wave.
pub fn choice_stream(waves_seed: u32, wave: u32) -> Stream {
    Stream::new(waves_seed).branch(const { Key::new("choice") }).nth(wave as usize)
}

/// Returns the random stream of a wave's battle with the reference defender.
pub fn battle_stream(waves_seed: u32, wave: u32) -> Stream {
    Stream::new(waves_seed).branch(const { Key::new("battle") }).nth(wave as usize)
}

/// The reference defender's game, which continues even after its last life is lost.
struct ReferenceGame<'a> {
    world: &'a Arc<World>,
    defender: Defender,
    state: DefenderState,
    waves_seed: u32,
    /// The waves answer this defender's towers, so it cannot see one before it builds. It plans against the last.
    last_wave: Vec<Arrival>,
}

impl<'a> ReferenceGame<'a> {
    fn new(world: &'a Arc<World>, habits: Habits, defence_seed: u32, waves_seed: u32) -> Self {
        let defender = Defender::new(habits, world, Stream::new(defence_seed));
        Self { world, defender, state: DefenderState::new(world), waves_seed, last_wave: Vec::new() }
    }

    fn play_wave(&mut self, number: u32, choose: impl FnOnce(&DefenderState) -> Wave) -> Wave {
        let (world, before) = (self.world, self.state.layout.clone());
        self.defender.prepare(
            &mut self.state,
            world,
            Coming { wave: number, arrivals: &self.last_wave, is_last: false },
        );
        let (wave, coverage) = (choose(&self.state), TowerCoverage::new(world, &self.state.layout));
        self.last_wave = Spawn::arrivals(&wave.spawns, world);
        let tally =
            Battle::new(&coverage, self.last_wave.clone(), number, battle_stream(self.waves_seed, number)).finish();
        self.state.settle(&tally);
        let outcome = Outcome {
            completion: to_hundredths(tally.completion),
            leaks: tally.leaks,
            lives_lost: Some(tally.lives_lost).filter(|&lost| lost != tally.leaks),
            earned: tally.earned,
            money: self.state.money,
            builds: self.state.layout.since(&before, world),
        };
        Wave { reference: Some(outcome), ..wave }
    }
}

fn finish_schedule(waves: Vec<Wave>, planner: &WavePlanner, bots: &[Bot], seed: u32, cancel: &Cancel) -> Schedule {
    let World { units, towers, upgrades, subwaves, themes, lane, rules, .. } = &*planner.world;
    let schedule = Schedule {
        waves,
        fatal_wave: None,
        units: units.clone(),
        subwaves: subwaves.clone(),
        towers: towers.clone(),
        upgrades: upgrades.clone(),
        themes: themes.clone(),
        lane: lane.clone(),
        routes: planner.world.several_routes(),
        composition: planner.outline.rules,
        rules: rules.clone(),
        direction: planner.direction,
    };
    let count = schedule.waves.len();
    let mut survived = (1..=count).take_while(|&played| schedule.lives_lost_before(played) < rules.lives).count();
    // A bot that looks ahead takes far longer, and is needed only if the others lose.
    let looks_ahead = |bot: &&Bot| bot.habits.foresight > 0;
    for bot in bots.iter().filter(|bot| !looks_ahead(bot)).chain(bots.iter().filter(looks_ahead)) {
        if survived < count {
            let (habits, play_seed) = (Habits { answered: false, ..bot.habits }, PlaySeed { seed, run: 0 });
            let game = players::play_game(&schedule, planner.clone(), habits, play_seed, cancel);
            survived = survived.max(game.waves_survived());
        }
    }
    Schedule { fatal_wave: (survived < count).then_some(survived as u32 + 1), ..schedule }
}
