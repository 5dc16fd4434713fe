//! What enemies and guns are worth, measured in the recipe's own levels and in fights in one bare room.

use levelwright_core::{
    Cancel, ContestInfo, Depth, Entrant, Error, Generator, Key, Metric, PlaySeed, Playable, Problem, Range, Round,
    RowScore, Scores, Stream, Table, Tables, is_same_name,
};

use crate::arena::{ARENA_TABLE, Arena, PLAYER_TABLE};
use crate::dungeon::placement::Placement;
use crate::dungeon::{Dungeon, Enemy, Goal, ObjectKind, PlayRules, Position, Terms};
use crate::game::Game;
use crate::rooms::duels::square_room;
use crate::{gun_table, species};

const ROOM_SIDE: u16 = 13;
/// The player starts in the middle of the room, five tiles from these.
const ENEMY_TILES: [[u16; 2]; 2] = [[12, 6], [11, 10]];
const FIGHT_SECONDS: f64 = 60.0;
/// The number of rounds is chosen so that a contest has about this many fights.
const FIGHTS: usize = 3000;
/// The number of bots that play a level with and without each row, in one round.
const BOTS_ON_LEVEL: usize = 2;

/// The shooter as a recipe plays it.
pub(crate) struct Contests<'a> {
    pub game: &'a Game,
    /// The enemies of the pool, for a kind that has one.
    pub pool: &'a [Enemy],
    pub placement: &'a Placement,
    pub terms: Terms,
}

