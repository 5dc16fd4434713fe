//! The contests that weigh the species against each other, and the moves.

mod moves;
mod removal;
mod species;

use levelwright_core::{
    ContestInfo, Depth, Entrant, Error, Key, Metric, Properties, Round, RowScore, Scores, Stream, Tables,
};

pub(crate) use self::removal::Removals;
use crate::game_data::GameData;
use crate::grammar::Row;
use crate::rulebook::Compiled;
use crate::{Category, Move, Nature, Npc, NpcGenerator, Params, RecordTable, Stats, Target};

/// A round has at least this many bouts for each row, so a short type chart is gone through several times.
const MIN_BOUTS: usize = 10;
/// The bouts that each row fights by default, over all the rounds.
const BOUTS_IN_ALL: usize = 2000;
const MIN_ROUNDS: usize = 32;
/// An opponent's speed is multiplied or divided by up to this much, so that being faster pays by degrees.
const SPEED_SPREAD: f64 = 1.5;
const MIDDLING_INDIVIDUAL_VALUE: u32 = 16;

/// What both contests know about the game.
struct Arena<'a> {
    generator: &'a NpcGenerator,
    compiled: &'a Compiled,
    table: RecordTable,
    /// The index of the table among the grammar's.
    source: usize,
}

/// One meeting with an opponent, which is the same for every row.
struct Bout<'a> {
    /// The opponent's type, which is `None` if the game has no type chart.
    element: Option<&'a str>,
    /// The category of the opponent's attacks.
    category: Category,
    stream: Stream,
}

pub(crate) fn describe_all(generator: &NpcGenerator, tables: &Tables, params: &Params) -> Vec<ContestInfo> {
    let arena = |table| Arena::new(generator, table).ok();
    let species = arena(RecordTable::Species).map(|arena| species::describe(&arena, tables, params));
    species.into_iter().chain(arena(RecordTable::Moves).map(|arena| moves::describe(&arena))).collect()
}

pub(crate) fn play(generator: &NpcGenerator, round: &Round<NpcGenerator>) -> Result<Scores, Error> {
    let table = RecordTable::of_key(round.table).filter(|&table| table != RecordTable::Types);
    let no_contest = || Error::invalid(format!("the rows of `{}` cannot be weighed against each other", round.table));
    let arena = Arena::new(generator, table.ok_or_else(no_contest)?)?;
    let bouts = arena.bouts(round.seed);
    let results = match arena.table {
        RecordTable::Species => species::play(&arena, round, &bouts)?,
        _ => moves::play(&arena, round, &bouts),
    };
    let is_full = round.depth == Depth::Full;
    let opponents = if is_full { arena.game_data().elements.len() } else { 0 };
    let score = |results: &Vec<f64>| RowScore {
        strength: mean(results.iter()),
        when_removed: None,
        failure: None,
        against: (0..opponents).map(|opponent| mean(results.iter().skip(opponent).step_by(opponents))).collect(),
    };
    let mut scores =
        Scores { rows: results.iter().map(score).collect(), plays: results.len() * bouts.len(), ..Scores::default() };
    if is_full {
        generator.removals.measure(generator, arena.table, round, &mut scores);
    }
    Ok(scores)
}

fn mean<'a>(results: impl ExactSizeIterator<Item = &'a f64>) -> f64 {
    let count = results.len().max(1);
    results.sum::<f64>() / count as f64
}

impl<'a> Arena<'a> {
    fn new(generator: &'a NpcGenerator, table: RecordTable) -> Result<Self, Error> {
        let rulebook = &generator.own.rulebook;
        let compiled = generator.compiled().map_err(|error| Error::invalid(rulebook.describe(&error)))?;
        let grammar = &compiled.grammar;
        let rules = compiled.npc_rules.as_ref().ok_or_else(|| Error::invalid("this grammar has no battle"))?;
        let source_of = |rule: usize| grammar.source_of(rule, table.file()).filter(|_| rulebook.draws_from(table));
        // A species can be asked for only through a rule that names the NPC.
        let source = match table {
            RecordTable::Species => {
                [rules.name, rules.species, Some(rules.base)].into_iter().flatten().find_map(source_of)
            }
            _ => (0..grammar.rules().len()).find_map(source_of),
        };
        let unused = || Error::invalid(format!("the grammar does not draw its {0} from the table `{0}`", table.key()));
        Ok(Self { generator, compiled, table, source: source.ok_or_else(unused)? })
    }

