//! Bots that play the arena. One gets a [`Sight`] and gives an [`Input`], so it knows and can do
//! only what a person at the screen can.

mod attention;
mod dodge;
mod errands;
mod table;

use std::f32::consts::FRAC_PI_4;

use glam::Vec2;
use levelwright_core::{Key, PlaneMath, Stream, VectorMath};

use self::attention::Attention;
use self::errands::Errands;
pub use self::table::{Character, Style, TABLE};
use super::TICK;
use super::arena::{ARMS_LENGTH, Button, Glimpse, Input, LootKind, Sight, ticks_in};
use super::gun::Gun;

/// It thinks again after walking about this many tiles, and at least ten times a second.
const TILES_PER_DECISION: f32 = 0.4;
const SIDESTEP_SECONDS: f32 = 0.7;
/// After fighting one enemy for this long it walks on for as long, still firing.
const PATIENCE_SECONDS: f32 = 12.0;

pub(crate) struct Bot {
    character: Character,
    stream: Stream,
    /// Only ever branched: it decides once for each volley whether the bot tries to dodge it.
    nerve: Stream,
    foes: Attention,
    bullets: Attention,
    threats: Vec<Glimpse>,
    errands: Errands,
    input: Input,
    next_decision: u32,
    /// To the left (1) or the right (-1) in a fight, or neither, until a tick.
    sidestep: (f32, u32),
}

impl Bot {
    pub fn new(character: Character, sight: Sight, luck: Stream) -> Self {
        Self {
            character,
            stream: luck.branch(const { Key::new("bot") }),
            nerve: luck.branch(const { Key::new("nerve") }),
            foes: Attention::default(),
            bullets: Attention::default(),
            threats: Vec::new(),
            errands: Errands::new(character.style, sight),
            input: Input::default(),
            next_decision: 0,
            sidestep: (0.0, 0),
        }
    }

    pub fn act(&mut self, sight: Sight) -> Input {
        if sight.tick() >= self.next_decision {
            self.next_decision = sight.tick() + ticks_in(TILES_PER_DECISION / sight.player().speed).clamp(1, 3);
            self.input = self.decide(sight);
        }
        self.input
    }

    fn decide(&mut self, sight: Sight) -> Input {
        let (player, scenery, tick) = (sight.player(), sight.scenery(), sight.tick());
        let (at, trigger, reach) = (player.body.at, &player.body.trigger, reach_of(&player.gun));
        self.foes.look(sight.foes(), tick);
        let noticed = self.foes.noticed(tick, ticks_in(self.character.reaction_time));
        let nearest = noticed.min_by(|a, b| at.distance(a.glimpse.at).total_cmp(&at.distance(b.glimpse.at)));
        let is_patient =
            nearest.is_some_and(|foe| ((tick - foe.first_seen) / ticks_in(PATIENCE_SECONDS)).is_multiple_of(2));
        let target = nearest.map(|foe| foe.glimpse);

        if sight.must_kill_all() {
            self.errands.quarry = target.map(|foe| foe.at).or(self.errands.quarry);
        }
        // With no ammo left it has its fists.
        let reach = if trigger.is_spent() { ARMS_LENGTH } else { reach };
        let mut input = Input::default();
        let mut in_the_way = None;
        let wanted = match target.filter(|foe| is_patient && self.stands_to_fight(sight, at.distance(foe.at), reach)) {
            Some(foe) => {
                self.errands.quarry = Some(foe.at);
                let heading = self.footwork(sight, foe, reach);
                // It does not mean to leave in the middle of a fight.
                if !sight.must_kill_all() && (at + heading * 0.5).distance(scenery.exit) < 0.9 {
                    (at - scenery.exit).unit_or_zero()
                } else {
                    heading
                }
            }
            None => self.errands.next_cell(sight).map_or(Vec2::ZERO, |next| {
                let way = scenery.map.centre(next) - at;
                in_the_way = scenery.map.ground(next).is_breakable().then_some(way);
                way.unit_or_zero()
            }),
        };
        if let Some(way) = in_the_way {
            let is_near = way.length() < ARMS_LENGTH + 0.4;
            input = input
                .aimed(way)
                .with(Button::Strike, is_near)
                .with(Button::Fire, trigger.spare > 2 * player.gun.magazine);
        } else if let Some(foe) = target {
            input = input.aimed(self.aim(foe, at, &player.gun)).with(Button::Fire, at.distance(foe.at) <= reach);
        } else {
            input = self.input.released().with(Button::Reload, trigger.rounds * 2 < player.gun.magazine);
        }
        let is_at_chest = scenery
            .loot_near(at, ARMS_LENGTH)
            .any(|(_, loot)| loot.kind == LootKind::Chest && loot.at.distance(at) < ARMS_LENGTH);
        self.steer(sight, input.with(Button::OpenChest, is_at_chest), wanted)
    }

