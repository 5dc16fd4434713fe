//! The densities that placement rules take the place of.

use super::{Dungeon, DungeonGenerator, Object, ObjectKind};

/// A parameter that a rule has put out of use.
struct Overruled<'a> {
    key: String,
    rule: &'a str,
    /// The kinds of object that the density is of. Without any it is of enemies.
    kinds: Vec<ObjectKind>,
}

impl DungeonGenerator {
    fn overruled(&self) -> Vec<Overruled<'_>> {
        if self.placement.is_empty() {
            return Vec::new();
        }
        let own = self
            .own_kinds()
            .iter()
            .map(|own| (format!("objects.{}.tiles_per_object", own.kind.name()), own.kind.clone()));
        let built_in = [ObjectKind::Obstacle, ObjectKind::Chest, ObjectKind::Nest]
            .map(|kind| (format!("tiles_per_{}", kind.name()), kind));
        let of_objects =
            built_in.into_iter().chain(own).map(|(key, kind)| (key, self.placement.rule_for_object(&kind), vec![kind]));
        let others = [
            ("tiles_per_buff".to_owned(), self.placement.rule_for_packs(), vec![ObjectKind::Health, ObjectKind::Ammo]),
            ("tiles_per_enemy".to_owned(), self.placement.rule_for_enemies(), Vec::new()),
        ];
        of_objects.chain(others).filter_map(|(key, rule, kinds)| Some(Overruled { key, rule: rule?, kinds })).collect()
    }

    pub(super) fn why_overruled(&self, key: &str) -> Option<String> {
        let density = if key == "health_share" { "tiles_per_buff" } else { key };
        let Overruled { rule, .. } = self.overruled().into_iter().find(|own| own.key.eq_ignore_ascii_case(density))?;
        Some(format!("`{key}` has no effect, since the placement rule `{rule}` takes its place"))
    }

    /// Returns each overruled density as the level has it, since the director reads them.
    pub(super) fn counted_densities(&self, dungeon: &Dungeon) -> Vec<(String, f64)> {
        let counted = |Overruled { key, kinds, .. }| {
            let is_counted = |object: &&Object| kinds.contains(&object.kind);
            let count = if kinds.is_empty() {
                dungeon.enemies.len()
            } else {
                dungeon.objects.iter().filter(is_counted).count()
            };
            (key, (dungeon.tiles.walkable.count() / count.max(1)) as f64)
        };
        self.overruled().into_iter().map(counted).collect()
    }
}
