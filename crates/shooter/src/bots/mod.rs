//! Bots that play the arena. One gets a [`Sight`] and gives an [`Input`], so it knows and can do
//! only what a person at the screen can.

mod attention;
mod dodge;
mod navigator;
mod secrets;
mod table;

use self::secrets::Secrets;
use std::f32::consts::FRAC_PI_4;

use glam::Vec2;
use levelwright_core::{Key, PlaneMath, Stream, VectorMath};

use self::attention::Attention;
use self::navigator::Navigator;
pub use self::table::{Character, Style, TABLE};
use super::TICK;
use super::arena::{ARMS_LENGTH, Button, Input, LootKind, Sight, Sighting, ticks_in};
use super::gun::Gun;

/// A bot decides again after walking about this many tiles, and at least ten times a second.
const TILES_PER_DECISION: f32 = 0.4;
const SIDESTEP_SECONDS: f32 = 0.7;
/// After fighting one enemy for this long a bot walks on for as long, still firing.
const PATIENCE_SECONDS: f32 = 12.0;
/// An enemy within this many tiles is fought before a boss.
const TOO_CLOSE: f32 = 3.0;

pub(crate) struct Bot {
    character: Character,
    stream: Stream,
    /// This stream is only branched, so that it decides once for each volley whether the bot tries to dodge.
    dodge_stream: Stream,
    foes: Attention,
    bullets: Attention,
    threats: Vec<Sighting>,
    navigator: Navigator,
    input: Input,
    next_decision: u32,
    /// The side to step to in a fight (1 is left, -1 is right and 0 is neither), and the tick at which that ends.
    sidestep: (f32, u32),
}

