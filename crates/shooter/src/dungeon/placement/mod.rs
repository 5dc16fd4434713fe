//! The designer's placement rules, which say what goes where in any sort of dungeon.
//!
//! A layer's rules run from the top of the table down. Whatever no rule places is scattered at its density, last
//! unless a rule measures from it. Pins and pieces are the designer's own, and no rule binds them.

mod area;
mod placer;
mod rule;
mod sentence;
mod shortfall;
mod table;
mod terrain;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use levelwright_core::{
    Check, Checks, Key, NameList, NameVisitor, Problem, Reference, Rejected, Scope, Source, Span, Stream, Table,
    is_same_name, listed_names, without_not,
};

use self::area::{Bans, Furnished};
use self::placer::{Allowance, Placer};
pub(crate) use self::rule::{Kit, Sort, Stage};
use self::rule::{Rule, Selection, word_among};
pub use self::sentence::{forbids, sentence};
use self::table::{AMOUNT_HELP, LISTS_AND_TAGS, NEAR_WORDS, ROOM_LISTS, Role, THING_LISTS, THING_WORDS};
pub use self::table::{MAX_RULES, Measure, NEAR, ROOMS, TABLE, WHAT};
pub(crate) use self::table::{STRENGTHS, table_with};
use self::terrain::Terrain;
use super::mask::Mask;
use super::{Dungeon, IDS_PER_BATCH, ObjectKind, PLACEMENT_TABLE, Position, Rooms, Site};

static RULES_KEPT: Check =
    Check { subject: "the number of unkept placement rules", unit: "", bears_on: &["placement"] };

/// The rules' blocks of ids follow those of the designer's own objects.
const FIRST_BATCH: u32 = 4010;
const BATCHES: u32 = 280;

pub(crate) struct Placement {
    rules: Vec<Rule>,
    /// The block of ids of each rule. It comes from the rule's name, so that moving a rule changes no id.
    batches: Vec<u32>,
    /// A sentence for each row that makes no sense. Such a row does nothing, and refuses the level.
    pub faults: Vec<String>,
    /// A sentence for each row that probably does not do what was meant.
    pub advice: Vec<String>,
}

/// What one layer's rules are run with.
pub(crate) struct Layer<'a> {
    pub stage: Stage,
    pub seed: u32,
    /// The drawn amount of each rule.
    pub amounts: &'a [f64],
}

/// What the rules ask of things that are scattered at a density.
#[derive(Default)]
pub(crate) struct Guide<'a> {
    bans: Bans<'a>,
    terrain: Option<&'a Terrain>,
}

impl Guide<'_> {
    pub fn allows(&self, sort: Sort, at: Position) -> bool {
        self.bans.allow(sort, at)
    }

    pub(super) fn barring<'s>(&self, sorts: impl IntoIterator<Item = Sort<'s>>) -> Option<Mask> {
        if self.bans.0.is_empty() { None } else { self.bans.barring(sorts) }
    }

    /// The depth of a tile from 0 to 1, wherever a weight follows it.
    pub fn depth(&self, at: Position) -> f64 {
        self.terrain.map_or(0.5, |terrain| terrain.depth(at))
    }

    /// Blames the rule that closes the most floor to a sort, when too few of it fit.
    pub(super) fn blame(&self, sort: Sort, noun: &str, checks: &mut Checks) -> Result<(), Rejected> {
        let widest = self.bans.0.iter().filter(|ban| ban.whom.has(sort)).max_by_key(|ban| ban.tiles.count());
        widest.map_or(Ok(()), |ban| {
            fail(
                checks,
                format!(
                    "the rule `{}` leaves too little room for the {noun} that their density asks for",
                    ban.rule.name
                ),
            )
        })
    }
}

fn fail(checks: &mut Checks, sentence: String) -> Result<(), Rejected> {
    checks
        .reject_early(&RULES_KEPT, 1.0, Span::new(0.0, 0.0))
        .map_err(|rejected| rejected.blaming(sentence.clone()))?;
    checks.warn(sentence);
    Ok(())
}

