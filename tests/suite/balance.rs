//! What rows are worth, on planted cases, and rebalancing them.

use levelwright::Recipe;
use levelwright_core::{Cancel, Range, Stream};
use levelwright_defence::{Battle, Layout, Spawn, TowerCoverage, World};
use levelwright_runtime::CellLimit;
use levelwright_tools::balance::{RebalanceRequest, Rebalanced, Verdict, Worth, WorthRequest, rebalance};
use levelwright_tools::explore::follow_tables;
use levelwright_tools::explore::tune::Target;

use crate::support::{Scratch, json, refuses, run, stdout};

/// A short training keeps the tests quick. It changes the director, and not how rows are measured.
const QUICK_TRAINING: [&str; 3] =
    ["training.population=12", "training.generations=10", "training.curve_generations=10"];

fn recipe(preset: &str, settings: &[&str]) -> Recipe {
    let mut recipe = Recipe::preset(preset).unwrap();
    for setting in settings.iter().chain(QUICK_TRAINING.iter().filter(|_| matches!(preset, "waves" | "waves/plain"))) {
        let (key, value) = setting.split_once('=').unwrap();
        recipe.set(key, value).unwrap();
    }
    recipe
}

/// Adds copies of a row under these names.
fn with_copies(mut recipe: Recipe, table: &str, row: &str, names: &[&str]) -> Recipe {
    let index = recipe.tables().find_table(table).unwrap();
    let mut table = recipe.tables()[index].clone();
    let original = table.rows.iter().find(|known| known.name == row).unwrap().clone();
    table.rows.extend(names.iter().map(|&name| levelwright_core::Row { name: name.to_owned(), ..original.clone() }));
    recipe.set_table(index, table).unwrap();
    recipe
}

fn scale(recipe: &mut Recipe, key: &str, factor: f64) {
    let cell = recipe.find_cells(key).unwrap()[0];
    let [low, high] = [Range::lowest, Range::highest].map(|end| end(recipe.tables().range_of(cell)).as_f64() * factor);
    *recipe = recipe.with_cells([(cell, Range::between(low, high))]).unwrap();
}

fn request(table: &str, seed: u32, rounds: Option<u32>) -> WorthRequest {
    WorthRequest { table: Some(table.to_owned()), seed, rounds, per: None }
}

fn worth(recipe: &Recipe, table: &str, seed: u32, rounds: Option<u32>) -> Worth {
    Worth::measure(recipe, &request(table, seed, rounds), &Cancel::default()).unwrap()
}

fn rebalanced(recipe: &Recipe, table: &str, columns: &[&str]) -> Rebalanced {
    let columns = columns.iter().map(|&column| column.to_owned()).collect();
    rebalance(
        recipe,
        &RebalanceRequest { worth: request(table, 0, None), columns, ..RebalanceRequest::default() },
        &Cancel::default(),
        |_| {},
    )
    .unwrap()
}

/// Plants `strong`, which has `doubled` at twice the original's, `useless`, which has `spoilt`, and plain copies.
#[track_caller]
fn assert_planted_rows_are_found(
    recipe: Recipe,
    table: &str,
    original: &str,
    doubled: &[&str],
    spoilt: &[&str],
    rounds: u32,
) {
    let copies = ["strong", "useless", "twin", "third", "fourth", "fifth"];
    let mut recipe = with_copies(recipe, table, original, &copies);
    doubled.iter().for_each(|column| scale(&mut recipe, &format!("{table}.strong.{column}"), 2.0));
    for (column, value) in spoilt.iter().map(|setting| setting.split_once('=').unwrap()) {
        recipe.set(&format!("{table}.useless.{column}"), value).unwrap();
    }
    let worth = worth(&recipe, table, 0, Some(rounds));
    let row = |name: &str| worth.rows.iter().find(|row| row.name == name).unwrap();
    assert_eq!(
        [row("strong").verdict, row("useless").verdict],
        [Some(Verdict::Dominant), Some(Verdict::NeverMatters)],
        "{:#?}",
        worth.rows
    );
    assert!(row("twin").verdict == row(original).verdict && row("twin").strength == row(original).strength);
    assert!(worth.findings().iter().any(|finding| finding.starts_with("useless changes next to nothing")));
}

#[test]
fn planted_units_and_towers_are_found() {
    assert_planted_rows_are_found(
        recipe("waves", &[]),
        "units",
        "support",
        &["health", "shield"],
        &["health=0.01", "shield=0"],
        16,
    );
    assert_planted_rows_are_found(
        recipe("waves", &[]),
        "towers",
        "zapper",
        &["damage_min", "damage_max"],
        &["range=0.1"],
        16,
    );
}

