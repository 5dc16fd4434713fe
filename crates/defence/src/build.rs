//! Building a schedule: each wave answers the towers that the reference defender holds by then.

use std::sync::Arc;

use levelwright_core::{Cancel, Check, Checks, Key, PlaySeed, Problem, Rejected, Span, Stream, rounded};

use super::battle::Battle;
use super::defender::{Bot, Defender, Habits};
use super::params::{Direction, Drawing, Params};
use super::{
    DefenderState, Objective, Outcome, Pin, Schedule, Spawn, Wave, WavesGenerator, World, players, to_hundredths,
};
use crate::coverage::TowerCoverage;
use crate::planner::{WavePlanner, WaveRequest};

static BUDGET: Check = Check {
    subject: "the largest budget, which must not buy a wave past the limit of 10,000 units,",
    unit: "",
    bears_on: &["base_budget", "budget_growth", "waves", "budget_shape"],
};

impl WavesGenerator {
    pub(super) fn schedule(&self, params: &Params, pins: &[Pin], checks: &mut Checks) -> Result<Schedule, Rejected> {
        let (world, Params { pacing, drawing, direction }) = (&self.world, params);
        checks.require(&BUDGET, self.largest_budget(params).into(), Span::new(0.0, world.most_budget().into()))?;
        let pin_faults = pins
            .iter()
            .filter(|pin| pin.wave <= pacing.waves)
            .filter_map(|pin| Some(pin.check(world).err()?.to_string()));
        self.faults(direction).into_iter().chain(pin_faults).for_each(|fault| checks.refuse(fault));

        let planner = self.planner(*direction);
        let mut reference_game = ReferenceGame::new(world, self.reference, drawing.defence_seed, drawing.waves_seed);
        let waves = (1..=pacing.waves).map(|number| {
            reference_game.play_wave(number, |state| {
                let request = self.request(params, number, state.lives_lost);
                match pins.iter().find(|pin| pin.wave == number) {
                    Some(pin) => pin.to_wave(request, world),
                    None => planner
                        .answer(request, &state.layout, choice_stream(drawing.waves_seed, number))
                        .to_wave(request, world),
                }
            })
        });
        let schedule = finish_schedule(waves.collect(), &planner, &self.bots, drawing.defence_seed);
        report_problems(&schedule, drawing, checks);
        Ok(schedule)
    }

    /// Gives a schedule the current tables, unless they lack one of its units. Its spawns and lane stay the same.
    pub(super) fn patched(&self, schedule: &Schedule) -> Schedule {
        let mut spawns = schedule.waves.iter().flat_map(|wave| &wave.spawns);
        if spawns.any(|spawn| self.world.find_unit(&spawn.unit).is_err()) {
            return schedule.clone();
        }
        let World { units, towers, upgrades, subwaves, rules, .. } = &*self.world;
        let mut fresh = Schedule {
            units: units.clone(),
            towers: towers.clone(),
            upgrades: upgrades.clone(),
            subwaves: subwaves.clone(),
            rules: rules.clone(),
            ..schedule.clone()
        };
        fresh.waves.iter_mut().for_each(|wave| wave.budget = wave.budget.min(self.world.most_budget()));
        fresh
    }

    /// Lets the bots play a schedule again, under the tables that the schedule holds.
    pub(super) fn resimulated(&self, drawing: &Drawing, schedule: &Schedule, checks: &mut Checks) -> Schedule {
        let world = World::of(schedule);
        let mut reference_game = ReferenceGame::new(&world, self.reference, drawing.defence_seed, drawing.waves_seed);
        let waves = (1..).zip(&schedule.waves).map(|(number, wave)| {
            let spawns = Spawn::all(&Spawn::arrivals(&wave.spawns, &world), &world);
            let played = reference_game.play_wave(number, |_| Wave { spawns, ..wave.clone() });
            // The director's prediction no longer applies if the battle went differently.
            if played.reference == wave.reference { played } else { Wave { predicted: None, in_reach: None, ..played } }
        });
        let planner = WavePlanner { world: world.clone(), director: None, direction: schedule.direction };
        let fresh = finish_schedule(waves.collect(), &planner, &self.bots, drawing.defence_seed);
        world.faults.iter().for_each(|fault| checks.warn(fault.clone()));
        report_problems(&fresh, drawing, checks);
        fresh
    }

