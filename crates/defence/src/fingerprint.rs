//! The hash by which a director knows the tables and the lane that it was trained on.

use levelwright_core::{Param, TableSchema, ToValues, Value};

use crate::rules::RULES;
use crate::towers::TOWERS;
use crate::units::{SUBWAVES, UNITS};
use crate::{DamageType, World};

impl World {
    /// Hashes the numbers that a director learns from. It omits columns at their default, so adding one is harmless.
    pub fn fingerprint(&self) -> String {
        let mut text = format!("{:?} {:?} {:?}", self.lane.path, self.lane.slots, self.death_spawns);
        if !self.lane.branches.is_empty() {
            text += &format!("{:?}", self.lane.routes());
        }
        for unit in &self.units {
            let resistances = unit.resistances.iter().map(|(name, share)| format!("{name}:{share},"));
            text.extend(changed_cells(&UNITS, unit.to_values(), &[]).chain(resistances).chain([";".to_owned()]));
        }
        for tower in self.tiers.iter().flatten() {
            // Stored directors have the type of damage hashed just before the targeting.
            let (mut values, split) = (tower.to_values(), TOWERS.column("targeting").expect("towers have it"));
            let damage_type =
                (tower.damage_type != DamageType::Physical).then(|| format!("damage_type={},", tower.damage_type));
            let later = values.split_off(split);
            let later = TOWERS.columns[split..].iter().zip(later).filter_map(changed_cell);
            text.extend(changed_cells(&TOWERS, values, &[]).chain(damage_type).chain(later).chain([";".to_owned()]));
        }
        for subwave in &self.subwaves {
            text.extend(changed_cells(&SUBWAVES, subwave.to_values(), &[]).chain([";".to_owned()]));
        }
        text.extend(changed_cells(&RULES, self.rules.to_values(), &["lives", "refund"]).chain([";".to_owned()]));
        text.extend(
            self.spawn_options
                .iter()
                .flat_map(|option| &option.members)
                .map(|one| format!("{}@{},", one.unit, one.time)),
        );
        format!("{:012x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 16)
    }
}

/// Writes the cells that differ from their column's default, apart from those of the `ignored` columns.
fn changed_cells<'a>(
    schema: &'a TableSchema,
    values: Vec<Value>,
    ignored: &'a [&str],
) -> impl Iterator<Item = String> + 'a {
    schema
        .columns
        .iter()
        .zip(values)
        .filter(|(column, _)| !ignored.contains(&column.key.as_str()))
        .filter_map(changed_cell)
}

fn changed_cell((column, value): (&Param, Value)) -> Option<String> {
    (column.default.lowest() != value).then(|| format!("{}={},", column.key, column.write(value)))
}