impl Placement {
    pub fn new(table: &Table, kit: Kit) -> Result<Self, Problem> {
        if table.rows.len() > MAX_RULES {
            return Err(Problem::Invalid(format!("the table `{}` is past the limit of {MAX_RULES} rules", TABLE.key)));
        }
        let (mut placement, mut taken) =
            (Self { rules: Vec::new(), batches: Vec::new(), faults: Vec::new(), advice: Vec::new() }, BTreeSet::new());
        for (index, row) in table.rows.iter().enumerate() {
            let rule = Rule::read(row, &placement.rules, &table.rows[index..], kit).unwrap_or_else(|cause| {
                placement.faults.push(format!("in the rule `{}`, {cause}", row.name));
                Rule::idle(row)
            });
            let advice = rule.advice(row).filter(|_| !rule.what.is_empty());
            placement.advice.extend(advice.map(|advice| format!("in the rule `{}`, {advice}", row.name)));
            let wanted = Stream::new(0).branch(Key::new(&row.name)).below(BATCHES.into()) as u32;
            let batch = (wanted..).map(|batch| batch % BATCHES).find(|&batch| taken.insert(batch));
            placement.batches.push(FIRST_BATCH + batch.expect("there are more blocks than rules"));
            placement.rules.push(rule);
        }
        Ok(placement)
    }