#[test]
fn planted_species_and_guns_are_found() {
    assert_planted_rows_are_found(
        recipe("dungeon", &[]),
        "species",
        "dodger",
        &["health"],
        &["vision=0", "attack_distance=0"],
        30,
    );
    assert_planted_rows_are_found(recipe("dungeon", &[]), "guns", "player", &["target_dps"], &["target_dps=0"], 30);
}

#[test]
fn planted_npc_species_and_moves_are_found() {
    let stats = ["hp", "atk", "def", "spa", "spd", "spe"];
    assert_planted_rows_are_found(
        recipe("npc/paper", &[]),
        "species",
        "Kiln Hound",
        &stats,
        &["hp=1", "atk=1", "spa=1", "def=1", "spd=1"],
        60,
    );
    assert_planted_rows_are_found(recipe("npc", &[]), "moves", "Branding Claw", &["power"], &["accuracy=1"], 60);
}

#[test]
fn a_slowing_tower_has_worth_and_a_flyer_counters_it() {
    let worth = worth(&recipe("waves", &[]), "towers", 0, None);
    let slow = worth.rows.iter().find(|row| row.name == "slow").unwrap();
    assert!(slow.ratio.low() > 0.3, "{slow:?}");
    let counter = worth.counters.iter().find(|counter| counter.row == "slow" && counter.opponent == "drone").unwrap();
    assert_eq!(counter.factor.value, 0.0);
}

#[test]
fn a_row_that_cannot_come_up_never_matters_and_one_that_is_not_for_sale_is_not_judged() {
    let worth =
        worth(&recipe("waves", &["waves=12", "units.tank.cost=500", "units.drone.buyable=no"]), "units", 0, Some(4));
    assert!(worth.findings().contains(&"tank never matters: it costs 500, and the largest budget is 65.".to_owned()));
    let (tank, drone) = (&worth.rows[4], &worth.rows[5]);
    assert!(tank.when_removed.unwrap().value == 0.0 && drone.verdict.is_none());
}

#[test]
fn a_unit_that_always_gets_through_is_never_called_fair() {
    let strong = [
        "units.drone.health=1e6",
        "units.transport.health=400",
        "units.support.health=400",
        "units.carrier.health=400",
    ];
    let drone = worth(&recipe("waves", &strong), "units", 0, Some(4)).rows.remove(5);
    assert!(drone.ratio.high() < 1.25 && drone.verdict == Some(Verdict::TooClose), "{drone:?}");
}

#[test]
fn balance_is_the_same_on_any_number_of_threads_and_names_what_it_cannot_weigh() {
    let on = |threads| {
        stdout(&[
            "balance",
            "waves",
            "--set=waves=8",
            "--table",
            "Towers",
            "--count",
            "4",
            "--json",
            "--threads",
            threads,
        ])
    };
    assert_eq!(on("1"), on("3"));
    refuses(1, &["balance", "waves", "--table", "bots"], &["`units` and `towers`"]);
    refuses(1, &["balance", "waves", "--table", "unit"], &["did you mean `units`"]);
    refuses(1, &["balance", "waves", "--per", "cost"], &["for their cost already"]);
    refuses(1, &["balance", "gun"], &["no table whose rows compete"]);
    refuses(1, &["rebalance", "waves", "--column", "armour"], &["not a number"]);
    refuses(1, &["rebalance", "waves", "--within", "0.5"], &["1 or more"]);
    refuses(1, &["balance", "dungeon", "--per", "flee_health"], &["`species.dive_bomber.flee_health` must be above 0"]);
}

/// Measures solo strength without the contest: each unit alone, against the towers that unseen schedules record.
fn independent_evenness(recipe: &Recipe) -> f64 {
    let mut sums = Vec::new();
    for seed in 7000..7040 {
        let level = recipe.generate(seed).unwrap();
        let schedule = level.content().as_schedule().unwrap();
        let (world, mut built) = (World::of(schedule), Vec::new());
        sums.resize(world.units.len(), 0.0);
        for wave in &schedule.waves {
            built.extend(wave.outcome().builds.clone());
            let coverage = TowerCoverage::new(&world, &Layout::of(&built, &world));
            for (unit, sum) in world.units.iter().zip(&mut sums) {
                let spawns = (0..(wave.budget / unit.cost).max(1))
                    .map(|nth| serde_json::json!({"unit": unit.name, "time": nth}));
                let spawns: Vec<Spawn> = serde_json::from_value(spawns.collect()).unwrap();
                *sum +=
                    Battle::new(&coverage, Spawn::arrivals(&spawns, &world), 1, Stream::new(seed)).finish().completion;
            }
        }
    }
    sums.iter().copied().fold(f64::MAX, f64::min) / sums.iter().copied().fold(0.0, f64::max)
}