    fn game_data(&self) -> &'a GameData {
        &self.compiled.game_data
    }

    fn rows(&self) -> impl Iterator<Item = Row> + use<> {
        let table = self.source;
        (0..self.generator.own.rulebook.rows(self.table).len()).map(move |index| Row { table, index })
    }

    fn bout_count(&self) -> usize {
        MIN_BOUTS.next_multiple_of(self.game_data().elements.len().max(1))
    }

    /// The bouts go through the types in order. Their categories alternate, and swap from one seed to the next.
    fn bouts(&self, seed: u32) -> Vec<Bout<'a>> {
        let (elements, stream) = (&self.game_data().elements, Stream::new(seed).branch(const { Key::new("contest") }));
        let bout = |index: usize| Bout {
            element: elements.get(index % elements.len().max(1)).map(String::as_str),
            category: [Category::Physical, Category::Special][(index + seed as usize % 2) % 2],
            stream: stream.nth(index),
        };
        (0..self.bout_count()).map(bout).collect()
    }

    /// Describes the contest, with what the two have in common.
    fn info(&self, strength: Metric, levers: &'static [&'static str]) -> ContestInfo {
        let entry = |row| match self.compiled.grammar.can_draw(row) {
            true => Entrant::Plays,
            false => Entrant::NeverAppears("no filter of the grammar lets it through".to_owned()),
        };
        ContestInfo {
            table: self.table.key().into(),
            strength,
            outcome: removal::outcome(),
            ceiling: None,
            cost_column: None,
            opponents: self.game_data().elements.clone(),
            opponent_noun: "type",
            entries: self.rows().map(entry).collect(),
            levers: levers.iter().map(|&key| key.into()).collect(),
            bounds: Vec::new(),
            rounds: (BOUTS_IN_ALL / self.bout_count()).max(MIN_ROUNDS) as u32,
            notes: Vec::new(),
        }
    }

    fn opponent(&self, bout: &Bout, level: u32, base: u32, moves: Vec<Move>) -> Npc {
        let mut opponent = self.plain_fighter(bout.element, level, base, moves);
        let factor = libm::pow(SPEED_SPREAD, bout.stream.branch(const { Key::new("speed") }).signed().into());
        opponent.stats.spe = (f64::from(opponent.stats.spe) * factor).round() as u32;
        opponent
    }

    /// Creates a fighter whose base stats are all the same, and that has no training and no affix.
    fn plain_fighter(&self, element: Option<&str>, level: u32, base: u32, moves: Vec<Move>) -> Npc {
        let types: Vec<String> = element.into_iter().map(str::to_owned).collect();
        let mut npc = Npc {
            name: String::new(),
            level,
            damage_taken: self.game_data().damage_taken(&types),
            types,
            nature: Nature::NEUTRAL,
            base: Stats::each(|_| base),
            evs: Stats::default(),
            ivs: Stats::each(|_| MIDDLING_INDIVIDUAL_VALUE),
            stats: Stats::default(),
            moves,
            affixes: Vec::new(),
            properties: Properties::default(),
        };
        npc.refresh();
        npc
    }
}

/// Creates a move that never misses and has no side effect. With no type, it is neutral against every fighter.
fn plain_move(element: Option<&str>, category: Category, power: u32) -> Move {
    Move {
        name: String::new(),
        element: element.unwrap_or_default().to_owned(),
        category,
        power,
        target: Target::Opponent,
        accuracy: 100,
        drain: 0,
        inflicts: None,
        boosts: Vec::new(),
        properties: Properties::default(),
    }
}
