//! The `generate` command streams levels in the order of their seeds.

use std::io::IsTerminal;
use std::path::Path;

use levelwright_tools::explore::{Seeds, sweep};
use levelwright_tools::files::{self, Change, Companion, Encoded, LevelFormat};

use super::args::BatchArgs;
use super::directed::Levels;
use super::output::{Output, Writes, check_write, progress_bar};
use super::{Stop, own_files, run};

pub(crate) fn levels(levels: &Levels, batch: &BatchArgs, format: Option<LevelFormat>) -> Result<(), Stop> {
    let recipe = levels.recipe;
    let (seeds, path) = (batch.seeds(1), batch.output.as_deref().filter(|&path| path != "-"));
    let format = format.or(path.and_then(LevelFormat::of)).unwrap_or_default();
    let art = own_files::art()?;
    let encode = |seed| levels.get(seed).and_then(|level| Ok((seed, format.encode(&level, &art)?)));

    if let Some(folder) = path.filter(|path| is_folder(path, seeds)) {
        let path_of = |seed| folder.join(format!("{}-{seed}.{}", recipe.kind().name(), format.extension()));
        return each_seed(batch, seeds, encode, |encoded| {
            let (seed, Encoded { bytes, companions }) = encoded?;
            check_write(&path_of(seed), Writes::Levels(format), Some(&bytes))?;
            files::save(&path_of(seed), &bytes)?;
            write_companions(&companions, Some(folder))
        });
    }
    if seeds.count > 1 && format == LevelFormat::Ldtk {
        let mut all = Vec::new();
        each_seed(
            batch,
            seeds,
            |seed| levels.get(seed),
            |level| level.map(|level| all.push(level)).map_err(Stop::from),
        )?;
        let project =
            LevelFormat::ldtk_project(&all, &art).ok_or_else(|| Stop::Usage("LDtk is only for dungeons".to_owned()))?;
        return write_encoded(path, format, project);
    }
    if seeds.count > 1 && format != LevelFormat::Json {
        let name = format.extension().to_uppercase();
        return Err(Stop::Usage(format!(
            "a {name} file holds one level: add `-o DIR` for a file each, or `--format json`"
        )));
    }
    if matches!(format, LevelFormat::Png | LevelFormat::Glb) && path.is_none() && std::io::stdout().is_terminal() {
        return Err(Stop::Usage(format!(
            "a {} cannot be shown here: add `-o FILE`",
            format.extension().to_uppercase()
        )));
    }
    if seeds.count == 1 {
        return write_encoded(path, format, batch.threads.run(|| encode(seeds.first))??.1);
    }
    let mut output = Output::open(path, Writes::Levels(format))?;
    each_seed(batch, seeds, encode, |encoded| output.write(&encoded?.1.bytes))?;
    output.finish()
}

pub(crate) fn write_encoded(path: Option<&Path>, format: LevelFormat, encoded: Encoded) -> Result<(), Stop> {
    Output::write_whole(path, Writes::Levels(format), encoded.bytes)?;
    write_companions(&encoded.companions, path.and_then(Path::parent))
}

pub(crate) fn write_companions(companions: &[Companion], folder: Option<&Path>) -> Result<(), Stop> {
    let changes = folder.map(|folder| Companion::missing_in(folder, companions)).unwrap_or_default();
    Ok(Change::apply_all(&changes, super::output::rule()).map_err(super::output::explain_save_error)?)
}

/// A path that does not exist yet means a folder if it ends in a slash, or if several levels go to a name without a
/// level file's extension.
fn is_folder(path: &Path, seeds: Seeds) -> bool {
    let is_valid_text =
        path.to_string_lossy().ends_with(std::path::is_separator) || seeds.count > 1 && LevelFormat::of(path).is_none();
    path.is_dir() || !path.exists() && is_valid_text
}

/// Does `work` for each seed on the threads, and hands `take` each result in order.
pub(crate) fn each_seed<T: Send>(
    batch: &BatchArgs,
    seeds: Seeds,
    work: impl Fn(u32) -> T + Send + Sync,
    mut take: impl FnMut(T) -> Result<(), Stop> + Send,
) -> Result<(), Stop> {
    let progress = progress_bar(seeds.count, batch.output.as_deref());
    batch.threads.run(|| {
        sweep(seeds, run::cancel(), work, |results| {
            progress.inc(results.len() as u64);
            results.into_iter().try_for_each(&mut take)
        })
    })?
}