#[test]
fn rebalancing_levels_the_default_units_in_round_numbers_and_retrains_the_director() {
    let before = recipe("waves/plain", &[]);
    let Rebalanced { recipe: after, changes, .. } = rebalanced(&before, "units", &["health"]);
    let evenness = [&before, &after].map(independent_evenness);
    assert!(evenness[0] < 0.3 && evenness[1] >= 0.8, "{evenness:?}");
    for change in &changes {
        let digits = change.to.lowest().as_f64().to_string().replace('.', "");
        assert!(
            digits.trim_matches('0').len() <= 3 && before.tables().column_of(change.cell).key == "health",
            "{change:?}"
        );
    }
    assert!(after.stale_director_warning().is_none());
}

#[test]
fn locked_cells_stay_and_with_every_cell_locked_nothing_changes() {
    let scratch = Scratch::new();
    let path = scratch.write("waves.ron", recipe("waves", &["waves=12"]).to_ron());
    let changes = |flags: &[&str]| {
        json(&[&["rebalance", &path, "--count", "6", "--json"], flags].concat())["changes"].as_object().unwrap().clone()
    };
    let some = changes(&["--column", "health", "--lock", "units.drone.health", "--within", "2"]);
    assert!(!some.is_empty() && !some.contains_key("units.drone.health"));
    for change in some.values() {
        let [from, to] = ["from", "to"].map(|end| change[end].as_str().unwrap().parse::<f64>().unwrap());
        assert!((0.5..=2.0).contains(&(to / from)), "{change}");
    }

    let mut locked = Recipe::load(&path).unwrap();
    locked
        .find_cells("units.*.health")
        .unwrap()
        .into_iter()
        .for_each(|cell| locked.set_cell_limit(cell, Some(CellLimit::Locked)));
    let (path, output) = (scratch.write("locked.ron", locked.to_ron()), scratch.path("out.ron"));
    let ran = run(&["rebalance", &path, "--column", "health", "--count", "4", "-o", &output]);
    assert!(String::from_utf8_lossy(&ran.stderr).contains("Nothing can move"));
    assert_eq!(Recipe::load(output).unwrap(), locked);
}

#[test]
#[ignore = "it takes minutes"]
fn rebalancing_keeps_a_target_that_levelling_alone_would_lose() {
    // The commonest row is far stronger than the others, so levelling takes most of the danger out of the game.
    let mut before = recipe("dungeon", &[]);
    scale(&mut before, "species.hitman.health", 6.0);
    scale(&mut before, "species.hitman.weight", 12.0);
    let deaths = |recipe: &Recipe| {
        let target = [Target::parse("mean:bots.died=0..1").unwrap()];
        let seeds = levelwright_tools::explore::Seeds { first: 9000, count: 300 };
        levelwright_tools::explore::tune::score(recipe, &target, seeds, 1, &Cancel::default()).unwrap().standings[0]
            .mean
    };
    let keeping = |target: Target| {
        let request = RebalanceRequest {
            worth: request("species", 0, None),
            targets: vec![target],
            ..RebalanceRequest::default()
        };
        rebalance(&before, &request, &Cancel::default(), |_| {}).unwrap()
    };
    // Any level meets this target, so it holds nothing back.
    let (usual, freely) = (deaths(&before), deaths(&keeping(Target::parse("enemies=0..").unwrap()).recipe));

    let target = Target::parse(&format!("mean:bots.died={}..", usual.midpoint(freely))).unwrap();
    assert!(freely < usual - 0.08, "{usual} {freely}");

    let kept = keeping(target);
    assert!(kept.targets[0].met_after && kept.after.evenness() >= 0.8, "{:?} {}", kept.targets, kept.after.evenness());
}

#[test]
fn a_unit_that_no_budget_buys_is_left_alone_and_sets_no_standard() {
    let mut before = recipe("waves", &[]);
    scale(&mut before, "units.tank.cost", 100.0);
    scale(&mut before, "units.tank.health", 200.0);
    let tank = before.find_cells("units.tank.health").unwrap()[0];
    let levelled = rebalanced(&before, "units", &["health"]);
    assert!(levelled.changes.iter().all(|change| change.cell != tank) && levelled.after.evenness() >= 0.8);
    assert!(
        levelled.cautions.iter().any(|caution| caution.starts_with("tank is not levelled, since it cannot come up"))
    );
}

#[test]
#[ignore = "it trains the wave director twice"]
fn a_unit_that_makes_the_waves_unwinnable_comes_down_and_the_others_do_not_go_up() {
    const UNITS: &str = "name,health,speed,cost,lives,boss
Rat,20,1.4,2,1,no\nGoblin,45,1.1,4,1,no\nWolf,35,2.2,5,1,no\nOrc,120,0.8,10,1,no
Golem,400,1,6,2,no\nShaman,70,1,7,1,no\nKing,900,0.6,60,5,yes";
    let before = with_table(recipe("waves/crossing", &["waves=20", "boss_every=10"]), "units", UNITS);
    let before = follow_tables(&before, &Cancel::default()).unwrap();
    let after = rebalanced(&before, "units", &["health"]).recipe;
    let health = |name: &str| {
        after.tables().range_of(after.find_cells(&format!("units.{name}.health")).unwrap()[0]).lowest().as_f64()
    };
    assert!(health("Golem") < 100.0 && health("Goblin") < 70.0, "{:?}", ["Golem", "Goblin"].map(health));
}

