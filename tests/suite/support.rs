//! Running the command.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use levelwright::{Kind, Recipe};
use serde_json::Value;

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_levelwright"));
    command.args(args).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("LEVELWRIGHT_HOME", home());
    command
}

pub fn run(args: &[&str]) -> Output {
    command(args).output().unwrap()
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn stdout(args: &[&str]) -> String {
    let output = run(args);
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Each line of a command's output, as JSON.
#[track_caller]
pub fn json_lines(args: &[&str]) -> Vec<Value> {
    stdout(args).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Checks that a command exits with `code`, and that its message has each of `words`.
#[track_caller]
pub fn refuses(code: i32, args: &[&str], words: &[&str]) {
    let output = run(args);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{args:?}: {message}");
    for word in words {
        assert!(message.contains(word), "{args:?}: no {word:?} in {message:?}");
    }
}

/// A folder that is deleted with this.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }
}

pub fn file_names(folder: impl AsRef<Path>) -> Vec<String> {
    let mut names: Vec<String> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// CSV with a header, as a map for each row.
pub fn csv_rows(text: &str) -> Vec<std::collections::HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// A number from 0 to 1 that depends only on the two.
pub fn noise(row: usize, column: usize) -> f64 {
    (xxhash_rust::xxh3::xxh3_64(&(row * 64 + column).to_le_bytes()) >> 11) as f64 / (1_u64 << 53) as f64
}

/// Plays of another game, header first. `score` is high with many traps, and otherwise follows `ramp_height`.
pub fn planted_plays(count: usize) -> Vec<Vec<String>> {
    let header = ["player", "level", "traps", "ramp_height", "coins", "intensity_score"].map(str::to_owned).to_vec();
    let play = |row| {
        let [traps, height, coins] = [0, 1, 2].map(|column| noise(row, column));
        let (traps, height) = ((traps * 30.0).floor(), (height * 800.0).round() / 100.0);
        let class = if traps >= 20.0 { 2.0 } else { f64::from(height > 4.0) };
        let score = (1000.0 * class + 900.0 * noise(row, 3)).round() + 0.5;
        let numbers = [traps, height, (coins * 50.0).floor(), score].map(|number| number.to_string());
        [["Zoë", "René", "Müller"][row % 3].to_owned(), format!("L{row}")].into_iter().chain(numbers).collect()
    };
    std::iter::once(header).chain((0..count).map(play)).collect()
}

pub fn joined(rows: &[Vec<String>], separator: &str) -> String {
    rows.iter().map(|row| row.join(separator) + "\n").collect()
}

/// A preset besides the kind's default. It is the paper's, but dungeons from a graph follow no paper.
pub fn other_preset(kind: Kind) -> String {
    format!("{}/{}", kind.name(), if kind == Kind::Flow { "twin_stick" } else { "paper" })
}

/// Flags that make a kind's default recipe quick, for tests that build hundreds of its levels.
pub fn quick_flags(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Rooms => &["--set=population=16", "--set=generations=12"],
        Kind::Waves => &[
            "--set=waves=5",
            "--set=base_budget=20",
            "--set=budget_growth=0",
            "--set=target_end=25",
            "--set=debut_gap=0",
            "--set=feature_share=0",
            "--set=max_share=100",
            "--set=max_lead=0",
        ],
        _ => &[],
    }
}

/// The default recipe under those flags.
pub fn quick_recipe(kind: Kind) -> Recipe {
    let mut recipe = Recipe::preset(kind.name()).unwrap();
    for (key, value) in quick_flags(kind).iter().filter_map(|flag| flag.strip_prefix("--set=")?.split_once('=')) {
        recipe.set(key, value).unwrap();
    }
    recipe
}

/// Every file below a folder, by its path from there.
pub fn tree(folder: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
    let entries = file_names(&folder).into_iter().flat_map(|name| match folder.as_ref().join(&name) {
        path if path.is_dir() => {
            tree(path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)).collect()
        }
        path => vec![(name, std::fs::read(path).unwrap())],
    });
    entries.collect()
}

/// Edits a file as a person would: the first `old` in it becomes `new`.
#[track_caller]
pub fn replace(path: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{path} lacks {old}");
    std::fs::write(path, text.replacen(old, new, 1)).unwrap();
}

/// The sample project in a scratch folder, with its path and a path for its pack.
pub fn sample() -> (Scratch, String, String) {
    let scratch = Scratch::new();
    let (project, pack) = (scratch.path("game.ron"), scratch.path("pack"));
    stdout(&["new", &project]);
    (scratch, project, pack)
}

/// The size of a slow test's sample. It is a fifth of `full` unless `LEVELWRIGHT_FULL` is set, so that CI ends in time.
pub fn sample_size(full: usize) -> usize {
    if std::env::var_os("LEVELWRIGHT_FULL").is_some() { full } else { full.div_ceil(5) }
}

/// The path of a file below `tests/`.
pub fn fixture(name: &str) -> String {
    format!("{}/tests/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A copy of the released project, which uses everything, as [`sample`] gives its own.
pub fn released() -> (Scratch, String, String) {
    let scratch = Scratch::new();
    for (name, bytes) in tree(fixture("released/format-1/project")) {
        std::fs::create_dir_all(Path::new(&scratch.path(&name)).parent().unwrap()).unwrap();
        scratch.write(&name, bytes);
    }
    let (project, pack) = (scratch.path("game.ron"), scratch.path("pack"));
    (scratch, project, pack)
}

/// The file of the level that the project `game.ron` has kept under this name.
pub fn kept_file(scratch: &Scratch, name: &str) -> String {
    let files =
        file_names(scratch.path("game.levels")).into_iter().map(|file| scratch.path(&format!("game.levels/{file}")));
    let has_name = |path: &String| {
        std::fs::read_to_string(path).is_ok_and(|text| text.contains(&format!("\n    name: {name:?},")))
    };
    files.into_iter().find(has_name).unwrap()
}

/// The one JSON value that a command writes.
#[track_caller]
pub fn json(args: &[&str]) -> Value {
    json_lines(args).remove(0)
}

/// Says that the rest of a test cannot run here. It writes past the harness, which hides what a passing test prints.
pub fn say_skipped(reason: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
}

/// The same for want of a program. `.ci/run` installs them all, so there a missing one fails the test.
#[track_caller]
pub fn skip_without(packages: &str) {
    assert!(std::env::var_os("LEVELWRIGHT_NEEDS_CLIENTS").is_none(), "install {packages}");
    say_skipped(&format!("install {packages}"));
}

/// The path of some outside data, which is not ours to commit.
pub fn outside_data(name: &str) -> Option<String> {
    let path = format!("{}/../shared/data/{name}", env!("CARGO_MANIFEST_DIR"));
    let is_there = Path::new(&path).exists();
    if !is_there {
        say_skipped(&format!("there is no {path}"));
    }
    is_there.then_some(path)
}

/// The folder for consent and cached answers, so that no test touches the user's own.
pub fn home() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("home")
}

/// Whether a program is installed. If not, the rest of the test is skipped.
pub fn has_program(program: &str, args: &[&str]) -> bool {
    let is_there = Command::new(program).args(args).output().is_ok_and(|output| output.status.success());
    if !is_there {
        skip_without(&format!("{program}, as .ci/programs does"));
    }
    is_there
}

/// The program `tests/programs/mines.py`, connected in a folder of its own.
pub struct Mines {
    pub scratch: Scratch,
    pub recipe: String,
}

impl Mines {
    /// Returns `None` if there is no Python.
    pub fn connect(setup: Value) -> Option<Self> {
        has_program("python3", &["--version"]).then(|| {
            let scratch = Scratch::new();
            let mines = Self { recipe: scratch.path("mines.ron"), scratch };
            mines.scratch.write("mines.py", std::fs::read(fixture("programs/mines.py")).unwrap());
            mines.set_up(setup);
            stdout(&["connect", "-o", &mines.recipe, "--", "python3", "mines.py"]);
            mines.take("requests");
            mines
        })
    }

    pub fn set_up(&self, setup: Value) {
        self.scratch.write("setup.json", setup.to_string());
    }

    /// Returns the lines that the program has noted in `pids` or in `requests` since the last call.
    pub fn take(&self, name: &str) -> Vec<String> {
        let lines = std::fs::read_to_string(self.scratch.path(name)).unwrap_or_default();
        self.scratch.write(name, "");
        lines.lines().map(str::to_owned).collect()
    }
}

/// Opens a recipe as the tools do, so that its program can run in this process.
pub fn open_connected(path: &str) -> Recipe {
    levelwright_tools::external::use_home(home());
    match levelwright_tools::files::open(Path::new(path)).unwrap() {
        levelwright_tools::files::Opened::Recipe(recipe) => recipe,
        _ => panic!("{path} is no recipe"),
    }
}
