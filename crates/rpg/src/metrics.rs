//! The metrics of an encounter.

use levelwright_core::{Basis, Metric, metrics};

use super::grammar::{Body, Grammar};
use super::{DamageFormula, Encounter, Npc, Tree};

/// More sums than this would crowd out the plots.
const MAX_SUMS: usize = 12;

metrics! {
    pub(super) struct Measures {
        /// The sum of the enemies' base stats and effort values.
        difficulty: ("Difficulty", "points"),
        /// The affixes of all the enemies.
        affix_count: ("Affixes", "affixes"),
        /// How much better an enemy's best type does against the player than the player's against it, on average. Each step doubles the damage.
        type_advantage: ("Type advantage", "steps"),
        /// The share of the player's HP that the enemies' best moves take in one turn.
        threat: ("Threat", "%"),
        /// The hits of the player's best moves that would beat every enemy, leaving out affixes that work once.
        toughness: ("Toughness", "hits"),
        /// The enemies' mean speed as a share of the player's.
        speed: ("Speed", "%"),
    }
}

impl Measures {
    pub fn of(encounter: &Encounter, damage: &DamageFormula) -> Self {
        let mean = |measure: &dyn Fn(&Npc, &Npc) -> f64, count: usize| {
            let sum = encounter
                .player
                .iter()
                .flat_map(|player| encounter.npcs.iter().map(|npc| measure(npc, player)))
                .sum::<f64>();
            (100.0 * sum / count.max(1) as f64).round() / 100.0 + 0.0
        };
        let best =
            |user: &Npc, target: &Npc| user.moves.iter().map(|one| damage.mean(user, one, target)).fold(0.0, f64::max);
        let count = encounter.npcs.len();
        Self {
            difficulty: encounter.difficulty().into(),
            affix_count: encounter.npcs.iter().map(|npc| npc.affixes.len()).sum::<usize>() as f64,
            type_advantage: mean(&|npc, player| steps(npc, player) - steps(player, npc), count),
            threat: mean(&|npc, player| 100.0 * best(npc, player) / f64::from(player.stats.hp), 1),
            toughness: mean(&|npc, player| f64::from(npc.stats.hp) / best(player, npc).max(1.0), 1),
            speed: mean(&|npc, player| 100.0 * f64::from(npc.stats.spe) / f64::from(player.stats.spe), count),
        }
    }
}

/// Returns the base-2 logarithm of the factor of the attacker's best type. An immunity counts as -3.
fn steps(attacker: &Npc, defender: &Npc) -> f64 {
    libm::log2(attacker.types.iter().map(|own| defender.factor_against(own)).fold(0.125, f64::max))
}

/// The rules of another game's grammar whose numbers are added up, so that its content can be plotted and tuned.
pub(super) struct Sums(Vec<String>);

impl Sums {
    pub fn of(grammar: &Grammar) -> Self {
        let draws_numbers =
            |&rule: &usize| grammar.rules()[rule].alternatives.iter().any(|one| matches!(one.body, Body::Range { .. }));
        let mut names: Vec<String> = Vec::new();
        for name in std::iter::once(0).chain(grammar.below(0)).filter(draws_numbers).map(|rule| grammar.name_of(rule)) {
            if names.len() < MAX_SUMS && names.iter().all(|known| known.to_lowercase() != name.to_lowercase()) {
                names.push(name.to_owned());
            }
        }
        Self(names)
    }

    pub fn declare(&self) -> impl Iterator<Item = Metric> {
        let metric =
            |key: String, label: String, unit, help: String| Metric { key, label, unit, help, basis: Basis::Measured };
        let size = metric("tree_size".into(), "Tree size".into(), "nodes".to_owned(), "The nodes of the tree.".into());
        let sums = self.0.iter().map(move |name| {
            metric(
                format!("sum_{}", name.to_lowercase()),
                name.clone(),
                "in all".to_owned(),
                format!("The sum of the numbers that the rule {name} drew."),
            )
        });
        sums.chain([size])
    }

    pub fn measure(&self, tree: Option<&Tree>) -> impl Iterator<Item = f64> {
        let nodes = move || tree.into_iter().flat_map(Tree::nodes);
        let sum = move |name: &String| {
            nodes()
                .filter(|node| node.name == *name)
                .filter_map(Tree::number)
                .fold(0.0, |sum, number| sum + number as f64)
        };
        self.0.iter().map(sum).chain([nodes().count() as f64])
    }
}