    /// Reads the amounts of the rules of one stage, which are parameters of its layer. The other rules get 0.
    pub fn read_amounts(&self, stage: Stage, source: &mut impl Source) -> Vec<f64> {
        let mut amounts = vec![0.0; self.rules.len()];
        for (row, rule) in self.rules.iter().enumerate().filter(|(_, rule)| rule.stage == stage && !rule.forbids()) {
            let measure = rule.cells.how_many;
            let declare = || {
                let amount =
                    table::amount("", measure == Measure::Count && rule.has_whole_amount()).unit(measure.unit());
                amount.tools_within(rule.faithful_amounts()).track_to(
                    (3.0 * rule.cells.amount).max(if measure.is_by_room() { 6.0 } else { 12.0 }).ceil().min(10_000.0),
                )
            };
            let read = |source: &mut _| Source::next(source, "amount", AMOUNT_HELP, declare).as_f64();
            amounts[row] = source.within(|| Scope::row(PLACEMENT_TABLE, row), read);
        }
        amounts
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// Returns the name of a rule that takes the place of a density, by placing its things or by forbidding them everywhere.
    fn replacing(&self, selects: impl Fn(&Selection) -> bool) -> Option<&str> {
        let replaces = |rule: &&Rule| selects(&rule.what) && (!rule.forbids() || rule.conditions().next().is_none());
        self.rules.iter().find(replaces).map(|rule| &*rule.name)
    }

    pub fn rule_for_object(&self, kind: &ObjectKind) -> Option<&str> {
        self.replacing(|what| what.objects.contains(kind))
    }

    /// Health and ammo packs share a density, which is in use until rules have taken its place for both.
    pub fn rule_for_packs(&self) -> Option<&str> {
        self.rule_for_object(&ObjectKind::Health).and(self.rule_for_object(&ObjectKind::Ammo))
    }

    pub fn rule_for_enemies(&self) -> Option<&str> {
        self.replacing(|what| what.every_enemy)
    }

    /// Whether a rule asks for the species by its name or by a tag.
    pub fn places(&self, species: &str) -> bool {
        self.rules.iter().any(|rule| !rule.forbids() && rule.what.species.iter().any(|own| is_same_name(own, species)))
    }

    /// Runs a layer's rules, and `scatter` for what they leave to the densities.
    pub fn run(
        &self,
        site: &mut Site,
        kit: Kit,
        layer: &Layer,
        checks: &mut Checks,
        scatter: impl FnOnce(&mut Site, &Guide, &mut Checks) -> Result<(), Rejected>,
    ) -> Result<(), Rejected> {
        if self.rules.is_empty() && !(layer.stage == Stage::Enemies && kit.bestiary.follows_depth()) {
            return scatter(site, &Guide::default(), checks);
        }
        let terrain =
            &site.plan.as_ref().map_or_else(|| Terrain::of(&site.tiles, site.entrance, site.exit), Terrain::of_level);
        let is_of_layer = |&index: &usize| self.rules[index].stage == layer.stage && !self.rules[index].forbids();
        let rules: Vec<usize> = (0..self.rules.len()).filter(is_of_layer).collect();
        let first_to_need = rules.iter().position(|&index| self.measures_from_scatter(&self.rules[index], kit));
        let (before, after) = rules.split_at(first_to_need.unwrap_or(rules.len()));

        before.iter().try_for_each(|&index| self.run_rule(index, site, terrain, kit, layer, checks))?;
        let is_scattered = |whom: &Selection| {
            if layer.stage == Stage::Objects { !whom.objects.is_empty() } else { whom.has_enemies() }
        };
        let bans = site.furnished(terrain).bans(self.rules.iter(), is_scattered);
        scatter(site, &Guide { bans, terrain: Some(terrain) }, checks)?;
        after.iter().try_for_each(|&index| self.run_rule(index, site, terrain, kit, layer, checks))?;
        if layer.stage == Stage::Enemies { self.check_forbidden(site, terrain, checks) } else { Ok(()) }
    }

    fn measures_from_scatter(&self, rule: &Rule, kit: Kit) -> bool {
        let is_scattered = |kind: &ObjectKind| self.rule_for_object(kind).is_none();
        let is_drawn = |name: &str| kit.bestiary.find(name).is_some_and(|species| kit.bestiary.can_appear(species));
        match rule.stage {
            Stage::Objects => rule.near.objects.iter().any(is_scattered),
            Stage::Enemies => {
                self.rule_for_enemies().is_none()
                    && (rule.near.every_enemy || rule.near.species.iter().any(|name| is_drawn(name)))
            }
        }
    }

    fn run_rule(
        &self,
        index: usize,
        site: &mut Site,
        terrain: &Terrain,
        kit: Kit,
        layer: &Layer,
        checks: &mut Checks,
    ) -> Result<(), Rejected> {
        let rule = &self.rules[index];
        if rule.what.is_empty() {
            return Ok(());
        }
        let allowance = Allowance::of(rule, &self.rules, kit, site.furnished(terrain), &site.safe);
        let mut placer = Placer::new(allowance, terrain, self.batches[index] * IDS_PER_BATCH);
        let stream = Stream::new(layer.seed).branch(const { Key::new("rules") }).branch(Key::new(&rule.name));
        match placer.place(site, layer.amounts[index], stream) {
            Err(short) if rule.cells.required => {
                fail(checks, shortfall::explain(&placer, site.furnished(terrain), &site.free, &short))
            }
            _ => Ok(()),
        }
    }

    /// A rule that forbids can name rooms or things that were settled only after what it forbids was placed.
    fn check_forbidden(&self, site: &Site, terrain: &Terrain, checks: &mut Checks) -> Result<(), Rejected> {
        let furnished = site.furnished(terrain);
        for rule in self.rules.iter().filter(|rule| rule.forbids()) {
            let area = furnished.area(rule, |_| true);
            let mut inside = furnished
                .things()
                .filter(|thing| rule.what.has(thing.sort) && !rule.near.has(thing.sort) && area.has(thing.at));
            if let Some(thing) = inside.find(|thing| !site.held_ids.contains(&thing.id)) {
                let by = thing.rule.map_or("a density".to_owned(), |other| format!("the rule `{other}`"));
                fail(
                    checks,
                    format!("the rule `{}` cannot be kept: {by} has filled its place before that is known", rule.name),
                )?;
            }
        }
        Ok(())
    }

    /// Says for each room whether the rules settle its enemies, by putting one in it or by keeping all out.
    pub fn rooms_with_ruled_enemies(&self, dungeon: &Dungeon, rooms: &Rooms) -> Vec<bool> {
        let mut is_ruled = vec![self.rule_for_enemies().is_some(); rooms.count()];
        let placed = dungeon.enemies.iter().filter(|enemy| enemy.rule.is_some());
        placed.filter_map(|enemy| rooms.at(enemy.at)).for_each(|room| is_ruled[room] = true);
        if self.rules.iter().any(|rule| rule.what.every_enemy || rule.near.every_enemy) {
            let terrain = &Terrain::of_level(dungeon);
            let bans = Furnished::of(dungeon, terrain).bans(self.rules.iter(), |whom| whom.every_enemy);
            for (is_ruled, room) in is_ruled.iter_mut().zip(&terrain.rooms) {
                *is_ruled |= room.tiles.iter().all(|&at| bans.0.iter().any(|ban| ban.tiles.has(at)));
            }
        }
        is_ruled
    }

    /// The tiles of a finished level on which a rule may place, or from which it keeps things, in reading order.
    pub fn area(&self, index: usize, dungeon: &Dungeon, kit: Kit, safe_distance: u32) -> Vec<Position> {
        let (rule, terrain) = (&self.rules[index], &Terrain::of_level(dungeon));
        // A rule that places has not seen what the rules after it put down.
        let turn = |index: usize| (self.rules[index].stage as u8, index);
        let is_there = |by: &Option<Arc<str>>| {
            let other = self.rules.iter().position(|other| Some(&other.name) == by.as_ref());
            rule.forbids() || other.is_none_or(|other| turn(other) <= turn(index))
        };
        let objects = &Vec::from_iter(dungeon.objects.iter().filter(|object| is_there(&object.rule)).cloned());
        let enemies = &Vec::from_iter(dungeon.enemies.iter().filter(|enemy| is_there(&enemy.rule)).cloned());
        let furnished = Furnished { objects, enemies, ..Furnished::of(dungeon, terrain) };
        match rule.forbids() {
            _ if rule.what.is_empty() => Vec::new(),
            true => furnished.area(rule, |_| true).positions().collect(),
            false => {
                let safe = terrain.within([dungeon.entrance], safe_distance);
                Allowance::of(rule, &self.rules, kit, furnished, &safe).tiles.positions().collect()
            }
        }
    }
}

impl Site {
    fn furnished<'a>(&'a self, terrain: &'a Terrain) -> Furnished<'a> {
        Furnished { terrain, objects: &self.objects, enemies: &self.enemies, pieces: &self.pieces }
    }
}

/// `tags` are the species' tags, which no list defines.
pub(super) fn visit_names(table: &mut Table, tags: &[String], visitor: &mut NameVisitor) {
    let is_among = |words: &[&str], name: &str| {
        words.iter().copied().chain(tags.iter().map(String::as_str)).any(|word| is_same_name(word, name))
    };
    for row in &mut table.rows {
        visitor.visit_list(Reference::required(THING_LISTS), &mut row.texts[WHAT], |name| is_among(THING_WORDS, name));
        visitor.visit_list(Reference::required(THING_LISTS), &mut row.texts[NEAR], |name| is_among(NEAR_WORDS, name));
        let is_role = |name: &str| word_among(Role::ALL, Role::NAMES, name).is_some();
        visitor.visit_list(Reference::required(ROOM_LISTS), &mut row.texts[ROOMS], is_role);
    }
}

/// Says why a species, an object, a rule or a piece cannot take a name, since a rule would read it as something else.
pub fn why_reserved(list: &str, name: &str, lists: &[NameList]) -> Option<String> {
    let (siblings, is_word) = match list {
        "species" | "objects" => (LISTS_AND_TAGS, NEAR_WORDS.iter().any(|word| is_same_name(word, name))),
        _ if ROOM_LISTS.contains(&list) => {
            (ROOM_LISTS, list != "roles" && word_among(Role::ALL, Role::NAMES, name).is_some())
        }
        _ => return None,
    };
    if is_word || without_not(name.trim()).is_some() || listed_names(name).count() > 1 {
        return Some(format!("`{name}` has another meaning in placement rules: pick another name"));
    }
    let other = lists.iter().find(|other| other.key != list && siblings.contains(&&*other.key) && other.has(name))?;
    Some(format!(
        "`{name}` is also the name of one of the {}, and a placement rule could not tell them apart",
        other.key
    ))
}
