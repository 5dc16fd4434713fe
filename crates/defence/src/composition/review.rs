//! Measuring a schedule's variety, and naming the rules that contradict each other or that a wave breaks.

use levelwright_core::{Checks, rounded};

use super::brief::{Demand, Duty, MOST_UNSPENT};
use super::{Composition, Outline};
use crate::warnings::and_others;
use crate::{Schedule, Wave, World};

/// Whole units seldom make up a theme's share exactly, so a wave may fall short of it by this many points.
const THEME_SLACK: f64 = 10.0;

/// What one wave spends on each unit.
struct Spending(Vec<f64>);

impl Spending {
    /// Returns the units that get most. There are several after a tie.
    fn leads(&self) -> impl Iterator<Item = usize> {
        let most = self.0.iter().copied().fold(0.0, f64::max);
        (0..self.0.len()).filter(move |&unit| most > 0.0 && self.0[unit] == most)
    }

    fn share(&self, unit: usize) -> f64 {
        100.0 * self.0[unit] / self.0.iter().sum::<f64>().max(1.0)
    }
}

/// What each wave of a schedule spends on each unit.
pub(crate) struct Variety(Vec<Spending>);

/// A unit that leads several waves in a row.
struct Run {
    unit: usize,
    /// The index of the run's last wave.
    last: usize,
    length: u32,
}

impl Variety {
    pub fn of(schedule: &Schedule) -> Self {
        Self(schedule.waves.iter().map(|wave| Spending(wave.spending(&schedule.units))).collect())
    }

    /// Leaves out the first waves, unless they are all that there is.
    pub fn after(mut self, opening: usize) -> Self {
        self.0.drain(..if self.0.len() > opening { opening } else { 0 });
        self
    }

    /// Returns the mean number of types of unit in a wave.
    pub fn mean_types(&self) -> f64 {
        self.0.iter().flat_map(|wave| &wave.0).filter(|&&spent| spent > 0.0).count() as f64 / self.0.len() as f64
    }

    /// Returns the percentage of the waves that spend more than `percent` on one unit.
    pub fn waves_over(&self, percent: f64) -> f64 {
        let is_over = |wave: &&Spending| wave.leads().any(|unit| wave.share(unit) > percent + 1e-9);
        100.0 * self.0.iter().filter(is_over).count() as f64 / self.0.len() as f64
    }

    pub fn longest_lead(&self) -> u32 {
        self.longest_run(|_| true).map_or(0, |run| run.length)
    }

    /// Returns the percentage of all the spending that goes to a unit.
    pub fn share(&self, unit: usize) -> f64 {
        100.0 * self.0.iter().map(|wave| wave.0[unit]).sum::<f64>()
            / self.0.iter().flat_map(|wave| &wave.0).sum::<f64>().max(1.0)
    }

    /// Only the waves at the indices that `counts` accepts are part of a run.
    fn longest_run(&self, counts: impl Fn(usize) -> bool) -> Option<Run> {
        let (mut runs, mut longest) = (Vec::<Run>::new(), None::<Run>);
        for (last, wave) in self.0.iter().enumerate() {
            let length = |unit| 1 + runs.iter().find(|run| run.unit == unit).map_or(0, |run| run.length);
            runs = wave.leads().filter(|_| counts(last)).map(|unit| Run { unit, last, length: length(unit) }).collect();
            for run in &runs {
                if longest.as_ref().is_none_or(|longest| run.length > longest.length) {
                    longest = Some(Run { ..*run });
                }
            }
        }
        longest
    }
}

/// Rules that no schedule can keep are warnings. A rule that gave way in some wave is a remark.
pub(crate) fn review(schedule: &Schedule, outline: &Outline, world: &World, checks: &mut Checks) {
    let (rules, count) = (&outline.rules, schedule.waves.len() as u32);
    let contradictions = contradictions(rules, world, count);
    contradictions.iter().for_each(|sentence| checks.warn(sentence.clone()));
    if *rules != Composition::default() {
        let found = breaches(schedule, outline, world, !contradictions.is_empty());
        found.into_iter().for_each(|sentence| checks.remark(sentence));
    }
    for (number, wave) in (1..).zip(&schedule.waves).filter(|(_, wave)| wave.has_pin()) {
        pin_breaches(number, wave, outline, world).into_iter().for_each(|sentence| checks.remark(sentence));
    }
    absences(outline, world, count).into_iter().for_each(|sentence| checks.remark(sentence));
}

