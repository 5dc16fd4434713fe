//! Dungeons from a flow graph, held against a check of their own.

mod graphs;
mod oracle;

use levelwright::{Level, Recipe};
use rayon::prelude::*;
use serde_json::{Value, json};

use self::oracle::Floor;
use crate::support::{Scratch, csv_rows, json, noise, outside_data, refuses, stdout};

const PRESETS: [&str; 4] = ["flow", "flow/twin_stick", "flow/temple", "flow/hub"];

fn content_of(level: &Level) -> Value {
    serde_json::from_str::<Value>(&level.to_json()).unwrap()["content"].take()
}

fn with_graph(mut recipe: Recipe, graph: &Value) -> Recipe {
    recipe.set_graph(Some(serde_json::from_value(graph.clone()).unwrap())).unwrap();
    recipe
}

/// A recipe that only lays a graph out, and places nothing.
fn bare(graph: &Value) -> Recipe {
    let rules = r#""placement": [(name: "none", what: "enemy, chest, health, ammo, obstacle", how_many: "none")]"#;
    with_graph(Recipe::from_ron(format!(r#"(format: 1, kind: "flow", tables: {{{rules}}})"#)).unwrap(), graph)
}

fn spec_graph() -> Value {
    json!({
        "rooms": [{"id": "in", "role": "start"}, {"id": "halls", "count": [2, 4]}, {"id": "shop", "role": "shop", "chance": 0.7},
                  {"id": "vault", "role": "treasure", "gives": ["gold"]}, {"id": "lair", "role": "boss", "exit": true}],
        "links": [{"from": "in", "to": "halls"}, {"from": "halls", "to": "vault"}, {"from": "halls", "to": "shop", "secret": true},
                  {"from": "vault", "to": "in", "one_way": true}, {"from": "in", "to": "lair", "lock": "gold"}],
    })
}

fn check_levels(count: u32) {
    let mut drawn = Recipe::preset("flow").unwrap();
    for (key, range) in [
        ("locks", "0..3"),
        ("small_locks", "0..3"),
        ("return_loops", "0..3"),
        ("secrets", "0..3"),
        ("main_path", "2..9"),
    ] {
        drawn.set(key, range).unwrap();
    }
    let recipes = PRESETS.map(|name| Recipe::preset(name).unwrap()).into_iter().chain([drawn, bare(&spec_graph())]);
    for (index, recipe) in recipes.enumerate() {
        (0..count.div_ceil(6)).into_par_iter().for_each(|seed| {
            let level = recipe.generate(seed).unwrap();
            let content = content_of(&level);
            let floor = Floor::of(&content);
            floor.assert_follows(&content["graph"]);
            assert!(!floor.can_strand(false) && level.warnings().is_empty(), "recipe {index}, seed {seed}");
            if seed % 20 == 0 {
                assert_eq!(
                    floor.shortest_walk().map(|steps| steps as f64),
                    level.metric("path_length"),
                    "recipe {index}, seed {seed}"
                );
            }
        });
    }
}

#[test]
fn each_level_is_exactly_its_graph_and_strands_nobody() {
    check_levels(180);
}

#[test]
#[ignore = "it takes minutes"]
fn thousands_of_levels_are_exactly_their_graphs_and_strand_nobody() {
    check_levels(crate::support::sample_size(10_000) as _);
}

fn check_random_graphs(count: usize, most_rooms: usize) {
    (0..count).into_par_iter().for_each(|seed| {
        let rooms = 1 + (noise(seed, 999) * most_rooms as f64) as usize;
        let graph = graphs::plain(rooms, &graphs::planar_edges(seed, rooms));
        let level = bare(&graph).generate(seed as u32).unwrap_or_else(|error| panic!("graph {seed}: {error}"));
        Floor::of(&content_of(&level)).assert_follows(&graph);
    });
}

#[test]
fn random_planar_graphs_are_laid_out() {
    check_random_graphs(36, 40);
}

#[test]
#[ignore = "it takes minutes"]
fn hundreds_of_random_planar_graphs_of_up_to_a_hundred_rooms_are_laid_out() {
    check_random_graphs(crate::support::sample_size(1000), 100);
}

#[test]
fn the_real_graphs_are_laid_out_with_short_corridors_and_the_one_that_is_not_planar_is_mended() {
    let Some(folder) = outside_data("graphs") else { return };
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut shares = Vec::new();
    for path in paths.filter(|path| path.extension().is_some_and(|own| own == "dot" || own == "yml")) {
        let mut graph = graphs::real(&std::fs::read_to_string(&path).unwrap());
        if path.ends_with("LoZ2_9.dot") {
            let error = bare(&graph).generate(0).unwrap_err().to_string();
            assert!(error.contains("not planar"), "{error}");
            let is_named = |link: &Value| {
                error.contains(&format!("`{}` to `{}`", link["from"].as_str().unwrap(), link["to"].as_str().unwrap()))
            };
            graph["links"].as_array_mut().unwrap().retain(|link| !is_named(link));
        }
        for level in (0..3).map(|seed| bare(&graph).generate(seed).unwrap()) {
            Floor::of(&content_of(&level)).assert_follows(&graph);
            shares.push(level.metric("corridor_percent").unwrap());
        }
    }
    shares.sort_by(f64::total_cmp);
    assert!(shares.len() == 42 && shares[21] <= 20.0, "{shares:?}");
}

/// The level is built without its locks, which are then written into it, so that a refused graph can be tried too.
#[test]
fn a_graph_is_refused_exactly_when_a_plain_search_finds_that_it_strands() {
    let mut verdicts = [0; 2];
    for seed in 0..400 {
        let (rooms, luck) = (4 + seed % 5, |index: usize| noise(seed, 5000 + index));
        let mut open = graphs::plain(rooms, &graphs::planar_edges(seed % 4 + 6 * seed, rooms));
        open["rooms"][rooms - 1]["exit"] = json!(true);
        let key = |index: usize| if luck(index) < 0.6 { "small" } else { "gold" };
        (0..rooms)
            .filter(|&room| luck(room) < 0.5)
            .for_each(|room| open["rooms"][room]["gives"] = json!([key(100 + room)]));
        open["keys"] = json!([{"name": "small", "consumed": true}]);
        let (mut content, mut graph) = (content_of(&bare(&open).generate(0).unwrap()), open);
        for (index, link) in graph["links"].as_array_mut().unwrap().iter_mut().enumerate() {
            let from = link["from"].as_str().unwrap().parse::<usize>().unwrap() + 1;
            let door = content["doors"].as_array_mut().unwrap().iter_mut().find(|door| door["link"] == index).unwrap();
            if luck(200 + index) < 0.3 {
                (link["lock"], door["lock"]) = (json!(key(300 + index)), json!(key(300 + index)));
            }
            if luck(400 + index) < 0.15 {
                (link["secret"], door["secret"]) = (json!(true), json!(true));
            }
            if luck(500 + index) < 0.15 {
                (link["one_way"], door["one_way_from"]) = (json!(true), json!(from));
            }
        }
        let error = bare(&graph).generate(0).err().map(|error| error.to_string());
        if error.as_ref().is_none_or(|error| !error.contains("can never be entered")) {
            assert_eq!(error.is_some(), Floor::of(&content).can_strand(true), "seed {seed}: {error:?} {graph}");
            verdicts[usize::from(error.is_some())] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 30), "{verdicts:?}");
}

#[test]
fn each_fault_of_a_graph_is_named_with_its_rooms() {
    let scratch = Scratch::new();
    let refused = |rooms: &str, links: &str, words: &[&str]| {
        let rooms = format!(r#"(id: "in", role: "start"), (id: "lair", exit: true), {rooms}"#);
        let graph = scratch.write(
            "graph.ron",
            format!(r#"(rooms: [{rooms}], links: [{links}], keys: [(name: "small", consumed: true)])"#),
        );
        refuses(1, &["generate", "flow", "--input", &format!("graph={graph}")], words);
    };
    let way = r#"(from: "in", to: "lair")"#;
    refused(
        r#"(id: "vault", gives: ["gold"])"#,
        &format!(r#"{way}, (from: "in", to: "vault", lock: "gold")"#),
        &["`vault` can never be entered", "`gold`"],
    );
    let small = r#"(from: "in", to: "vault"), (from: "in", to: "lair", lock: "small"), (from: "in", to: "closet", lock: "small")"#;
    refused(
        r#"(id: "vault", gives: ["small"]), (id: "closet")"#,
        small,
        &["spends the key `small` on the door from `in` to `closet`"],
    );
    refused(
        r#"(id: "pit")"#,
        &format!(r#"{way}, (from: "in", to: "pit", one_way: true)"#),
        &["one-way door from `in` to `pit`"],
    );
    refused(r#"(id: "attic")"#, way, &["no link joins `attic`"]);
    refused("", r#"(from: "in", to: "lair", secret: true)"#, &["secret door from `in` to `lair`"]);
    refused("", r#"(from: "in", to: "liar")"#, &["`liar`", "`lair`"]);
    refused(
        r#"(id: "bar", role: "pub")"#,
        &format!(r#"{way}, (from: "in", to: "bar")"#),
        &["`bar` has the role `pub`"],
    );
    let optional = r#"(from: "in", to: "vault"), (from: "in", to: "lair", lock: "gold")"#;
    refused(
        r#"(id: "vault", gives: ["gold"], chance: 0.99)"#,
        optional,
        &["in a level without `vault`", "no room gives it"],
    );

    let late = r#"(from: "in", to: "lair", one_way: true), (from: "lair", to: "vault"), (from: "in", to: "attic", lock: "gold")"#;
    refused(r#"(id: "vault", gives: ["gold"]), (id: "attic")"#, late, &["`attic` can never be entered"]);
    let past = r#"(from: "in", to: "halls"), (from: "pit", to: "halls"), (from: "pit", to: "ledge", one_way: true), (from: "ledge", to: "lair", lock: "gold")"#;
    let chain = r#"(id: "halls", count: (1, 2), gives: ["gold"]), (id: "pit"), (id: "ledge")"#;
    refused(chain, past, &["where `halls` has a `count` of 2"]);
    let two_locks = r#"(from: "in", to: "porch", lock: "red"), (from: "porch", to: "lair", lock: "blue"), (from: "in", to: "vault")"#;
    refused(
        r#"(id: "porch", chance: 0.5), (id: "vault", gives: ["red", "blue"])"#,
        two_locks,
        &["take over the lock `red` before `porch`"],
    );

    let complete = graphs::plain(5, &Vec::from_iter((0..5).flat_map(|a| (0..a).map(move |b| [b, a]))));
    assert!(bare(&complete).generate(0).unwrap_err().to_string().contains("take away the link from `3` to `4`"));
}

#[test]
fn an_absent_room_leaves_the_main_path_open_whatever_else_leads_to_it() {
    let graph = json!({
        "rooms": [{"id": "in"}, {"id": "nook"}, {"id": "rest", "chance": 0}, {"id": "lair", "exit": true}],
        "links": [{"from": "nook", "to": "rest", "secret": true}, {"from": "lair", "to": "in", "one_way": true},
                  {"from": "in", "to": "rest"}, {"from": "rest", "to": "lair"}],
    });
    assert_eq!(content_of(&bare(&graph).generate(0).unwrap())["route"], json!([1, 3]));
}

#[test]
fn the_route_takes_only_the_keys_that_it_needs() {
    let graph = json!({"rooms": [{"id": "in", "gives": vec!["gold"; 30]}, {"id": "lair"}], "links": [{"from": "in", "to": "lair", "lock": "gold"}]});
    let level = bare(&graph).generate(0).unwrap();
    let mut open = content_of(&level);
    open["doors"].as_array_mut().unwrap().iter_mut().for_each(|door| door["lock"] = Value::Null);
    open["objects"] = json!([]);
    assert_eq!(level.metric("path_length"), Floor::of(&open).shortest_walk().map(|steps| steps as f64));
}

#[test]
fn an_absent_room_passes_its_links_and_its_lock_on() {
    let graph = json!({
        "rooms": [{"id": "in", "gives": ["gold"]}, {"id": "rest", "chance": 0}, {"id": "lair"}],
        "links": [{"from": "in", "to": "rest", "lock": "gold"}, {"from": "rest", "to": "lair"}],
    });
    let content = content_of(&bare(&graph).generate(0).unwrap());
    assert!(
        content["route"] == json!([1, 2]) && content["doors"][0]["lock"] == "gold" && content["doors"][0]["link"] == 1
    );
}

fn with_pieces(graph: &Value, pieces: &str) -> Recipe {
    with_graph(Recipe::from_ron(format!(r#"(format: 1, kind: "flow", pieces: [{pieces}])"#)).unwrap(), graph)
}

#[test]
fn a_piece_has_doors_only_at_its_sockets_and_is_repeated_at_most_as_often_as_it_allows() {
    let tiles = r#######"["##+###", "#....#", "#.#..+", "#....#", "######"]"#######;
    let piece = format!(r#"(name: "bend", role: "fight", count: 2, turn: true, patch: (tiles: {tiles}))"#);
    let graph = json!({"rooms": [{"id": "in", "role": "start"}, {"id": "halls", "count": 4}], "links": [{"from": "in", "to": "halls"}]});
    for level in (0..20).map(|seed| with_pieces(&graph, &piece).generate(seed).unwrap()) {
        Floor::of(&content_of(&level)).assert_follows(&graph);
        let dungeon = level.content().as_dungeon().unwrap();
        assert_eq!(dungeon.pieces.len(), 2);
        for copy in &dungeon.pieces {
            let turned = |[x, y]: [u16; 2]| [[x, y], [4 - y, x], [5 - x, 4 - y], [y, 5 - x]][usize::from(copy.turns)];
            let doors = dungeon
                .doors
                .iter()
                .filter_map(|door| Some([door.at.x.checked_sub(copy.at.x)?, door.at.y.checked_sub(copy.at.y)?]));
            let is_own = |&[x, y]: &[u16; 2]| {
                x < copy.width && y < copy.height && (x % (copy.width - 1) != 0 || y % (copy.height - 1) != 0)
            };
            assert!(doors.filter(is_own).all(|door| [[2, 0], [5, 2]].map(turned).contains(&door)));
        }
    }
    let error = with_pieces(&graphs::plain(4, &[[0, 1], [1, 2], [1, 3]]), &piece).generate(0).unwrap_err().to_string();
    assert!(error.contains("`1` has 3 links, and the piece `bend` has sockets for 2"), "{error}");
}

#[test]
fn pieces_that_may_not_turn_are_laid_out_in_any_planar_graph() {
    let tiles = r#########"["#######", "+.....+", "#.....#", "+.....+", "#.....#", "+.....+", "#+###+#"]"#########;
    let piece = format!(r#"(name: "cell", role: "fight", count: 20, patch: (tiles: {tiles}))"#);
    for seed in 0..12 {
        let graph = graphs::plain(16, &graphs::planar_edges(seed, 16));
        let content = content_of(&with_pieces(&graph, &piece).generate(0).unwrap());
        Floor::of(&content).assert_follows(&graph);
        assert_eq!(content["pieces"].as_array().unwrap().len(), 16);
    }
}

/// The floor and the things of a room, from the top left of its floor.
fn inside(content: &Value, node: &str) -> Vec<String> {
    let room = content["rooms"].as_array().unwrap().iter().find(|room| room["node"] == node).unwrap();
    let tiles = room["tiles"].as_array().unwrap();
    let local = |at: &Value| {
        [0, 1]
            .map(|axis| at[axis].as_i64().unwrap() - tiles.iter().map(|own| own[axis].as_i64().unwrap()).min().unwrap())
    };
    let things = ["objects", "enemies"]
        .iter()
        .flat_map(|list| content[list].as_array().unwrap())
        .filter(|thing| tiles.contains(&thing["at"]));
    let things = things.map(|thing| format!("{} {} {:?}", thing["kind"], thing["species"], local(&thing["at"])));
    let mut all = Vec::from_iter(things.chain(tiles.iter().map(|at| format!("{:?}", local(at)))));
    all.sort();
    all
}

#[test]
fn a_pinned_room_stays_through_rerolls_and_a_rerolled_one_changes_alone() {
    let (scratch, level) = (Scratch::new(), |args: &[&str]| json(args)["content"].take());
    let (before, pinned) = (level(&["generate", "flow/temple", "--format", "json"]), scratch.path("pinned.ron"));
    stdout(&["flow", "flow/temple", "--pin", "trial", "--pin", "altar", "-o", &pinned]);
    for seed in ["1", "2", "3"] {
        let after = level(&["generate", &pinned, "--seed", seed, "--format", "json"]);
        Floor::of(&after).assert_follows(&after["graph"]);
        assert!(["trial", "altar"].iter().all(|room| inside(&after, room) == inside(&before, room)));
        assert_ne!(inside(&after, "east"), inside(&before, "east"));
    }
    let rerolled = level(&["flow", "flow/temple", "--reroll", "east", "--json"]);
    Floor::of(&rerolled).assert_follows(&before["graph"]);
    for node in before["rooms"].as_array().unwrap().iter().map(|room| room["node"].as_str().unwrap()) {
        assert_eq!(inside(&rerolled, node) == inside(&before, node), node != "east", "{node}");
    }
    assert_eq!(rerolled["doors"], before["doors"]);
    refuses(1, &["flow", "flow/temple", "--pin", "trail"], &["`trial`"]);
}

#[test]
fn a_drawn_graph_is_written_out_and_gives_the_same_level_back() {
    let scratch = Scratch::new();
    for name in ["graph.ron", "graph.json"] {
        stdout(&["flow", "flow", "--seed", "4", "--graph", "-o", &scratch.path(name)]);
        let again = json(&[
            "generate",
            "flow",
            "--seed",
            "4",
            "--format",
            "json",
            "--input",
            &format!("graph={}", scratch.path(name)),
        ]);
        assert_eq!(again["content"], json(&["generate", "flow", "--seed", "4", "--format", "json"])["content"]);
    }
}

#[test]
fn a_level_whose_key_was_taken_out_by_hand_fails_its_check() {
    let (scratch, mut level) = (Scratch::new(), json(&["generate", "flow", "--format", "json"]));
    level["content"]["objects"].as_array_mut().unwrap().retain(|object| object["kind"] != "key");
    refuses(1, &["check", &scratch.write("level.json", level.to_string())], &["needs the key `gold`"]);

    let mut level = json(&["generate", "flow", "--format", "json"]);
    level["content"]["doors"].as_array_mut().unwrap().iter_mut().for_each(|door| door["lock"] = Value::Null);
    let warnings = Level::from_json(level.to_string()).unwrap().warnings().join(" ");
    assert!(warnings.contains("to `boss` has lost its lock"), "{warnings}");
}

#[test]
fn the_walk_follows_the_route_and_a_map_carries_the_graph() {
    let (scratch, content) = (Scratch::new(), json(&["generate", "flow", "--format", "json"])["content"].take());
    let walk = json(&["flow", "flow", "--runs", "2", "--json"])["walk"].take();
    let walk = walk.as_array().unwrap();
    assert_eq!(Value::from_iter(walk.iter().map(|visit| visit["id"].clone())), content["route"]);
    let boss = walk.last().unwrap();
    assert!(
        boss["role"] == "boss"
            && boss["damage"].as_f64() > Some(0.0)
            && walk.iter().any(|visit| visit["keys"][0] == "gold")
    );
    stdout(&["generate", "flow", "-o", &scratch.path("floor.tmx")]);
    assert_eq!(json(&["import", &scratch.path("floor.tmx"), "--format", "json"])["content"], content);
}

#[test]
fn experts_finish_nine_levels_in_ten_and_next_to_no_play_times_out() {
    for (preset, count) in PRESETS.into_iter().zip(["60", "15", "15", "15"]) {
        let plays = csv_rows(&stdout(&["playtest", preset, "--count", count]));
        let experts = Vec::from_iter(plays.iter().filter(|play| play["player"].ends_with("expert")));
        let won = experts.iter().filter(|play| play["completed"] == "1").count();
        assert!(preset != "flow" || 10 * won >= 9 * experts.len(), "{won} of {}", experts.len());
        assert!(100 * plays.iter().filter(|play| play["timed_out"] == "1").count() < plays.len(), "{preset}");
    }
}

#[test]
fn a_bot_enters_a_secret_room_only_by_the_chance_of_its_row() {
    let entered = ["0", "1"].map(|chance| {
        let (bot, set) = ("explorer-expert", format!("bots.explorer-expert.secrets={chance}"));
        let rooms =
            csv_rows(&stdout(&["playtest", "flow", "--count", "20", "--bot", bot, "--set", &set, "--by", "room"]));
        rooms.iter().filter(|room| room["room"] == "secret" && room["entered"] == "1").count()
    });
    assert!(entered[0] == 0 && entered[1] >= 15, "{entered:?}");
}