impl Contests<'_> {
    pub fn describe(&self, tables: &Tables) -> Vec<ContestInfo> {
        let bestiary = &self.game.rules.bestiary;
        let appears = |index| match bestiary.can_appear(index) {
            true => Entrant::Plays,
            false if bestiary.is_summoned(index) || self.placement.places(&bestiary.all()[index].name) => {
                Entrant::SitsOut("it comes by a rule or a summons, and is not drawn against the others".to_owned())
            }
            false => Entrant::NeverAppears("its spawn weight is 0".to_owned()),
        };
        let in_levels = "Each bot plays the recipe's levels with every enemy turned into this one, and cannot die or run out of ammo. \
                         Every enemy takes one place in a level, so all cost the same.";
        let strength = Metric::bot_played("damage_dealt", "Damage in a level of it alone", "health", in_levels);
        let species = self.describe_enemies("species", strength, (0..bestiary.names().count()).map(appears).collect());

        let in_room =
            "Each bot fights two of this enemy in a bare room, for up to a minute, and cannot die or run out of ammo.";
        let strength = Metric::bot_played("damage_dealt", "Damage that two deal", "health", in_room);
        let pool = ContestInfo {
            levers: ["health", "damage"].map(String::from).into(),
            ..self.describe_enemies("pool", strength, vec![Entrant::Plays; self.pool.len()])
        };
        let pool = (!self.pool.is_empty()).then_some(pool);
        pool.into_iter().chain([species, self.describe_guns(tables)]).collect()
    }

    fn describe_enemies(&self, table: &'static str, strength: Metric, entries: Vec<Entrant>) -> ContestInfo {
        let bots = Playable::info(self.game).bots;
        ContestInfo {
            table: table.into(),
            strength,
            outcome: Self::damage_taken("The bots play the same levels with these enemies taken out."),
            ceiling: None,
            cost_column: None,
            opponent_noun: "bot",
            rounds: rounds_for(entries.len() * bots.len()),
            opponents: bots,
            entries,
            levers: ["health"].map(String::from).into(),
            bounds: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn describe_guns(&self, tables: &Tables) -> ContestInfo {
        let (guns, species) = (tables.table(&gun_table::TABLE), tables.table(&species::TABLE));
        let opponents: Vec<String> = self.gun_targets().map(|index| species.rows[index].name.clone()).collect();
        ContestInfo {
            table: "guns".into(),
            strength: Metric::bot_played(
                "damage_rate",
                "Damage that lands",
                "a second",
                "Whoever carries the gun in the game, a bot takes it into a bare room against two of each species, \
                 and cannot die or run out of ammo. This is the health that they lose in a second of the fight.",
            ),
            outcome: Self::damage_taken(
                "The bots play the same levels, and the enemies that carry the gun do no damage.",
            ),
            ceiling: None,
            cost_column: None,
            opponent_noun: "species",
            rounds: rounds_for(guns.rows.len() * opponents.len()),
            opponents,
            entries: vec![Entrant::Plays; guns.rows.len()],
            levers: ["target_dps", "damage"].map(String::from).into(),
            bounds: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn damage_taken(help: &str) -> Metric {
        Metric::bot_played("damage_taken", "Damage taken in a level", "health", help)
    }

    /// The indices of the species that guns are tried on.
    fn gun_targets(&self) -> impl Iterator<Item = usize> {
        let bestiary = &self.game.rules.bestiary;
        (0..bestiary.names().count()).filter(|&index| bestiary.can_appear(index))
    }

    pub fn play<G: Generator<Content = Dungeon>>(&self, round: &Round<G>) -> Result<Scores, Error> {
        let table = &round.tables[round.tables.find_table(round.table)?];
        let level = (round.table == "species" || round.depth == Depth::Full).then(round.level).transpose()?;
        let fights = Fights {
            contests: self,
            tables: sparring_tables(round.tables, round.table == "species")?,
            seed: round.seed,
            cancel: round.cancel,
        };
        let mut rows = match (round.table, &level) {
            ("guns", _) => fights.of_guns()?,
            ("species", Some(level)) => {
                fights.of_enemies((0..table.rows.len()).map(|row| fights.level_of_one(level, row)))?
            }
            _ => fights.of_enemies(self.pool.iter().map(|enemy| fights.room(|at, _| enemy.moved_to(at))))?,
        };
        let mut plays = rows.iter().map(|row| row.against.len()).sum();
        if let Some(level) = level.filter(|_| round.depth == Depth::Full) {
            plays += self.remove_each(&level, table, round, &mut rows);
        } else {
            rows.iter_mut().for_each(|row| row.against.clear());
        }
        Ok(Scores { rows, plays, ..Scores::default() })
    }

    /// Fills in what changes in the level without each row, and returns the number of plays.
    fn remove_each<G: Generator>(
        &self,
        level: &Dungeon,
        table: &Table,
        round: &Round<G>,
        rows: &mut [RowScore],
    ) -> usize {
        let (bots, play_seed, mut plays) =
            (Playable::info(self.game).bots.len(), PlaySeed { seed: round.seed, run: 0 }, 0);
        let mut damage_taken = |dungeon: &Dungeon| {
            let turns = (0..BOTS_ON_LEVEL).map(|nth| (round.seed as usize * BOTS_ON_LEVEL + nth) % bots);
            plays += BOTS_ON_LEVEL;
            let damages =
                turns.map(|bot| self.game.run(dungeon, bot, play_seed, round.cancel, |_, _| {}).report().damage_taken);
            damages.sum::<f64>() / BOTS_ON_LEVEL as f64
        };
        let (usual, is_of_guns) = (damage_taken(level), round.table == "guns");
        // The player's gun cannot be taken away.
        for (index, row) in rows.iter_mut().enumerate().skip(usize::from(is_of_guns)) {
            let mut without = level.clone();
            if is_of_guns {
                let carriers = without
                    .enemies
                    .iter_mut()
                    .filter(|enemy| gun_table::row_of_species(table, &enemy.species) == index);
                carriers.filter_map(|enemy| enemy.gun.as_mut()).for_each(|gun| gun.damage = 0.0);
            } else {
                without.enemies.retain(|enemy| !is_same_name(&enemy.species, &table.rows[index].name));
            }
            row.when_removed = Some(if without == *level { 0.0 } else { damage_taken(&without) - usual });
        }
        plays
    }
}

fn rounds_for(fights_in_round: usize) -> u32 {
    (FIGHTS / fights_in_round.max(1)).clamp(24, 300) as u32
}

/// Returns the tables with a player who cannot die or run dry, so that a strong row's figure has no ceiling.
fn sparring_tables(tables: &Tables, is_for_levels: bool) -> Result<Tables, Problem> {
    let mut tables = tables.clone();
    for (schema, key) in [(&PLAYER_TABLE, "health"), (&PLAYER_TABLE, "ammo"), (&PLAYER_TABLE, "max_ammo")] {
        let column = schema.column(key)?;
        tables.table_mut(schema).rows[0].cells[column] = Range::only(schema.columns[column].domain.limits().highest());
    }
    if !is_for_levels {
        tables.table_mut(&ARENA_TABLE).rows[0].cells[ARENA_TABLE.column("time_limit")?] =
            Range::only(FIGHT_SECONDS.into());
    }
    Ok(tables)
}

/// The fights of one round. Every row's enemies are drawn from the same streams, and every fight has the same luck.
struct Fights<'a> {
    contests: &'a Contests<'a>,
    tables: Tables,
    seed: u32,
    cancel: &'a Cancel,
}

impl Fights<'_> {
    /// Lets every bot play each of `dungeons`, of which there is one for each row.
    fn of_enemies(&self, dungeons: impl Iterator<Item = Dungeon>) -> Result<Vec<RowScore>, Problem> {
        let game = Game::new(&self.tables)?;
        let bots = Playable::info(&game).bots.len();
        let score = |dungeon: Dungeon| {
            score_of((0..bots).map(|bot| self.fight(&game, &dungeon, bot).report().damage_taken).collect())
        };
        Ok(dungeons.map(score).collect())
    }

    /// Turns every enemy into one species. The nests go, since they would spawn the others.
    fn level_of_one(&self, level: &Dungeon, species: usize) -> Dungeon {
        let mut level = level.clone();
        level.objects.retain(|object| object.kind != ObjectKind::Nest);
        // Every row must meet the same goal, whether it has the tag or not.
        if level.tag_to_kill().is_some() {
            level.rules.goal = Goal::KillAll;
        }
        for (nth, enemy) in level.enemies.iter_mut().enumerate() {
            let drawn = self.contests.game.rules.bestiary.spawn_of(species, enemy.at, self.stream().nth(nth));
            *enemy = Enemy { strength: enemy.strength, ..drawn };
        }
        level
    }

    fn stream(&self) -> Stream {
        Stream::new(self.seed).branch(const { Key::new("contest") })
    }

    /// The bots take turns from seed to seed.
    fn of_guns(&self) -> Result<Vec<RowScore>, Problem> {
        let bestiary = &self.contests.game.rules.bestiary;
        let rooms =
            self.contests.gun_targets().map(|species| self.room(|at, stream| bestiary.spawn_of(species, at, stream)));
        let (rooms, mut tables): (Vec<Dungeon>, _) = (rooms.collect(), self.tables.clone());
        let scores = self.tables.table(&gun_table::TABLE).rows.iter().map(|gun| {
            tables.table_mut(&gun_table::TABLE).rows[0].cells.clone_from(&gun.cells);
            let game = Game::new(&tables)?;
            let bot = self.seed as usize % Playable::info(&game).bots.len();
            let health = |arena: &Arena| arena.foes.iter().map(|foe| f64::from(foe.body.health.max(0.0))).sum::<f64>();
            let damage_rate = |room: &Dungeon| {
                let (start, end) =
                    (game.arena(room, PlaySeed { seed: self.seed, run: 0 }), self.fight(&game, room, bot));
                (health(&start) - health(&end)) / f64::from(end.seconds_since(0))
            };
            Ok(score_of(rooms.iter().map(damage_rate).collect()))
        });
        scores.collect()
    }

    fn room(&self, spawn: impl Fn(Position, Stream) -> Enemy) -> Dungeon {
        let Terms { difficulty, rules, .. } = self.contests.terms;
        let mut room = square_room(ROOM_SIDE, PlayRules { goal: Goal::KillAll, drop_chance: 0.0, ..rules });

        room.enemies = ENEMY_TILES
            .iter()
            .enumerate()
            .map(|(nth, &[x, y])| spawn(Position::new(x, y), self.stream().nth(nth)))
            .collect();
        Dungeon { difficulty, ..room }
    }

    fn fight(&self, game: &Game, room: &Dungeon, bot: usize) -> Arena {
        game.run(room, bot, PlaySeed { seed: self.seed, run: bot as u32 }, self.cancel, |_, _| {})
    }
}

fn score_of(against: Vec<f64>) -> RowScore {
    RowScore {
        strength: against.iter().sum::<f64>() / against.len() as f64,
        when_removed: None,
        against,
        failure: None,
    }
}
