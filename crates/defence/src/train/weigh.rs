//! Making the balance report.

use levelwright_core::Cancel;
use levelwright_learn::neat::Network;
use rayon::prelude::*;

use super::case::{Case, only};
use super::contest::column_means;
use crate::balance::{TowerBalance, UnitBalance};
use crate::{Balance, Layout, tidy};

/// What one case gives. Each list has a number for each offer or each tower.
struct Weighed {
    completion: f64,
    spent: Vec<f64>,
    alone: Vec<f64>,
    worth: Vec<f64>,
    damage: Vec<f64>,
    held_back: Vec<f64>,
}

impl Weighed {
    fn of(case: &Case, director: &Network) -> Self {
        let (world, counts) = (case.world(), case.buy(director.ask(case.view.for_hardest(), &mut Vec::new())));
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
        let alone = |offer| case.battle(&case.buy(&only(offer, counts.len())), 0).finish().completion;
        Self {
            completion,
            spent: counts
                .iter()
                .zip(&world.offers)
                .map(|(&count, offer)| f64::from(count) * f64::from(offer.cost))
                .collect(),
            alone: (0..counts.len()).map(alone).collect(),
            held_back: (0..worth.len()).map(without).collect(),
            worth,
            damage,
        }
    }
}

pub(super) fn balance(cases: &[Case], director: &Network, cancel: &Cancel) -> Option<Balance> {
    let weigh = |case| (!cancel.is_cancelled()).then(|| Weighed::of(case, director));
    let (weighed, first) = (cases.par_iter().map(weigh).collect::<Option<Vec<Weighed>>>()?, cases.first()?);
    let means = |list: fn(&Weighed) -> &Vec<f64>| column_means(&weighed.iter().map(list).cloned().collect::<Vec<_>>());
    let (spent, alone, worth) = (means(|one| &one.spent), means(|one| &one.alone), means(|one| &one.worth));
    let (damage, held_back) = (means(|one| &one.damage), means(|one| &one.held_back));
    let ratio = |part: f64, whole: f64| if whole > 0.0 { tidy(part / whole) } else { 0.0 };
    let for_sale = first.world().offers.iter().enumerate().filter(|(place, _)| first.prices[*place].is_some());
    let units = for_sale.map(|(place, offer)| UnitBalance {
        name: offer.name.to_string(),
        share: ratio(100.0 * spent[place], spent.iter().sum()),
        alone: tidy(alone[place]),
    });
    let towers = first.world().towers.iter().enumerate().map(|(place, tower)| TowerBalance {
        name: tower.name.to_string(),
        damage_per_cost: ratio(damage[place], worth[place]),
        holds_back: ratio(100.0 * held_back[place], worth[place]),
    });
    let completion = ratio(weighed.iter().map(|one| one.completion).sum(), weighed.len() as f64);
    Some(Balance { completion, units: units.collect(), towers: towers.collect() })
}
