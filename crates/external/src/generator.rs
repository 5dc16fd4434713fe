//! The generator of the kind, which builds and plays by asking the program.

use std::sync::Arc;

use levelwright_core::{
    Bots, BuildError, Cancel, Check, Checks, ContestInfo, Declaration, Error, Generator, KindInfo, Layer, Metric,
    NoPin, Param, PlayInfo, PlaySeed, Played, Problem, Round, Scope, Scores, Source, Span, Table, TableSchema, Tables,
    Tape, Trail,
};
use serde::Serialize;

use crate::description::{Field, GAME_SEED};
use crate::{External, Generated, Method, Origin, Program, Request, tables};

static REJECTIONS: Check = Check { subject: "the program's verdict", unit: "", bears_on: &[] };

pub struct ExternalGenerator {
    pub(crate) program: Program,
    params: Vec<Param>,
    pub(crate) tables: SentTables,
}

/// The tables as a request holds them.
pub(crate) struct SentTables {
    json: String,
    /// See [`Origin::tables`].
    hash: String,
}

impl SentTables {
    pub fn of(tables: &[Table]) -> Result<Self, Problem> {
        let json = tables::to_json(tables)?;
        let hash = (!tables.is_empty()).then(|| format!("{:016x}", xxhash_rust::xxh3::xxh3_64(json.as_bytes())));
        Ok(Self { json, hash: hash.unwrap_or_default() })
    }
}