    fn stands_to_fight(&self, sight: Sight, distance: f32, reach: f32) -> bool {
        !self.errands.is_retreating(sight)
            && match self.character.style {
                Style::Rusher => sight.must_kill_all() && distance < reach,
                Style::Explorer => distance < reach + 2.0,
                Style::Fighter => true,
            }
    }

    /// Keeps a distance that suits the gun, and sidesteps as often as its skill says. From an enemy that
    /// strikes, it backs away instead.
    fn footwork(&mut self, sight: Sight, foe: Glimpse, reach: f32) -> Vec2 {
        let (at, tick) = (sight.player().body.at, sight.tick());
        if tick >= self.sidestep.1 {
            let side = if self.stream.chance(self.character.dodging) { self.stream.signed().signum() } else { 0.0 };
            self.sidestep = (side, tick + ticks_in(SIDESTEP_SECONDS));
        }
        let (towards, distance) = (foe.at - at).unit_and_length();
        if foe.strikes {
            let backs_away = self.sidestep.0 != 0.0 && distance < 0.6 * reach;
            let mut ways = [0.0, 1.0, -1.0, 2.0, -2.0]
                .into_iter()
                .filter(|_| backs_away)
                .map(|eighths| Vec2::at_angle(eighths * self.sidestep.0 * FRAC_PI_4).turned_by(-towards));
            let way = ways.find(|&way| sight.scenery().map.is_clear(at, at + 1.5 * way));
            return way.unwrap_or(towards * f32::from(distance > 0.85 * reach));
        }
        let closing = f32::from(distance > 0.85 * reach) - f32::from(distance < 0.45 * reach);
        (towards * closing + towards.perp() * self.sidestep.0).unit_or_zero()
    }

    fn aim(&mut self, foe: Glimpse, from: Vec2, gun: &Gun) -> Vec2 {
        let flight_seconds = from.distance(foe.at) / gun.bullet_speed as f32 + TICK;
        // To lead one that runs at it from arm's length would be to aim behind itself.
        let velocity = if foe.strikes {
            let away = (foe.at - from).unit_or(Vec2::X);
            foe.velocity - away * foe.velocity.dot(away)
        } else {
            foe.velocity
        };
        let ahead = foe.at + velocity * flight_seconds * self.character.leading;
        (ahead - from).turned_by(Vec2::at_angle(self.stream.signed() * self.character.aim_error.to_radians()))
    }

    /// Presses the movement keys for `wanted`, unless that walks into a bullet that it has noticed.
    fn steer(&mut self, sight: Sight, input: Input, wanted: Vec2) -> Input {
        let (player, tick, Character { dodging, reaction_time, .. }) = (sight.player(), sight.tick(), self.character);
        // Like a person, it keeps its keys down while they take it roughly the right way.
        let is_good_enough =
            self.input.heading().dot(wanted) > 0.85 && player.body.velocity().length() > player.speed / 2.0;
        let wanted = if is_good_enough { self.input.heading() } else { input.walking(wanted).heading() };

        if self.errands.is_in_a_hurry(sight) {
            return input.walking(wanted);
        }
        self.threats.clear();
        self.threats.extend(sight.incoming());
        self.bullets.look(self.threats.iter().copied(), tick);
        self.threats.retain(|bullet| {
            let volley =
                self.bullets.noticed(tick, ticks_in(reaction_time)).find(|volley| volley.glimpse.id == bullet.id);
            volley.is_some_and(|volley| self.nerve.nth(volley.first_seen as usize).chance(dodging))
        });
        let dodge = dodge::dodge(sight, &self.threats, wanted);
        input.walking(dodge.heading).with(Button::Roll, dodge.needs_roll && player.can_roll(sight.stats()))
    }
}

/// How far away a gun is worth firing, as a player would learn from holding it.
fn reach_of(gun: &Gun) -> f32 {
    let straying = gun.spread.to_radians() + if gun.star { gun.star_separation / gun.bullet_speed } else { 0.0 };
    (gun.bullet_speed.min(1.2 / straying.max(0.01)) as f32).clamp(2.0, 10.0)
}
