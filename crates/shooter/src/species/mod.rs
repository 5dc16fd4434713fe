//! The species of enemy, and drawing an enemy of one.

mod table;
mod traits;

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Hint, Key, NameVisitor, Problem, Reference, Row, Stream, Table, ToValues, is_same_name, listed_names,
};

use self::table::{Attack, Columns, DROPS, FIRST_STAT, SUMMONS, Spawning, StrikeCells, TAGS};
pub use self::table::{DROP_WORDS, Stats, TABLE};
pub use self::traits::{Drops, Phase, Strike, Summons, Traits};
use super::dungeon::{Enemy, Position};
use crate::gun_table::{self, GunRanges};

/// The tag that the goal `kill_boss` asks for.
pub const BOSS_TAG: &str = "boss";

static FIRST_OF_STRIKE: LazyLock<usize> = LazyLock::new(|| TABLE.column("strike_damage").expect("it is declared"));

pub struct Species {
    pub(crate) name: Arc<str>,
    spawning: Spawning,
    /// From -1 to 1.
    depth_bias: f64,
    row: Row,
    /// Only a species that shoots has guns.
    guns: Option<GunRanges>,
    strikes: bool,
    traits: Option<Arc<Traits>>,
}

impl Species {
    fn new(row: Row, guns: &Table) -> Self {
        let columns = Columns::read(&mut row.values());
        let shot_damage = row.cells[TABLE.column("shot_damage").expect("it is declared")];
        let guns = || GunRanges::of_species(guns, &row.name).with_damage(shot_damage);
        Self {
            name: row.name.as_str().into(),
            depth_bias: columns.build.depth_bias / 100.0,
            guns: (columns.arms.attack != Attack::Strikes).then(guns),
            strikes: columns.arms.attack != Attack::Shoots,
            traits: Some(traits_of(&row, &columns)).filter(|traits| *traits != Traits::PLAIN).map(Arc::new),
            spawning: columns.spawning,
            row,
        }
    }

    /// The shipped species of that name, or else a plain one.
    pub fn shipped(name: &str) -> Self {
        Self::new(TABLE.new_row(name), &gun_table::TABLE.default_table())
    }

    pub fn spawn(&self, id: u32, at: Position, stream: Stream) -> Enemy {
        let stats = stream.branch(const { Key::new("stats") });
        Enemy {
            id,
            species: self.name.clone(),
            at,
            icon: self.spawning.icon,
            properties: self.row.properties.clone(),
            stats: Stats::read(&mut self.row.draw(&TABLE, FIRST_STAT, stats)),
            gun: self.guns.as_ref().map(|guns| guns.draw(stream)),
            attributes: None,
            room: None,
            strike: self.strikes.then(|| self.draw_strike(stats)),
            traits: self.traits.clone(),
            strength: 1.0,
            rule: None,
        }
    }

    fn draw_strike(&self, stream: Stream) -> Strike {
        StrikeCells::read(&mut self.row.draw(&TABLE, *FIRST_OF_STRIKE, stream)).into()
    }

    /// Brings an enemy within the species' rows. Values that the rows still allow are kept.
    fn patch(&self, enemy: &mut Enemy) {
        let stream = Stream::new(enemy.id).nth(enemy.at.x.into()).nth(enemy.at.y.into());
        enemy.gun = self.guns.as_ref().map(|guns| {
            let mut gun = enemy.gun.take().unwrap_or_else(|| guns.draw(stream));
            guns.patch(&mut gun, stream);
            gun
        });
        let hold = |first, values| self.row.hold(&TABLE, first, values, stream).into_iter();
        enemy.strike = self.strikes.then(|| match enemy.strike {
            Some(strike) => StrikeCells::read(&mut hold(*FIRST_OF_STRIKE, strike.cells().to_values())).into(),
            None => self.draw_strike(stream),
        });
        enemy.stats = Stats::read(&mut hold(FIRST_STAT, enemy.stats.to_values()));
        (enemy.species, enemy.traits) = (self.name.clone(), self.traits.clone());
        (enemy.icon, enemy.properties) = (self.spawning.icon, enemy.properties.overlaid(&self.row.properties));
    }

    pub(crate) fn traits(&self) -> &Traits {
        static PLAIN: Traits = Traits::PLAIN;
        self.traits.as_deref().unwrap_or(&PLAIN)
    }

    pub(crate) fn weight(&self) -> f64 {
        self.spawning.weight
    }

    /// The factor on its weight at a depth from 0 to 1. It is never quite 0, so that something can always be drawn.
    pub(crate) fn depth_factor(&self, depth: f64) -> f64 {
        (1.0 + self.depth_bias * (2.0 * depth - 1.0)).max(1e-6)
    }
}

fn traits_of(row: &Row, Columns { arms, build, summons, phase, .. }: &Columns) -> Traits {
    let names = |column: usize| listed_names(&row.texts[column]).map(str::to_owned).collect::<Vec<_>>();
    let some_names = |column| Some(names(column)).filter(|names| !names.is_empty());
    Traits {
        size: build.size,
        colour: build.colour,
        tags: names(TAGS),
        stands_still: build.stands_still,
        shot_wind_up: if arms.attack == Attack::Strikes { 0.0 } else { arms.shot_wind_up },
        drops: some_names(DROPS).map(|things| Drops { things, chance: build.drop_chance }),
        summons: some_names(SUMMONS).map(|species| Summons {
            species,
            count: summons.summon_count,
            delay: summons.summon_delay,
            limit: summons.summon_limit,
        }),
        phase: (phase.phase_health > 0.0).then_some(Phase {
            health: phase.phase_health,
            speed: phase.phase_speed,
            damage: phase.phase_damage,
            rate: phase.phase_rate,
        }),
    }
}

