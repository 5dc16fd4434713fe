//! What a pack holds: the recipes that the designer ticked, with their kept levels and their campaigns.

use levelwright_core::{Error, find_name};
use levelwright_runtime::{Level, StageSource};

use super::{Project, RecipeSlot, listed};

impl Project {
    /// Ticks the recipes of these names, and no others.
    pub fn tick_only(&mut self, names: &[String]) -> Result<(), Error> {
        let find = |name: &String| find_name("recipe", name, self.slots.iter().map(|slot| slot.name.as_str()));
        let ticked: Vec<usize> = names.iter().map(find).collect::<Result<_, _>>()?;
        self.slots.iter_mut().enumerate().for_each(|(index, slot)| slot.is_ticked = ticked.contains(&index));
        Ok(())
    }

    /// Whether the pack holds a kept level. One whose recipe is gone counts as held, so that the review names it.
    pub fn ships(&self, level: &Level) -> bool {
        self.slot_of(level).is_none_or(|index| self.slots[index].is_ticked)
    }

    /// Lists the recipes that a slot's campaign draws on, and that the pack does not hold.
    pub(crate) fn unticked_needs(&self, slot: &RecipeSlot) -> Vec<String> {
        let of_kept = |id| self.slot_of(self.kept.get(id)?).map(|index| &self.slots[index]);
        let mut needs = Vec::new();
        for stage in slot.campaign.stages.iter().filter(|_| slot.has_campaign()) {
            let source = match &stage.source {
                StageSource::Own => Some(slot),
                StageSource::Recipe(name) => self.find_slot(name).map(|index| &self.slots[index]),
                StageSource::Kept(id) => of_kept(*id),
            };
            let draws_guns = stage.guns.is_empty() && source.is_some_and(|source| source.recipe.director().is_some());
            needs.extend(source.into_iter().chain(self.guns_of(&slot.campaign).filter(|_| draws_guns)));
            needs.extend(stage.guns.iter().copied().filter_map(of_kept));
        }
        let is_needed = |other: &&RecipeSlot| !other.is_ticked && needs.iter().any(|need| need.name == other.name);
        self.slots.iter().filter(is_needed).map(|other| format!("`{}`", other.name)).collect()
    }

    pub fn ships_campaign(&self, slot: &RecipeSlot) -> bool {
        slot.is_ticked && slot.has_campaign() && self.unticked_needs(slot).is_empty()
    }

    /// Says that a ticked recipe's campaign is left out of the pack, if it is.
    pub fn left_out_campaign(&self, slot: &RecipeSlot) -> Option<String> {
        let needs = Some(self.unticked_needs(slot)).filter(|needs| slot.is_ticked && !needs.is_empty())?;
        Some(format!("recipe `{}`: the pack can hold its campaign only if you tick {}", slot.name, listed(&needs, 4)))
    }
}