fn contradictions(rules: &Composition, world: &World, waves: u32) -> Vec<String> {
    let Composition { max_share, max_lead, max_types, feature_share, debut_gap, debut_share, boss_every, .. } = *rules;
    let regulars = world.units.iter().filter(|unit| unit.is_regular()).count() as u32;
    let (most, mut found) = (rounded(max_share), Vec::new());
    let needed = (100.0 / max_share - 1e-9).ceil() as u32;
    if max_types > 0 && max_types < needed {
        found.push(format!("`max_share` and `max_types` contradict each other: at {most}% for one unit a wave needs {needed} types, and it may have {max_types}"));
    } else if regulars < needed && max_share < 100.0 {
        found.push(format!("`max_share` cannot be kept: at {most}% for one unit a wave needs {needed} types, and the table has {regulars} for sale"));
    }
    if max_lead > 0 && max_lead < waves && regulars < 2 {
        found.push("`max_lead` cannot be kept: it takes two units for sale to change the lead".to_owned());
    }
    for (key, share) in
        [("feature_share", feature_share), ("debut_share", if debut_gap > 0 { debut_share } else { 0.0 })]
    {
        if share > max_share {
            found.push(format!(
                "`{key}` and `max_share` contradict each other: one unit is to get {}%, and may get {most}%",
                rounded(share)
            ));
        }
        if share > 0.0 && max_types == 1 {
            found.push(format!(
                "`{key}` and `max_types` contradict each other: a unit is to get part of a wave that has only one type"
            ));
        }
    }
    let beside_debut = max_share * f64::from(max_types.saturating_sub(1));
    if debut_gap > 0 && max_types >= needed.max(2) && debut_share + beside_debut < 100.0 - 1e-9 {
        found.push(format!(
            "`debut_share`, `max_share` and `max_types` contradict each other: a new unit gets {}% of its wave, and the others may get only {}%",
            rounded(debut_share),
            rounded(beside_debut)
        ));
    }
    if let Some(wave) = (1..=waves)
        .find(|wave| boss_every > 0 && wave.is_multiple_of(boss_every) && rules.boss_of(*wave, world).is_none())
    {
        found.push(format!(
            "`boss_every` asks for a boss in wave {wave}, and none is for sale by then: tick `boss` for a buyable unit"
        ));
    }
    if boss_every == 1 && waves > 1 {
        found.push("`boss_every` is 1, which leaves no wave for a breather".to_owned());
    }
    for (theme, members) in world.themes.iter().zip(&world.theme_members) {
        let members: Vec<usize> = members.iter().copied().filter(|&unit| world.units[unit].is_regular()).collect();
        let (name, share) = (&theme.name, rounded(theme.share));
        if members.is_empty() {
            continue;
        }
        if theme.share > max_share * members.len() as f64 {
            let together = rounded(max_share * members.len() as f64);
            found.push(format!("the theme `{name}` and `max_share` contradict each other: its units are to get {share}%, and may get {together}%"));
        } else if theme.every == 1 && max_lead > 0 && members.len() == 1 && theme.share >= 50.0 {
            let unit = &world.units[members[0]].name;
            found.push(format!(
                "the theme `{name}` and `max_lead` contradict each other: `{unit}` would lead every wave"
            ));
        }
    }
    found
}

/// The opening waves, in which too few units have been shown to keep a rule, break none.
fn breaches(schedule: &Schedule, outline: &Outline, world: &World, has_contradiction: bool) -> Vec<String> {
    let (rules, variety, mut found) = (&outline.rules, Variety::of(schedule), Vec::new());
    let choices = |index: usize| {
        let wave = index as u32 + 1;
        (0..world.units.len())
            .filter(|&unit| outline.is_on_sale(unit, wave) && outline.debut_of(wave) != Some(unit))
            .count()
    };
    let cause = |index: usize| match schedule.waves[index].has_pin() {
        true => "as it is pinned",
        false if has_contradiction => "since not all of the rules can be kept",
        false => "since its budget buys too little else",
    };
    let mut over = variety.0.iter().enumerate().filter_map(|(index, wave)| {
        let unit = wave.leads().find(|&unit| wave.share(unit) > rules.max_share + 1e-6)?;
        (choices(index) as f64 * rules.max_share >= 100.0).then_some((index, unit))
    });
    if let Some((index, unit)) = over.next() {
        let (share, name) = (variety.0[index].share(unit).ceil(), &world.units[unit].name);
        let others = and_others(over.count(), "does", "do");
        found.push(format!(
            "wave {} breaks `max_share`{others}: it spends {share}% on `{name}`, {}",
            index + 1,
            cause(index)
        ));
    }
    let longest =
        variety.longest_run(|index| choices(index) > 1).filter(|run| rules.max_lead > 0 && run.length > rules.max_lead);
    found.extend(longest.map(|Run { unit, last, length }| {
        let (name, first) = (&world.units[unit].name, last as u32 + 2 - length);
        format!("waves {first} to {} break `max_lead`: `{name}` leads all {length}", last + 1)
    }));
    found
}

