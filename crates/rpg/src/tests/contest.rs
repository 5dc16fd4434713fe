use levelwright_core::{Cancel, Depth, Entrant, Error, Generator, Range, Round, Row, Scores, Tables, Value};

use super::{Fixture, NpcInputs, Rulebook, set, shipped_tables};
use crate::RecordTable::{self, Moves, Species};
use crate::Stat;

const ROUNDS: u32 = 40;

fn fixture(grammar: &str, tables: Tables) -> Fixture {
    Fixture::with_tables(tables, NpcInputs { rulebook: Rulebook::shipped(grammar).unwrap(), ..NpcInputs::default() })
}

fn round(fixture: &Fixture, table: RecordTable, seed: u32, depth: Depth) -> Scores {
    let (Fixture { generator, tables, .. }, params) = (fixture, &fixture.params(seed));
    let level = &|| generator.encounter(params, &[]).map_err(|error| Error::invalid(error.message));
    let cancel = &Cancel::default();
    generator
        .play_contest(&Round {
            table: table.key(),
            tables,
            seed,
            params,
            pins: &[],
            level,
            depth,
            settled: &[],
            cancel,
        })
        .unwrap()
}

/// Returns each row's mean strength as a multiple of the median row's.
fn ratios(fixture: &Fixture, table: RecordTable) -> impl Fn(&str) -> f64 + use<> {
    let rounds: Vec<Scores> = (0..ROUNDS).map(|seed| round(fixture, table, seed, Depth::StrengthOnly)).collect();
    let rows = fixture.tables.table(table.schema()).rows.clone();
    let sums: Vec<f64> = (0..rows.len()).map(|row| rounds.iter().map(|round| round.rows[row].strength).sum()).collect();
    let mut sorted = sums.clone();
    sorted.sort_by(f64::total_cmp);
    move |name| sums[rows.iter().position(|row| row.name == name).unwrap()] / sorted[sorted.len() / 2]
}

/// Adds a copy of a row, with the cells of some columns multiplied.
fn plant(tables: &mut Tables, table: RecordTable, original: &str, name: &str, columns: &[&str], factor: f64) {
    let table = tables.table_mut(table.schema());
    let mut row = Row { name: name.to_owned(), ..table.rows.iter().find(|row| row.name == original).unwrap().clone() };
    for column in columns.iter().map(|key| table.schema.column(key).unwrap()) {
        let scaled = Value::Number((row.cells[column].lowest().as_f64() * factor).round());
        row.cells[column] = Range::only(table.schema.columns[column].domain.limits().clamp(scaled));
    }
    table.rows.push(row);
}

fn planted_species() -> Tables {
    let mut tables = shipped_tables();
    for (name, factor) in [("Copy", 1.0), ("Double", 2.0), ("Useless", 0.0)] {
        plant(&mut tables, Species, "Flue Serpent", name, Stat::NAMES, factor);
    }
    tables
}

#[test]
fn where_a_grammar_uses_the_size_of_stats_a_doubled_species_is_dominant_and_a_useless_one_is_near_zero() {
    let fixture = fixture("paper", planted_species());
    let (info, ratio) =
        (&fixture.generator.contests(&fixture.tables, &fixture.params(0))[0], ratios(&fixture, Species));
    assert!(info.levers == Stat::NAMES && info.notes.is_empty());
    assert_eq!(ratio("Copy"), ratio("Flue Serpent"));
    assert!(
        ratio("Double") > 2.0 * ratio("Copy") && ratio("Useless") < 0.1,
        "{} {}",
        ratio("Double"),
        ratio("Useless")
    );
}

#[test]
fn where_a_grammar_uses_only_the_shape_of_stats_size_counts_for_nothing_and_the_levers_weaken_a_strong_species() {
    let mut tables = planted_species();
    let levers = ["hp", "atk", "spa", "spe"];
    plant(&mut tables, Species, "Kiln Hound", "Quarter", &levers, 0.25);
    plant(&mut tables, Species, "Kiln Hound", "Half", &levers, 0.5);
    let fixture = fixture("enemies", tables);
    let (info, ratio) =
        (&fixture.generator.contests(&fixture.tables, &fixture.params(0))[0], ratios(&fixture, Species));
    assert!(info.levers == levers && info.notes[0].contains("changes nothing"));
    assert_eq!([ratio("Copy"), ratio("Double")], [ratio("Flue Serpent"); 2]);
    assert!(ratio("Half") < 0.9 * ratio("Kiln Hound") && ratio("Quarter") < 0.9 * ratio("Half"));
}

