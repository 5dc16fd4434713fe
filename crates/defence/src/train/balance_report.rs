//! Making the balance report.

use levelwright_core::Cancel;
use levelwright_learn::neat::Network;
use rayon::prelude::*;

use super::case::{Case, one_hot};
use super::evolution::column_means;
use crate::balance::{TowerBalance, UnitBalance};
use crate::{Balance, Layout, to_hundredths};

/// The measurements of one case. Each list has a number for each spawn option or for each type of tower.
struct CaseMeasures {
    completion: f64,
    spent: Vec<f64>,
    alone: Vec<f64>,
    worth: Vec<f64>,
    damage: Vec<f64>,
    held_back: Vec<f64>,
}

impl CaseMeasures {
    fn of(case: &Case, director: &Network) -> Self {
        let (world, counts) = (case.world(), case.buy(director.ask(case.features.for_hardest(), &mut Vec::new())));
        let mut battle = case.battle(&counts, 0);
        let completion = battle.finish().completion;
        let (mut worth, mut damage) = (vec![0.0; world.towers.len()], vec![0.0; world.towers.len()]);
        case.layout.towers().for_each(|(_, built)| worth[built.tower] += f64::from(built.stats(world).cost));
        battle
            .damage()
            .filter_map(|(slot, dealt)| Some((case.layout.0[slot]?, dealt)))
            .for_each(|(built, dealt)| damage[built.tower] += dealt);
        let without = |tower: usize| {
            let rest = Layout(case.layout.0.iter().map(|built| built.filter(|built| built.tower != tower)).collect());
            if worth[tower] > 0.0 {
                case.with_layout(rest).battle(&counts, 0).finish().completion - completion
            } else {
                0.0
            }
        };
        let alone = |option| case.battle(&case.buy(&one_hot(option, counts.len())), 0).finish().completion;
        Self {
            completion,
            spent: counts
                .iter()
                .zip(&world.spawn_options)
                .map(|(&count, option)| f64::from(count) * f64::from(option.cost))
                .collect(),
            alone: (0..counts.len()).map(alone).collect(),
            held_back: (0..worth.len()).map(without).collect(),
            worth,
            damage,
        }
    }
}

pub(super) fn balance(cases: &[Case], director: &Network, cancel: &Cancel) -> Option<Balance> {
    let measure = |case| (!cancel.is_cancelled()).then(|| CaseMeasures::of(case, director));
    let (measures, first) = (cases.par_iter().map(measure).collect::<Option<Vec<CaseMeasures>>>()?, cases.first()?);
    let means =
        |list: fn(&CaseMeasures) -> &Vec<f64>| column_means(&measures.iter().map(list).cloned().collect::<Vec<_>>());
    let (spent, alone, worth) = (means(|one| &one.spent), means(|one| &one.alone), means(|one| &one.worth));
    let (damage, held_back) = (means(|one| &one.damage), means(|one| &one.held_back));
    let ratio = |part: f64, whole: f64| if whole > 0.0 { to_hundredths(part / whole) } else { 0.0 };
    let for_sale =
        first.world().spawn_options.iter().enumerate().filter(|(index, _)| first.brief.prices[*index].is_some());
    let units = for_sale.map(|(index, option)| UnitBalance {
        name: option.name.to_string(),
        share: ratio(100.0 * spent[index], spent.iter().sum()),
        alone: to_hundredths(alone[index]),
    });
    let towers = first.world().towers.iter().enumerate().map(|(index, tower)| TowerBalance {
        name: tower.name.to_string(),
        damage_per_cost: ratio(damage[index], worth[index]),
        holds_back: ratio(100.0 * held_back[index], worth[index]),
    });
    let completion = ratio(measures.iter().map(|one| one.completion).sum(), measures.len() as f64);
    Some(Balance { completion, units: units.collect(), towers: towers.collect() })
}
