//! What a designer should be told about a schedule.

use levelwright_core::{Checks, rounded};

use crate::composition::review;
use crate::params::Drawing;
use crate::planner::WavePlanner;
use crate::{Composition, Objective, Schedule, Wave, World};

pub(crate) fn report_problems(schedule: &Schedule, planner: &WavePlanner, drawing: &Drawing, checks: &mut Checks) {
    let world = &*planner.world;
    invulnerable(schedule, world).for_each(|sentence| checks.warn(sentence));
    review(schedule, &planner.outline, world, checks);
    let remarks =
        idle_resistances(world).chain(heavy_leak(schedule)).chain(unspendable(schedule, world, drawing.max_unspent));
    remarks.for_each(|sentence| checks.remark(sentence));
    if let Some(wave) = schedule.fatal_wave.filter(|_| drawing.must_be_beatable) {
        checks.warn(format!("no bot defender survives wave {wave}"));
    }
    out_of_reach(schedule, drawing.max_miss).into_iter().for_each(|sentence| checks.warn(sentence));
    if schedule.objective() == Objective::Hardest {
        return;
    }
    let mut passed_over = Vec::new();
    for ((number, wave), reading) in (1..).zip(&schedule.waves).zip(schedule.readings()) {
        let misses = |reading: f64| (reading - wave.target).abs() > drawing.max_miss;
        let figures = || format!("it gives {}%, and the target is {}%", rounded(reading), rounded(wave.target));
        if wave.has_pin() && misses(reading) {
            checks.remark(format!("the pinned wave {number} misses its target: {}", figures()));
        } else if schedule.composition != Composition::default()
            && reading < wave.target
            && misses(reading)
            && wave.predicted.is_some_and(misses)
            && beyond_reach(wave, drawing.max_miss).is_none()
        {
            passed_over.push((number, figures()));
        }
    }
    if let Some((number, figures)) = passed_over.first() {
        let others = and_others(passed_over.len() - 1, "does", "do");
        checks.remark(format!(
            "wave {number} misses its target{others}: {figures}. No proposal came nearer without costing lives"
        ));
    }
}

/// Returns the least and the most that the director's proposals gave, if the target is far from both.
fn beyond_reach(wave: &Wave, max_miss: f64) -> Option<[f64; 2]> {
    wave.in_reach.filter(|&[least, most]| wave.target < least - max_miss || wave.target > most + max_miss)
}

/// Names the first wave in which a few costly units take half of the lives, which its completion does not show.
fn heavy_leak(schedule: &Schedule) -> Option<String> {
    let lives = schedule.rules.lives;
    (1..).zip(&schedule.waves).find_map(|(number, wave)| {
        let outcome = wave.reference.as_ref()?;
        let lost = outcome.lives_lost.filter(|&lost| lost >= lives.div_ceil(2) && lost / 2 > outcome.leaks)?;
        let (lost, leaks) = (lost.min(lives), outcome.leaks);
        let leaked = if leaks == 1 { "one unit gets".to_owned() } else { format!("{leaks} units get") };
        Some(format!(
            "wave {number} takes {lost} of the reference defender's {lives} lives, though only {leaked} through"
        ))
    })
}

fn out_of_reach(schedule: &Schedule, max_miss: f64) -> Option<String> {
    let mut missed = (1..).zip(&schedule.waves).filter_map(|(number, wave)| {
        beyond_reach(wave, max_miss).map(|[least, most]| (number, wave.target, least, most))
    });
    let (number, target, least, most) = missed.next()?;
    let others = and_others(missed.count(), "is", "are");
    let [target, least, most] = [target, least, most].map(rounded);
    Some(format!(
        "the target of wave {number} is out of reach{others}: it is {target}%, and the director's proposals give {least}% to {most}%"
    ))
}

/// Returns a clause such as ", and so do 3 others", given the verb for one and for several.
pub(crate) fn and_others(count: usize, one: &str, several: &str) -> String {
    match count {
        0 => String::new(),
        1 => format!(", and so {one} one other"),
        count => format!(", and so {several} {count} others"),
    }
}

/// Names each unit that can come in this schedule and that no tower can hurt.
fn invulnerable<'a>(schedule: &'a Schedule, world: &'a World) -> impl Iterator<Item = String> + 'a {
    let attackers = || world.towers.iter().filter(|tower| tower.does_damage());
    let can_come = move |index: usize| {
        let is_sent =
            || schedule.waves.iter().flat_map(|wave| &wave.spawns).any(|spawn| spawn.unit == world.units[index].name);
        world.units[index].buyable || world.death_spawns.contains(&Some(index)) || is_sent()
    };
    let units = world.units.iter().enumerate().filter(move |_| attackers().next().is_some());
    units.filter(move |&(index, unit)| !attackers().any(|tower| tower.can_hurt(unit)) && can_come(index)).map(
        move |(_, unit)| {
            let name = &unit.name;
            match (attackers().any(|tower| tower.hits.reaches(unit.flies)), unit.flies) {
                (false, true) => {
                    format!("`{name}` flies, and no tower can hit it: set a tower's `hits` to air or both")
                }
                (false, false) => {
                    format!("`{name}` walks, and no tower can hit it: set a tower's `hits` to ground or both")
                }
                (true, _) => {
                    format!("no tower can hurt `{name}`, since it wholly resists the damage of each that can hit it")
                }
            }
        },
    )
}

/// Names each resistance to a type of damage that no tower does, which is often a slip of the pen.
fn idle_resistances(world: &World) -> impl Iterator<Item = String> {
    let known = || world.damage_types.iter().map(|known| known.name());
    let resisted = world.units.iter().flat_map(|unit| unit.resistances.keys().map(move |name| (&unit.name, name)));
    resisted.filter(move |(_, name)| known().all(|known| known != *name)).map(move |(unit, name)| {
        format!(
            "`{unit}` resists `{name}` damage, which no tower does: they do {}",
            known().collect::<Vec<_>>().join(", ")
        )
    })
}

/// Returns a sentence if the reference defender has bought all that there is, and its money piles up.
fn unspendable(schedule: &Schedule, world: &World, max_unspent: f64) -> Option<String> {
    let (last, share) = (schedule.waves.last()?, schedule.unspent_share());
    let layout = schedule.layout_at(schedule.waves.len() - 1, world);
    let is_complete =
        layout.free_slots().next().is_none() && layout.towers().all(|(_, built)| built.upgrade_price(world).is_none());
    let last_purchase = schedule.waves.iter().rposition(|wave| !wave.outcome().builds.is_empty())? + 1;
    (is_complete && share > max_unspent && last_purchase < schedule.waves.len()).then(|| {
        format!(
            "money cannot be spent after wave {last_purchase}: the reference bot has filled and upgraded every slot, and ends with {} unspent, {share:.0}% of its earnings",
            last.outcome().money
        )
    })
}