/// Names the rules about types, bosses, first showings and themes that give way to a wave's pin.
fn pin_breaches(number: u32, wave: &Wave, outline: &Outline, world: &World) -> Vec<String> {
    let (rules, spending, mut found) = (&outline.rules, Spending(wave.spending(&world.units)), Vec::new());
    let sent: Vec<usize> = (0..world.units.len()).filter(|&unit| spending.0[unit] > 0.0).collect();
    let name = |unit: usize| &world.units[unit].name;
    if rules.max_types > 0 && sent.len() > rules.max_types as usize {
        found.push(format!("breaks `max_types`: it has {} types", sent.len()));
    }
    for &unit in &sent {
        let own = &world.units[unit];
        if own.boss && rules.boss_every > 0 && !number.is_multiple_of(rules.boss_every) {
            found.push(format!("breaks `boss_every`: it has the boss `{}`", own.name));
        } else if own.is_regular() && rules.debut_gap > 0 && !outline.is_on_sale(unit, number) {
            found.push(format!("sends `{}` before its first showing", own.name));
        }
    }
    if let Some(Demand { duty, units, .. }) = outline.fixed_demand(number, wave.budget) {
        let spent: f64 = units.iter().map(|&unit| spending.0[unit]).sum();
        let share: f64 = units.iter().map(|&unit| spending.share(unit)).sum();
        found.extend(match duty {
            Duty::Boss if spent == 0.0 => Some(format!("lacks its boss `{}`", name(units[0]))),
            Duty::Debut if spent == 0.0 => Some(format!("lacks the first showing of `{}`", name(units[0]))),
            Duty::Debut if 100.0 * spent > rules.debut_share * f64::from(wave.budget) + 1e-6 => {
                Some(format!("breaks `debut_share`: it spends {}% on the new `{}`", share.ceil(), name(units[0])))
            }
            Duty::Theme(theme) if share < world.themes[theme].share - THEME_SLACK => {
                Some(format!("spends only {}% on its theme `{}`", share.floor(), world.themes[theme].name))
            }
            _ => None,
        });
    }
    let spent: f64 = spending.0.iter().sum();
    if !wave.pinned && spent < (1.0 - MOST_UNSPENT) * f64::from(wave.budget) {
        found.push(format!("spends only {spent} of {}, since the rules leave too little to buy", wave.budget));
    }
    found.into_iter().map(|clause| format!("the pinned wave {number} {clause}")).collect()
}

/// Names the units and themes that the rules leave out of the schedule.
fn absences(outline: &Outline, world: &World, waves: u32) -> Vec<String> {
    let (rules, mut found) = (&outline.rules, Vec::new());
    for (index, unit) in world.units.iter().enumerate().filter(|(_, unit)| unit.buyable && unit.unlock_wave <= waves) {
        if unit.boss && rules.boss_every == 0 {
            found.push(format!("the boss `{}` never comes, since `boss_every` is not set", unit.name));
        } else if unit.boss && (1..=waves).all(|wave| rules.boss_of(wave, world) != Some(index)) {
            // A schedule that ends before its first boss leaves out nothing in particular.
            found.extend((rules.boss_every <= waves).then(|| {
                format!(
                    "the boss `{}` never comes, since cheaper bosses take each boss wave that it could have",
                    unit.name
                )
            }));
        } else if !unit.boss && rules.debut_gap > 0 && !outline.is_on_sale(index, waves) {
            found.push(format!(
                "`{}` is never shown: at a `debut_gap` of {}, no ordinary wave with a budget of {} or more is left for it",
                unit.name,
                rules.debut_gap,
                (f64::from(unit.cost) * 100.0 / rules.debut_share).ceil()
            ));
        }
    }
    for (index, theme) in world.themes.iter().enumerate() {
        let mut own = (1..=waves).filter(|&wave| outline.theme_of(wave) == Some(index)).peekable();
        if !world.theme_members[index].iter().any(|&unit| world.units[unit].is_regular()) {
            found.push(format!("the theme `{}` has no unit that is for sale", theme.name));
        } else if own.peek().is_none() && theme.first_wave <= waves {
            found.push(format!(
                "the theme `{}` never comes, since a boss, a breather or another theme takes each of its waves",
                theme.name
            ));
        } else if let Some(wave) = own.find(|&wave| outline.members_on_sale(index, wave).next().is_none()) {
            found.push(format!(
                "wave {wave} lacks its theme `{}`, since none of the theme's units has been shown by then",
                theme.name
            ));
        }
    }
    found
}
