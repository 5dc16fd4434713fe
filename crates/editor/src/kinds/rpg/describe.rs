//! Moves, matchups and the events of a battle, in words.

use levelwright_core::rounded;
use levelwright_rpg::{Ailment, Category, Event, Move, Npc, Target};

pub(super) fn describe_move(one: &Move) -> String {
    let chance = |percent: u32| if percent >= 100 { String::new() } else { format!(" ({percent}%)") };
    let mut lines =
        vec![format!("{}: {}, {}.", one.name, one.element, Category::NAMES[one.category as usize].to_lowercase())];
    lines.extend(one.is_damaging().then(|| format!("Power {}.", one.power)));
    lines.extend(
        (one.accuracy < 100 && one.target == Target::Opponent).then(|| format!("Hits {}% of the time.", one.accuracy)),
    );
    lines.extend((one.drain > 0).then(|| format!("Heals {}% of its damage.", one.drain)));
    lines.extend(
        one.inflicts.map(|it| format!("Inflicts {}{}.", Ailment::NAMES[it.ailment as usize], chance(it.chance))),
    );
    lines.extend(one.boosts.iter().map(|boost| {
        let whose = if boost.target == Target::User { "Own" } else { "The target's" };
        format!("{whose} {} {:+}{}.", boost.stat.label(), boost.stages, chance(boost.chance))
    }));
    lines.join(" ")
}

pub(super) fn describe_event(who: &Npc, event: Event) -> String {
    let what = match event {
        Event::Used { slot } => format!("uses {}", who.moves[slot].name),
        Event::Missed => "misses".to_owned(),
        Event::Hit { factor: 0.0, .. } => "is immune".to_owned(),
        Event::Hit { damage, factor: 1.0 } => format!("loses {damage} HP"),
        Event::Hit { damage, factor } => format!("loses {damage} HP (×{})", rounded(factor)),
        Event::Suffered { damage, ailment } => format!("loses {damage} HP to {}", Ailment::NAMES[ailment as usize]),
        Event::Healed { points } => format!("heals {points} HP"),
        Event::Cured => "is cured".to_owned(),
        Event::Afflicted(Ailment::Burn) => "is burnt".to_owned(),
        Event::Afflicted(Ailment::Poison) => "is poisoned".to_owned(),
        Event::Afflicted(Ailment::Paralysis) => "is paralysed".to_owned(),
        Event::Afflicted(Ailment::Sleep) => "falls asleep".to_owned(),
        Event::Afflicted(other) => format!("suffers {other}"),
        Event::Slept => "sleeps".to_owned(),
        Event::Woke => "wakes".to_owned(),
        Event::Staged { stat, stages } => format!("has {} {stages:+}", stat.label()),
        Event::Triggered(affix) => format!("sets off {}", affix.name()),
        Event::Fell => "falls".to_owned(),
    };
    format!("{} {what}.", who.name)
}

/// Describes an NPC's type matchups, as in "Weak to Tide, Crag ×4. Resists Rime."
pub(super) fn matchups(npc: &Npc) -> String {
    let sentence = |verb: &str, fits: fn(f64) -> bool| {
        let factors =
            npc.damage_taken.keys().map(|name| (name, npc.factor_against(name))).filter(|(_, factor)| fits(*factor));
        let names: Vec<String> = factors
            .map(|(name, factor)| if factor > 2.0 { format!("{name} ×{factor}") } else { name.clone() })
            .collect();
        (!names.is_empty()).then(|| format!("{verb} {}.", names.join(", ")))
    };
    let sentences = [
        sentence("Weak to", |factor| factor > 1.0),
        sentence("Resists", |factor| factor > 0.0 && factor < 1.0),
        sentence("Immune to", |factor| factor == 0.0),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