impl Bot {
    pub fn new(character: Character, sight: Sight, root_stream: Stream) -> Self {
        Self {
            character,
            stream: root_stream.branch(const { Key::new("bot") }),
            dodge_stream: root_stream.branch(const { Key::new("nerve") }),
            foes: Attention::default(),
            bullets: Attention::default(),
            threats: Vec::new(),
            navigator: Navigator::new(
                character.style,
                sight,
                Secrets::new(sight, character.secrets, root_stream.branch(const { Key::new("secrets") })),
            ),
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
        if self.input.holds(Button::OpenChest) && self.navigator.secrets.would_stumble(sight, self.input.heading()) {
            return self.input.with(Button::OpenChest, false);
        }
        self.input
    }

    fn decide(&mut self, sight: Sight) -> Input {
        let (player, scenery, tick) = (sight.player(), sight.scenery(), sight.tick());
        let (at, trigger, reach) = (player.body.at, &player.body.trigger, reach_of(&player.gun));
        self.foes.look(sight.foes(), tick);
        let (noticed, is_set_fight) =
            (self.foes.noticed(tick, ticks_in(self.character.reaction_time)), sight.is_in_set_fight());
        // The enemy that the goal asks for comes first, unless another is upon the bot.
        let rank = |foe: Sighting| if foe.is_quarry { at.distance(foe.at).min(TOO_CLOSE) } else { at.distance(foe.at) };
        let nearest = noticed.min_by(|a, b| rank(a.sighting).total_cmp(&rank(b.sighting)));
        let is_patient = nearest.is_some_and(|foe| {
            ((tick - foe.first_seen) / ticks_in(PATIENCE_SECONDS)).is_multiple_of(2)
                || is_set_fight && at.distance(foe.sighting.at) <= reach
        });
        let target = nearest.map(|foe| foe.sighting);
        if sight.keyring().has_gates() {
            self.navigator.secrets.look(sight);
            if let Some(way) = self.navigator.secrets.at_hand(sight).filter(|_| target.is_none()) {
                return Input::default().aimed(way).walking(way).with(Button::OpenChest, true);
            }
        }

        if sight.must_hunt() {
            self.navigator.last_enemy = target.map(|foe| foe.at).or(self.navigator.last_enemy);
        }
        // With no ammo left the bot can only strike.
        let reach = if trigger.is_spent() { ARMS_LENGTH } else { reach };
        let mut input = Input::default();
        let mut in_the_way = None;
        let is_patient = is_patient && !(is_set_fight && self.navigator.seeks_supplies(sight));
        let wanted = match target.filter(|foe| is_patient && self.stands_to_fight(sight, at.distance(foe.at), reach)) {
            Some(foe) => {
                self.navigator.last_enemy = Some(foe.at);
                let heading = self.footwork(sight, foe, reach);
                let heading = self.round_traps(sight, heading);
                // The bot keeps off the exit, so as not to end the level in the middle of a fight.
                if !sight.must_hunt() && (at + heading * 0.5).distance(scenery.exit) < 0.9 {
                    (at - scenery.exit).unit_or_zero()
                } else {
                    heading
                }
            }
            None => self.navigator.next_cell(sight).map_or(Vec2::ZERO, |next| {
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
        let buys = !scenery.props.is_empty()
            && scenery.ware_at_hand(at).is_some_and(|ware| self.navigator.wants_ware(sight, ware));
        self.steer(sight, input.with(Button::OpenChest, is_at_chest || buys), wanted)
    }

    fn stands_to_fight(&self, sight: Sight, distance: f32, reach: f32) -> bool {
        !self.navigator.is_retreating(sight)
            && match self.character.style {
                Style::Rusher => sight.must_hunt() && distance < reach,
                Style::Explorer => distance < reach + 2.0,
                Style::Fighter => true,
            }
    }

    /// Keeps a distance that suits the gun, and sidesteps as often as its skill says. From an enemy that
    /// strikes, it backs away instead.
    fn footwork(&mut self, sight: Sight, foe: Sighting, reach: f32) -> Vec2 {
        let (at, tick) = (sight.player().body.at, sight.tick());
        if tick >= self.sidestep.1 {
            let side = if self.stream.chance(self.character.dodging) { self.stream.signed().signum() } else { 0.0 };
            self.sidestep = (side, tick + ticks_in(SIDESTEP_SECONDS));
        }
        let (towards, distance) = (foe.at - at).unit_and_length();
        let is_under_blow = foe.coming_blow.is_some_and(|blow| distance < blow + 0.5);
        if foe.strikes || is_under_blow {
            let backs_away = self.sidestep.0 != 0.0 && (distance < 0.6 * reach || is_under_blow);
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

    /// In a fight a bot keeps off the traps that it knows, as often as it would dodge.
    fn round_traps(&self, sight: Sight, heading: Vec2) -> Vec2 {
        let (map, at) = (&sight.scenery().map, sight.player().body.at);
        if !map.has_tolls()
            || !self
                .dodge_stream
                .branch(const { Key::new("traps") })
                .nth(self.sidestep.1 as usize)
                .chance(self.character.dodging)
        {
            return heading;
        }
        let is_safe = |way: &Vec2| map.toll(map.cell_at(map.slide(at, *way * 0.7))) == 0;
        let turned = |eighths: f32| Vec2::at_angle(eighths * FRAC_PI_4).turned_by(heading.unit_or(Vec2::X));
        let others = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0].into_iter().map(turned);
        std::iter::once(heading).chain(others).find(is_safe).unwrap_or(heading)
    }

    fn aim(&mut self, foe: Sighting, from: Vec2, gun: &Gun) -> Vec2 {
        let flight_seconds = from.distance(foe.at) / gun.bullet_speed as f32 + TICK;
        // Only a melee enemy's sideways motion is led, or the bot would aim behind itself at one that runs at it.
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
        // Like a person, the bot keeps its keys down while they take it roughly the right way.
        let map = &sight.scenery().map;
        let is_good_enough = self.input.heading().dot(wanted) > 0.85
            && player.body.velocity().length() > player.speed / 2.0
            && !(map.has_tolls() && map.toll(map.cell_at(player.body.at + self.input.heading() * 0.8)) > 0);
        let wanted = if is_good_enough { self.input.heading() } else { input.walking(wanted).heading() };

        if self.navigator.is_in_a_hurry(sight) {
            return input.walking(wanted);
        }
        self.threats.clear();
        self.threats.extend(sight.incoming());
        self.bullets.look(self.threats.iter().copied(), tick);
        self.threats.retain(|bullet| {
            let volley =
                self.bullets.noticed(tick, ticks_in(reaction_time)).find(|volley| volley.sighting.id == bullet.id);
            volley.is_some_and(|volley| self.dodge_stream.nth(volley.first_seen as usize).chance(dodging))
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
