//! Drawing until a level passes its checks, and saying why when none does.

use super::check::{RuleTally, Tally};
use super::{
    BuildError, Cancel, Check, Domain, LockedBy, Param, Problem, Rejected, Rejections, Schema, Settings, Values,
};

const MAX_BLAMED_DRAWS: usize = 100;

/// Builds the first draw of `seed` that `build` accepts. The rejected draws are counted in `rejections`.
pub fn reroll<T>(
    schema: &Schema,
    settings: &Settings,
    seed: u32,
    cancel: &Cancel,
    rejections: &mut Rejections,
    mut build: impl FnMut(&Values) -> Result<T, BuildError>,
) -> Result<T, Problem> {
    let attempts = schema.info.attempts;
    let mut values = Values::with_capacity(schema.params.len());
    let (mut blamed, mut failed_in_a_row, mut last_blame) = (0, 0, None);
    let mut varying = None;
    for attempt in 0.. {
        if failed_in_a_row == attempts {
            break;
        }
        cancel.check()?;
        match attempt {
            0 => settings.draw(schema, seed, attempt, &mut values),
            _ => settings.redraw(schema, seed, attempt, varying.get_or_insert_with(|| settings.varying()), &mut values),
        }
        match build(&values) {
            Ok(_) if cancel.is_cancelled() => return Err(cancel.reason()),
            Ok(built) => return Ok(built),
            Err(BuildError::Failed(problem)) => return Err(problem),
            // A draw that only breaks a rule shows that the checks can be passed, so it uses up none of their attempts.
            Err(BuildError::BrokeRules(rules)) => {
                rules.into_iter().for_each(|rule| rejections.add_broken(RuleTally { rule, draws: 1 }));
                (rejections.by_rules, blamed, failed_in_a_row) = (rejections.by_rules + 1, 0, 0);
                if rejections.by_rules >= schema.rule_attempts {
                    let sentence = explain_rules(schema, seed, rejections);
                    return Err(Problem::NoLevel { by_key: sentence.clone(), by_label: sentence });
                }
            }
            Err(BuildError::Rejected(Rejected { failure, blame })) => {
                failed_in_a_row += 1;
                rejections.add(Tally { nearest: failure, draws: 1 });
                blamed += usize::from(blame.is_some());
                last_blame = blame.or(last_blame);
                if let Some(sentence) = last_blame.take_if(|_| blamed == MAX_BLAMED_DRAWS.min(attempts)) {
                    return Err(Problem::NoLevel { by_key: sentence.clone(), by_label: sentence });
                }
            }
        }
    }
    let last_blame = last_blame.map(|sentence| format!(". In some, {sentence}")).unwrap_or_default();
    let explain = |name| explain(schema, settings, seed, rejections, name) + &last_blame;
    Err(Problem::NoLevel { by_key: explain(|param| param.key.clone()), by_label: explain(Param::full_label) })
}

fn explain_rules(schema: &Schema, seed: u32, rejections: &Rejections) -> String {
    let (kind, draws, broken) = (schema.info.name, rejections.by_rules, rejections.broken_rules());
    let unmet: Vec<String> =
        broken.iter().filter(|tally| tally.draws == draws).map(|tally| format!("`{}`", tally.rule)).collect();
    if !unmet.is_empty() {
        return format!("no {kind} met the rule {} in {draws} draws from seed {seed}", unmet.join(" or "));
    }
    let counts: Vec<String> =
        broken.iter().map(|RuleTally { rule, draws }| format!("{draws} broke `{rule}`")).collect();
    format!("no {kind} met every rule at once in {draws} draws from seed {seed}: {}", counts.join(", and "))
}

type Naming = fn(&Param) -> String;

fn explain(schema: &Schema, settings: &Settings, seed: u32, rejections: &Rejections, name: Naming) -> String {
    let tallies = rejections.most_common_first();
    let causes: Vec<String> = (tallies.iter())
        .map(|Tally { nearest, draws }| match draws {
            1 => format!("in one, {nearest}"),
            _ => format!("in the best of {draws}, {nearest}"),
        })
        .collect();
    let checks: Vec<&Check> = tallies.iter().map(|tally| tally.nearest.check).collect();
    format!(
        "no {} passed its checks in {} attempts from seed {seed}: {}. Look at: {}",
        schema.info.name,
        schema.info.attempts,
        causes.join("; "),
        relevant_settings(schema, settings, &checks, name).join(", "),
    )
}

/// Lists the settings that affect `checks`: locks first, then changed ranges, then a few others.
fn relevant_settings(schema: &Schema, settings: &Settings, checks: &[&Check], name: Naming) -> Vec<String> {
    const MAX_LISTED: usize = 12;
    const MIN_LISTED: usize = 5;
    let (mut locked, mut changed, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for (index, param) in schema.params.iter().enumerate() {
        let family = param.key.split('.').next().unwrap_or_default();
        if !checks.iter().any(|check| check.bears_on.contains(&family)) {
            continue;
        }
        let range = settings.ranges[index];
        let with_range = || format!("{} = {}", name(param), param.write_range(range));
        match settings.locks[index] {
            Some(lock) if lock.by == LockedBy::Layer => {
                let layer = format!("the locked {} layer", schema.info.layers[param.layer].key);
                if !locked.contains(&layer) {
                    locked.push(layer);
                }
            }
            Some(lock) => locked.push(format!("{} locked at {}", name(param), param.write(lock.value))),
            None if range != param.default || param.cell.is_some() => changed.push(with_range()),
            None if param.domain != Domain::Seed => others.push(with_range()),
            None => {}
        }
    }
    let mut named = [locked, changed].concat();
    others.truncate(MIN_LISTED.saturating_sub(named.len()));
    named.append(&mut others);
    if named.len() > MAX_LISTED {
        let more = named.split_off(MAX_LISTED).len();
        named.push(format!("and {more} more"));
    }
    named
}