#[test]
fn a_move_of_twice_the_power_is_about_twice_as_strong_and_only_one_that_does_nothing_is_worth_nothing() {
    let mut tables = shipped_tables();
    for (name, factor) in [("Copy", 1.0), ("Double", 2.0), ("Useless", 0.0)] {
        plant(&mut tables, Moves, "Furnace Charge", name, &["power"], factor);
    }
    let ratio = ratios(&fixture("enemies", tables), Moves);
    assert_eq!([ratio("Copy"), ratio("Useless")], [ratio("Furnace Charge"), 0.0]);
    // The formula adds 2 to every hit, and a hit takes no more than full HP.
    assert!((1.75..2.0).contains(&(ratio("Double") / ratio("Copy"))), "{}", ratio("Double") / ratio("Copy"));
    for shipped in &Moves.schema().defaults {
        assert!(ratio(&shipped.name) > 0.25, "{}: {}", shipped.name, ratio(&shipped.name));
    }
    assert!(ratio("Spark Spit") > ratio("Coal Nip"), "a chance of a burn adds to the same power");
}

#[test]
fn a_full_round_has_the_same_strengths_and_shows_the_type_chart_in_the_counters() {
    let fixture = fixture("enemies", shipped_tables());
    let infos = fixture.generator.contests(&fixture.tables, &fixture.params(0));
    let [tide, briar] = ["Tide", "Briar"].map(|name| infos[0].opponents.iter().position(|own| own == name).unwrap());
    for table in [Species, Moves] {
        let mut against = [0.0; 2];
        for seed in 0..10 {
            let [quick, full] =
                [Depth::StrengthOnly, Depth::Full].map(|depth| round(&fixture, table, seed, depth).rows);
            assert!(
                quick
                    .iter()
                    .zip(&full)
                    .all(|(quick, full)| quick.strength == full.strength && quick.against.is_empty())
            );
            against = [against[0] + full[0].against[tide], against[1] + full[0].against[briar]];
        }
        // The first row of each table is of the type Ember.
        assert!(against[1] > 2.0 * against[0], "{against:?}");
    }
}

#[test]
fn taking_away_a_deadly_move_leaves_the_player_more_hp_and_one_that_is_never_drawn_changes_nothing() {
    let mut tables = shipped_tables();
    plant(&mut tables, Moves, "Coal Nip", "Deadly", &["power"], 10.0);
    plant(&mut tables, Moves, "Coal Nip", "Spare", &["power"], 20.0);
    let text = Rulebook::default()
        .text()
        .replace("BASEPOWER := [1..40 + Total / 7]", "BASEPOWER := [1] [1..60] | [99] [400..400]");
    let fixture = Fixture::with_tables(
        tables,
        NpcInputs { rulebook: Rulebook::default().with_text(&text), ..NpcInputs::default() },
    );
    let rounds: Vec<Scores> = (0..10).map(|seed| round(&fixture, Moves, seed, Depth::Full)).collect();
    let change = |row: usize| rounds.iter().map(|round| round.rows[row].when_removed.unwrap()).sum::<f64>() / 10.0;
    assert!(change(90) > 5.0 && change(91) == 0.0, "{} {}", change(90), change(91));
}

#[test]
fn a_species_that_no_filter_lets_through_is_named_and_another_games_grammar_has_no_contest() {
    let mut tables = shipped_tables();
    set(&mut tables, "species.Sootling.rank", "");
    let (enemies, loot) = (fixture("enemies", tables.clone()), fixture("loot", tables));
    let entries = &enemies.generator.contests(&enemies.tables, &enemies.params(0))[0].entries;
    assert!(
        matches!(entries[0], Entrant::NeverAppears(_)) && entries[1..].iter().all(|entry| *entry == Entrant::Plays)
    );
    assert!(loot.generator.contests(&loot.tables, &loot.params(0)).is_empty());
}