fn with_table(mut recipe: Recipe, table: &str, csv: &str) -> Recipe {
    let scratch = Scratch::new();
    let (from, input) =
        (scratch.write("from.ron", recipe.to_ron()), format!("{table}={}", scratch.write("table.csv", csv)));
    recipe = Recipe::from_ron(stdout(&["recipe", &from, "--input", &input])).unwrap();
    recipe
}

/// Returns CSV of `rows` rows, in which each number is drawn evenly on a log scale between its column's two ends.
fn random_table(seed: u32, rows: usize, columns: &[(&str, f64, f64)]) -> String {
    let mut stream = Stream::new(seed);
    let header = columns.iter().fold("name".to_owned(), |line, (key, ..)| format!("{line},{key}"));
    (0..rows).fold(header, |text, row| {
        let cells = columns.iter().map(|&(_, low, high)| {
            let number = low * libm::pow(high / low, stream.unit());
            if high > 5.0 { format!(",{number:.0}") } else { format!(",{number:.2}") }
        });
        format!("{text}\nrow{row}{}", cells.collect::<String>())
    })
}

/// Rebalances each recipe, and judges it on seeds that neither the search nor its report saw.
fn assert_levelled(tables: impl Iterator<Item = Recipe>, table: &str, columns: &[&str]) {
    let evenness = |recipe: Recipe| {
        let after = rebalanced(&recipe, table, columns);
        let unseen = request(table, 50_000, Some(2 * after.after.seeds.count));
        let evenness = Worth::of_strengths(&after.recipe, &unseen, &Cancel::default()).unwrap().evenness();
        println!("{table}: from {:.2} to {evenness:.2} {:?}", after.before.evenness(), after.cautions);
        evenness
    };
    let all: Vec<f64> = tables.map(evenness).collect();
    assert!(all.iter().all(|&evenness| evenness >= 0.8), "{all:.2?}");
}

#[test]
#[ignore = "it takes minutes"]
fn a_studios_units_and_random_tables_are_levelled() {
    let studio = "name,health,speed,cost,armour,flies\nGoblin,20,1.5,3,none,no\nOrc,80,1,9,physical,no\nWolf,35,2.8,5,none,no\n\
                  Shaman,100,1,15,electric,no\nGargoyle,90,1.5,12,none,yes\nKnight,300,0.8,30,physical,no\nOgre,800,0.6,50,none,no\n\
                  Juggernaut,5000,0.4,250,none,no";
    let random = (0..crate::support::sample_size(20) as _).map(|seed| {
        random_table(seed, 4 + seed as usize % 4, &[("cost", 2.0, 30.0), ("health", 15.0, 600.0), ("speed", 0.5, 3.0)])
    });
    let tables =
        [studio.to_owned()].into_iter().chain(random).map(|csv| with_table(recipe("waves/plain", &[]), "units", &csv));
    assert_levelled(tables, "units", &["health"]);
}

#[test]
#[ignore = "it takes minutes"]
fn towers_species_and_guns_are_levelled() {
    let towers = [("cost", 12.0, 40.0), ("damage_max", 3.0, 12.0), ("cooldown", 0.6, 2.0), ("range", 2.0, 4.0)];
    let random = (0..crate::support::sample_size(5) as _)
        .map(|seed| with_table(recipe("waves/plain", &[]), "towers", &random_table(seed, 5, &towers)));
    assert_levelled([recipe("waves/plain", &[])].into_iter().chain(random), "towers", &["cost"]);

    let species = [("health", 10.0, 90.0), ("move_speed", 1.5, 4.5), ("accuracy", 0.5, 1.0)];
    let random = (0..crate::support::sample_size(2) as _)
        .map(|seed| with_table(recipe("dungeon", &[]), "species", &random_table(seed, 3, &species)));
    assert_levelled([recipe("dungeon", &[])].into_iter().chain(random), "species", &["health"]);

    let guns = [("target_dps", 8.0, 60.0), ("spread", 1.0, 20.0), ("bullet_speed", 4.0, 20.0)];
    let random = (0..crate::support::sample_size(3) as _)
        .map(|seed| with_table(recipe("dungeon", &[]), "guns", &random_table(seed, 3, &guns)));
    assert_levelled([recipe("dungeon", &[])].into_iter().chain(random), "guns", &[]);
    assert_levelled([recipe("npc/paper", &[])].into_iter(), "species", &[]);
}