impl Strike {
    pub(crate) fn validate(self) -> Result<(), Problem> {
        TABLE.validate_values(*FIRST_OF_STRIKE, &self.cells().to_values())
    }
}

pub(crate) fn is_drop_word(name: &str) -> bool {
    DROP_WORDS.iter().any(|word| is_same_name(word, name))
}

/// Lists every tag of the table once.
pub fn tags_in(species: &Table) -> Vec<String> {
    let mut tags: Vec<String> = Vec::new();
    for tag in species.rows.iter().flat_map(|row| listed_names(&row.texts[TAGS])) {
        if !tags.iter().any(|known| is_same_name(known, tag)) {
            tags.push(tag.to_owned());
        }
    }
    tags
}

pub(crate) fn visit_names(species: &mut Table, visitor: &mut NameVisitor) {
    for row in &mut species.rows {
        visitor.visit_list(Reference::required(&["objects"]), &mut row.texts[DROPS], is_drop_word);
        visitor.visit_list(Reference::required(&["species"]), &mut row.texts[SUMMONS], |_| false);
    }
}

/// The species table, ready to draw from.
pub struct Bestiary(Vec<Species>);

impl Bestiary {
    pub fn new(species: &Table, guns: &Table) -> Result<Self, Problem> {
        let species: Vec<Species> = species.rows.iter().map(|row| Species::new(row.clone(), guns)).collect();
        if species.iter().all(|species| species.spawning.weight == 0.0) {
            return Err(Problem::Invalid("no species can appear: give at least one a `weight` above 0".to_owned()));
        }
        Ok(Self(species))
    }

    /// Brings an enemy of a species within its rows. One of the pool is left as it is.
    pub fn patch(&self, enemy: &mut Enemy) {
        if let Some(species) = self.find(&enemy.species).filter(|_| enemy.attributes.is_none()) {
            self.0[species].patch(enemy);
        }
    }

    pub(crate) fn all(&self) -> &[Species] {
        &self.0
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.names().position(|known| is_same_name(known, name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|species| &*species.name)
    }

    pub fn samples(&self) -> impl Iterator<Item = Enemy> {
        self.0.iter().map(|species| species.spawn(0, Position::new(0, 0), Stream::new(0)))
    }

    /// Whether the species can be drawn by its weight.
    pub fn can_appear(&self, species: usize) -> bool {
        self.0[species].spawning.weight > 0.0
    }

    pub(crate) fn is_summoned(&self, species: usize) -> bool {
        let mut summoned = self.0.iter().flat_map(|other| &other.traits().summons).flat_map(|summons| &summons.species);
        summoned.any(|name| is_same_name(name, &self.0[species].name))
    }

    /// Returns a sentence for each drop that is none of `objects`, and each summons of no species.
    pub(crate) fn unknown_names(&self, objects: &[&str]) -> Vec<String> {
        let (droppable, species) = ([DROP_WORDS, objects].concat(), self.names().collect::<Vec<_>>());
        let mut faults = Vec::new();
        for own in &self.0 {
            let Traits { drops, summons, .. } = own.traits();
            let dropped =
                drops.iter().flat_map(|drops| &drops.things).map(|name| ("drops", name, "object", &droppable));
            let summoned =
                summons.iter().flat_map(|summons| &summons.species).map(|name| ("summons", name, "species", &species));
            for (verb, name, noun, known) in dropped.chain(summoned) {
                if !known.iter().any(|known| is_same_name(known, name)) {
                    let hint = Hint::new(name, known.iter().copied());
                    faults.push(format!("the species `{}` {verb} `{name}`, which is no {noun}{hint}", own.name));
                }
            }
        }
        faults
    }

    pub(crate) fn follows_depth(&self) -> bool {
        self.0.iter().any(|species| species.depth_bias != 0.0)
    }

    pub fn spawn_of(&self, species: usize, at: Position, stream: Stream) -> Enemy {
        self.0[species].spawn(0, at, stream)
    }

    /// An enemy of a species that is picked by weight.
    pub fn spawn(&self, id: u32, at: Position, mut stream: Stream) -> Enemy {
        let picked = stream.weighted(self.0.iter().map(|species| species.spawning.weight));
        self.0[picked.unwrap_or_default()].spawn(id, at, stream)
    }

    /// Works like [`Self::spawn`], at a depth from 0 to 1 and among the species that are allowed, if there are any.
    pub(crate) fn spawn_among(
        &self,
        is_allowed: impl Fn(usize) -> bool,
        depth: f64,
        at: Position,
        mut stream: Stream,
    ) -> Option<Enemy> {
        let weight = |(index, species): (usize, &Species)| {
            if is_allowed(index) { species.weight() * species.depth_factor(depth) } else { 0.0 }
        };
        Some(self.spawn_of(stream.weighted(self.0.iter().enumerate().map(&weight))?, at, stream))
    }
}
