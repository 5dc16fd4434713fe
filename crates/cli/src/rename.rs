//! The `rename` command changes a name in a project, and updates every reference to it.

use std::path::PathBuf;

use clap::Args;
use levelwright_core::{Cancel, Error, Problem, find_name, is_same_name};
use levelwright_tools::project::{Project, Remedy, Scope};

use super::{Stop, load, log};

#[derive(Args)]
pub(crate) struct RenameArgs {
    /// The project's .ron file
    project: PathBuf,
    /// `recipe`, `level`, `pieces`, or a table's key. For NPCs it can be `species`, `moves`, `types` or `records` too
    what: String,
    /// A level can also be named by its id
    old: String,
    /// If OLD is gone and this exists, whatever still uses OLD uses this
    new: String,
    /// Only in this recipe. The default is every recipe that has the name
    #[arg(long, value_name = "NAME")]
    recipe: Option<String>,
}

pub(crate) fn rename(args: &RenameArgs) -> Result<(), Stop> {
    let mut opened = load::open_whole_project(&args.project)?;
    if !opened.skipped.is_empty() {
        return Err(Error::invalid("nothing was renamed, since the files above could not follow").into());
    }
    let before = opened.project.clone();
    match args.what.to_lowercase().as_str() {
        "recipe" => args.rename_recipe(&mut opened.project)?,
        "level" => args.rename_level(&mut opened.project)?,
        _ => args.rename_entry(&mut opened.project)?,
    }
    if opened.project == before {
        return Err(
            Error::invalid(format!("nothing in the project is called `{}`, or uses that name", args.old)).into()
        );
    }
    load::save_project(&opened)?;
    let changed = opened.project.kept.levels().iter().filter(|level| before.kept.get(level.id) != Some(level)).count();
    log(format_args!("`{}` is now `{}`. That changed {changed} of the kept levels.", args.old, args.new));
    Ok(())
}

impl RenameArgs {
    fn rename_recipe(&self, project: &mut Project) -> Result<(), Error> {
        match (project.find_slot(&self.old), project.find_slot(&self.new)) {
            (Some(slot), _) => project.rename_recipe(slot, &self.new)?,
            (None, Some(slot)) => project.adopt_orphans(&self.old, slot),
            (None, None) => {
                return Err(Problem::unknown("recipe", &self.old, project.slots.iter().map(|slot| &*slot.name)).into());
            }
        }
        Ok(())
    }

    fn rename_level(&self, project: &mut Project) -> Result<(), Error> {
        let levels = project.kept.levels();
        let named =
            levels.iter().filter(|level| level.name == self.old || self.old.parse().is_ok_and(|id| level.id == id));
        match named.map(|level| level.id).collect::<Vec<_>>()[..] {
            [] => Err(Problem::unknown("level", &self.old, levels.iter().map(|level| &*level.name)).into()),
            [id] => project.rename_level(id, &self.new),
            [first, ..] => {
                Err(Error::invalid(format!("several levels are called `{}`: give an id, such as {first}", self.old)))
            }
        }
    }

    fn rename_entry(&self, project: &mut Project) -> Result<(), Error> {
        let slots: Vec<usize> = match &self.recipe {
            Some(name) => vec![find_name("recipe", name, project.slots.iter().map(|slot| &*slot.name))?],
            None => self.slots_with_the_name(project)?,
        };
        for slot in slots {
            let rename = project.slots[slot].recipe.plan_rename(&self.what, &self.old, &self.new)?;
            if self.recipe.is_some() {
                project.rename_in_recipe(slot, &rename)?
            } else {
                project.rename_entry(slot, &rename)?
            }
        }
        Ok(())
    }

    /// Returns the slots where the old name dangles, or else those that have it, or else those that have the new one.
    fn slots_with_the_name(&self, project: &Project) -> Result<Vec<usize>, Problem> {
        let lists: Vec<_> = project.slots.iter().map(|slot| slot.recipe.name_lists()).collect();
        let mut keys: Vec<&str> =
            ["recipe", "level"].into_iter().chain(lists.iter().flatten().map(|list| &*list.key)).collect();
        keys.sort_unstable();
        keys.dedup();
        let key = keys[find_name("table", &self.what, keys.iter().copied())?];
        let with = |name: &str| -> Vec<usize> {
            (0..lists.len()).filter(|&slot| lists[slot].iter().any(|list| list.key == key && list.has(name))).collect()
        };
        // After a rename by hand in one recipe, the others that still have the old name are not meant.
        let remedies =
            project.review(Scope::Everything, &Cancel::default()).faults.into_iter().filter_map(|fault| fault.remedy);
        let dangling = remedies.filter_map(|remedy| match remedy {
            Remedy::Replace { slot, dangling }
                if dangling.list.key == key && is_same_name(&dangling.name, &self.old) =>
            {
                Some(slot)
            }
            _ => None,
        });
        let names =
            lists.iter().flatten().filter(|list| list.key == key).flat_map(|list| &list.names).map(String::as_str);
        let found = [dangling.collect(), with(&self.old), with(&self.new)].into_iter().find(|slots| !slots.is_empty());
        found.ok_or_else(|| Problem::unknown("name", &self.old, names.collect::<std::collections::BTreeSet<_>>()))
    }
}