impl ExternalGenerator {
    /// Asks for the level of this seed and these values. A game to balance is asked nothing.
    pub(crate) fn generate(&self, origin: &Origin, tables: &SentTables, cancel: &Cancel) -> Result<Generated, Problem> {
        let (description, origin) =
            (&self.program.description, Origin { tables: tables.hash.clone(), ..origin.clone() });
        if !description.generates() {
            return Ok(Generated::Level(External { origin, ..External::default() }));
        }
        let params =
            format!(r#"{{"seed":{},"params":{},"tables":{}}}"#, origin.seed, json(&origin.params), tables.json);
        let result = self.program.ask(&Request { method: Method::Generate, params }, cancel)?;
        Ok(match description.read_generated(&result).map_err(Problem::Invalid)? {
            Generated::Level(content) => Generated::Level(External { origin, ..content }),
            rejected => rejected,
        })
    }

    /// Lets a player play a level of any kind, under the seed and the values of `origin`.
    pub fn simulate(
        &self,
        origin: &Origin,
        content: &impl Serialize,
        player: usize,
        run: u32,
        cancel: &Cancel,
    ) -> Result<Played, Problem> {
        let results = self.play_under(&self.tables, origin, content, player, run, cancel)?;
        Ok(Played { results, trail: Trail::default() })
    }

    pub(crate) fn play_under(
        &self,
        tables: &SentTables,
        origin: &Origin,
        content: &impl Serialize,
        player: usize,
        run: u32,
        cancel: &Cancel,
    ) -> Result<Vec<f64>, Problem> {
        let description = &self.program.description;
        let params = format!(
            r#"{{"seed":{},"run":{run},"player":{},"params":{},"tables":{},"content":{}}}"#,
            origin.seed,
            json(&description.players[player]),
            json(&origin.params),
            tables.json,
            json(content)
        );
        let result = self.program.ask(&Request { method: Method::Play { player }, params }, cancel)?;
        description.read_results(&result).map_err(Problem::Invalid)
    }

    /// Whether the program plays its own levels. A simulator that generates none plays only ours.
    pub(crate) fn is_played(&self) -> bool {
        let description = &self.program.description;
        !description.players.is_empty() && (description.plays.is_empty() || description.generates())
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a request is plain data")
}

impl Generator for ExternalGenerator {
    const INFO: &'static KindInfo = &KindInfo {
        name: "external",
        label: "Your game",
        presets: &[],
        layers: &[Layer { key: "values", label: "Parameters" }, Layer { key: "seed", label: "Chance" }],
        rules_layer: None,
        attempts: 100,
        plot_sample: 500,
        tuning_sample: 12_000,
        map_axes: ["", ""],
        merits: &[],
        is_directed: false,
        checks_beatable: true,
    };
    const PATCHED_LAYERS: &'static [usize] = &[0];

    type Params = Origin;
    type Content = External;
    type Inputs = Program;
    type Pin = NoPin;

    fn tables() -> Vec<Arc<TableSchema>> {
        Vec::new()
    }

    fn new(tables: &Tables, program: &Program) -> Result<Self, Problem> {
        Ok(Self {
            params: program.description.params.iter().map(Field::to_param).collect(),
            program: program.clone(),
            tables: SentTables::of(tables)?,
        })
    }

    fn params(&self, source: &mut impl Source) -> Origin {
        let description = &self.program.description;
        let fields = description.params.iter().zip(&self.params);
        let params = fields.map(|(field, param)| (param.key.clone(), param.write(field.read(source)))).collect();
        let help = "The program gets this as the `seed` of each request.";
        let seed = source.next(GAME_SEED, help, || Declaration::seed("Game seed").within(Scope::layer(1)));
        Origin {
            version: description.version.clone(),
            seed: seed.as_f64() as u32,
            params,
            tables: self.tables.hash.clone(),
        }
    }

    fn build(&self, origin: &Origin, _: &[NoPin], checks: &mut Checks) -> Result<External, BuildError> {
        let reason = match self.generate(origin, &self.tables, &checks.cancel())? {
            Generated::Level(content) => return Ok(content),
            Generated::Rejected(reason) => reason,
        };
        let name = &self.program.description.name;
        Err(match checks.reject_early(&REJECTIONS, 0.0, Span::at_least(1.0)) {
            Err(rejected) => {
                let draws = Self::INFO.attempts;
                rejected
                    .blaming(format!("`{name}` rejected {draws} draws in a row. Of the last it says: {reason}"))
                    .into()
            }
            Ok(()) => Problem::Invalid(format!("`{name}` rejects these values: {reason}")).into(),
        })
    }

    fn patch(&self, _: &Origin, content: &External) -> External {
        content.clone()
    }

    fn derive(&self, _: &Origin, content: External, _: &mut Checks) -> External {
        content
    }

    fn needs_rebuild(&self, origin: &Origin, content: &External) -> bool {
        *origin != content.origin
    }

    fn metrics(&self) -> Vec<Metric> {
        self.program.description.metrics.clone()
    }

    fn measure(&self, content: &External) -> Vec<f64> {
        let metrics = self.program.description.metrics.iter();
        metrics.map(|metric| content.measured.get(&metric.key).copied().unwrap_or(f64::NAN)).collect()
    }

    fn bots(&self) -> Option<&dyn Bots<External>> {
        self.is_played().then_some(self)
    }

    fn contests(&self, tables: &Tables, _: &Origin) -> Vec<ContestInfo> {
        self.describe_contests(tables)
    }

    fn play_contest(&self, round: &Round<Self>) -> Result<Scores, Error> {
        self.play_round(round)
    }
}

impl Bots<External> for ExternalGenerator {
    fn info(&self) -> PlayInfo {
        self.program.description.play_info().expect("only a program with players has bots")
    }

    fn play(&self, content: &External, bot: usize, play_seed: PlaySeed, cancel: &Cancel) -> Result<Played, Problem> {
        self.simulate(&content.origin, &content.data, bot, play_seed.run, cancel)
    }

    fn record(&self, _: &External, _: usize, _: PlaySeed, _: &Cancel) -> Result<Tape, Problem> {
        Err(no_tapes())
    }

    fn replay(&self, _: &External, _: PlaySeed, _: &Tape) -> Result<Vec<f64>, Problem> {
        Err(no_tapes())
    }
}

fn no_tapes() -> Problem {
    Problem::Invalid("an outside program's plays cannot be replayed, since it reports only their results".to_owned())
}
