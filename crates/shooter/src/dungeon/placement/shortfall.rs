//! Says why a rule could not be kept, by naming what left it no room.

use std::collections::BTreeMap;

use super::area::{Furnished, Placed};
use super::placer::{Placer, Shortfall};
use super::table::ANY_DISTANCE;
use crate::dungeon::mask::Mask;

/// Something that closes tiles to a rule, in words that come before "leaves". The rule's own things have none.
struct Cause {
    words: String,
    closed: Mask,
}

pub(super) fn explain(placer: &Placer, furnished: Furnished, free: &Mask, shortfall: &Shortfall) -> String {
    let (rule, terrain) = (placer.allowance.rule, furnished.terrain);
    let &Shortfall::NoRoom { room, missing } = shortfall else {
        return format!("the rule `{}` cannot be kept: its budget of threat buys none of its enemies", rule.name);
    };
    let is_source = |thing: &Placed| rule.near.has(thing.sort) && thing.rule != Some(&rule.name);
    let needs_source = rule.has_distance() && rule.landmarks.is_empty() && rule.distance.high < ANY_DISTANCE.into();
    if needs_source && !furnished.things().any(|thing| is_source(&thing)) {
        let mend = "nothing that `near` names is there yet, so put a rule that places it above this one";
        return format!("the rule `{}` cannot be kept: {mend}", rule.name);
    }
    let floor = room.map_or_else(|| terrain.floor.clone(), |own| terrain.floor_of_rooms(|room| room == own));
    let causes = causes(placer, furnished, free);
    let freed_by = |index: usize| {
        let others = causes.iter().enumerate().filter(|&(other, _)| other != index);
        others.fold(floor.and(&causes[index].closed), |tiles, (_, cause)| tiles.without(&cause.closed)).count()
    };
    let freed: Vec<usize> = (0..causes.len()).map(freed_by).collect();
    // The first cause without which all would fit is to blame, and other rules come first.
    let most = freed.iter().copied().max().unwrap_or(0);
    let culprit = freed.iter().position(|&tiles| tiles > 0 && tiles >= missing.min(most));
    let place = room.map(|room| format!(" in {}", terrain.name_of(room))).unwrap_or_default();
    let cause = match culprit {
        Some(index) if causes[index].words.is_empty() => {
            format!("its tiles{place} are full, with {missing} still to place")
        }
        Some(index) => format!("{} leaves it too little room{place}", causes[index].words),
        None => format!("too little floor{place} meets all of its conditions at once"),
    };
    format!("the rule `{}` cannot be kept: {cause}", rule.name)
}

fn causes(placer: &Placer, furnished: Furnished, free: &Mask) -> Vec<Cause> {
    let (allowance, terrain) = (&placer.allowance, furnished.terrain);
    let mut by_rules: BTreeMap<&str, Mask> = BTreeMap::new();
    let taken = furnished.things().filter_map(|thing| Some((&**thing.rule?, terrain.mask_of([thing.at]))));
    for (rule, tiles) in allowance.bans.0.iter().map(|ban| (&*ban.rule.name, ban.tiles.clone())).chain(taken) {
        by_rules.entry(rule).and_modify(|all| *all = all.or(&tiles)).or_insert(tiles);
    }
    let ruled = terrain.mask_of(furnished.things().filter(|thing| thing.rule.is_some()).map(|thing| thing.at));
    let own = by_rules.remove(&*allowance.rule.name);
    let cause = |words: &str, closed: &Mask| Cause { words: words.to_owned(), closed: closed.clone() };

    let mut causes: Vec<Cause> =
        by_rules.iter().map(|(rule, closed)| cause(&format!("the rule `{rule}`"), closed)).collect();
    causes.extend(allowance.too_safe.iter().map(|closed| cause("`safe_distance`", closed)));
    let spacing = if allowance.rule.cells.spacing > 1 { "its own `spacing`" } else { "its own `group`" };
    causes.push(cause(spacing, &own.iter().fold(placer.crowded.clone(), |crowded, own| crowded.without(own))));
    causes.extend(allowance.rule.conditions().map(|condition| {
        cause(
            &format!("its own `{}`", condition.key()),
            &terrain.floor.without(&furnished.meeting(allowance.rule, condition)),
        )
    }));
    causes.push(cause("what stands there already", &terrain.floor.without(free).without(&ruled)));
    causes.extend(allowance.doorways.iter().map(|closed| cause("keeping the doorways clear", closed)));
    causes.extend(own.iter().map(|closed| cause("", closed)));
    causes
}