    pub fn largest_budget(&self, params: &Params) -> u32 {
        (1..=params.pacing.waves).map(|wave| params.pacing.budget(&self.own.curves, wave)).fold(0, u32::max)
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
        let budget = params.pacing.budget(&self.own.curves, wave).min(self.world.most_budget());
        let is_hardest = params.direction.objective == Objective::Hardest;
        WaveRequest {
            wave,
            budget,
            target: if is_hardest { 100.0 } else { params.pacing.target(&self.own.curves, wave) },
            lives_lost,
        }
    }

    pub fn planner(&self, direction: Direction) -> WavePlanner {
        WavePlanner { world: self.world.clone(), director: self.bound_director.clone().ok(), direction }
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
}

impl<'a> ReferenceGame<'a> {
    fn new(world: &'a Arc<World>, habits: Habits, defence_seed: u32, waves_seed: u32) -> Self {
        let defender = Defender::new(habits, world, Stream::new(defence_seed));
        Self { world, defender, state: DefenderState::new(world), waves_seed }
    }

    fn play_wave(&mut self, number: u32, choose: impl FnOnce(&DefenderState) -> Wave) -> Wave {
        let (world, before) = (self.world, self.state.layout.clone());
        self.defender.shop(&mut self.state, world);
        let (wave, coverage) = (choose(&self.state), TowerCoverage::new(world, &self.state.layout));
        let tally =
            Battle::new(&coverage, Spawn::arrivals(&wave.spawns, world), battle_stream(self.waves_seed, number))
                .finish();
        self.state.settle(&tally, world);
        let outcome = Outcome {
            completion: to_hundredths(tally.completion),
            leaks: tally.leaks,
            earned: world.rules.pay(tally.killed),
            money: self.state.money,
            builds: self.state.layout.since(&before, world),
        };
        Wave { reference: Some(outcome), ..wave }
    }
}

fn finish_schedule(waves: Vec<Wave>, planner: &WavePlanner, bots: &[Bot], seed: u32) -> Schedule {
    let World { units, towers, upgrades, subwaves, lane, rules, .. } = &*planner.world;
    let schedule = Schedule {
        waves,
        fatal_wave: None,
        units: units.clone(),
        subwaves: subwaves.clone(),
        towers: towers.clone(),
        upgrades: upgrades.clone(),
        lane: lane.clone(),
        rules: rules.clone(),
        direction: planner.direction,
    };
    let count = schedule.waves.len();
    let mut survived = (1..=count).take_while(|&played| schedule.lives_lost_before(played) < rules.lives).count();
    for bot in bots {
        if survived < count {
            let (habits, play_seed) = (Habits { answered: false, ..bot.habits }, PlaySeed { seed, run: 0 });
            let game = players::play_game(&schedule, planner.clone(), habits, play_seed, &Cancel::default());
            survived = survived.max(game.waves_survived());
        }
    }
    Schedule { fatal_wave: (survived < count).then_some(survived as u32 + 1), ..schedule }
}

fn report_problems(schedule: &Schedule, drawing: &Drawing, checks: &mut Checks) {
    if let Some(wave) = schedule.fatal_wave.filter(|_| drawing.must_be_beatable) {
        checks.warn(format!("no bot defender survives wave {wave}"));
    }
    out_of_reach(schedule, drawing.max_miss).into_iter().for_each(|sentence| checks.warn(sentence));
    if schedule.objective() == Objective::Hardest {
        return;
    }
    for ((number, wave), reading) in (1..).zip(&schedule.waves).zip(schedule.readings()) {
        if wave.pinned && (reading - wave.target).abs() > drawing.max_miss {
            let [target, reading] = [wave.target, reading].map(rounded);
            checks.remark(format!(
                "the pinned wave {number} misses its target: it gives {reading}%, and the target is {target}%"
            ));
        }
    }
}

fn out_of_reach(schedule: &Schedule, max_miss: f64) -> Option<String> {
    let mut missed = (1..).zip(&schedule.waves).filter_map(|(number, wave)| {
        let [least, most] = wave.in_reach?;
        (wave.target < least - max_miss || wave.target > most + max_miss).then_some((number, wave.target, least, most))
    });
    let (number, target, least, most) = missed.next()?;
    let others = match missed.count() {
        0 => String::new(),
        1 => ", and so is one other".to_owned(),
        count => format!(", and so are {count} others"),
    };
    let [target, least, most] = [target, least, most].map(rounded);
    Some(format!(
        "the target of wave {number} is out of reach{others}: it is {target}%, and the director's proposals give {least}% to {most}%"
    ))
}
