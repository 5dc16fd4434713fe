//! The `generate` command streams levels in the order of their seeds.

use std::io::IsTerminal;
use std::path::Path;

use levelwright_tools::explore::{Seeds, sweep};
use levelwright_tools::files::{self, LevelFormat};

use super::args::BatchArgs;
use super::load::Levels;
use super::output::{Output, Writes, check_write, progress_bar};
use super::{Stop, run};

pub(crate) fn levels(levels: &Levels, batch: &BatchArgs, format: Option<LevelFormat>) -> Result<(), Stop> {
    let recipe = levels.recipe;
    let (seeds, path) = (batch.seeds(1), batch.output.as_deref().filter(|&path| path != "-"));
    let format = format.or(path.and_then(LevelFormat::of)).unwrap_or_default();
    let encode = |seed| levels.get(seed).and_then(|level| Ok((seed, format.encode(&level)?)));

    if let Some(folder) = path.filter(|path| is_folder(path, seeds)) {
        let path_of = |seed| folder.join(format!("{}-{seed}.{}", recipe.kind().name(), format.extension()));
        each_seed(batch, seeds, encode, |encoded| {
            let (seed, bytes) = encoded?;
            check_write(&path_of(seed), Writes::Levels(format), Some(&bytes))?;
            Ok(files::save(&path_of(seed), &bytes)?)
        })?;
        return write_companion(format, Some(folder));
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
        Output::write_whole(path, Writes::Levels(format), batch.threads.run(|| encode(seeds.first))??.1)?;
    } else {
        let mut output = Output::open(path, Writes::Levels(format))?;
        each_seed(batch, seeds, encode, |encoded| output.write(&encoded?.1))?;
        output.finish()?;
    }
    write_companion(format, path.and_then(Path::parent))
}

/// Writes the format's companion file, unless it exists: a studio may have put its own art in it.
pub(crate) fn write_companion(format: LevelFormat, folder: Option<&Path>) -> Result<(), Stop> {
    let file = folder.zip(format.companion()).map(|(folder, (name, bytes))| (folder.join(name), bytes));
    Ok(file.filter(|(path, _)| !path.exists()).map_or(Ok(()), |(path, bytes)| files::save(&path, &bytes))?)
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
