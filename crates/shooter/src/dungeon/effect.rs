//! What one of the designer's own objects does to the player.

use levelwright_core::{Declaration, Problem, Range, Scope, Subset, choices, parameters};
use serde::{Deserialize, Serialize};

choices! {
    /// What an [`Effect`] does.
    #[non_exhaustive]
    pub enum EffectKind {
        /// It does nothing. No level holds such an effect.
        None = "none",
        /// It takes `amount` health from a player who is on its tile.
        Damage = "damage",
        /// It makes a player on its tile `amount` percent slower, and at most 90.
        Slow = "slow",
        /// It gives `amount` health to a player who is hurt.
        Heal = "heal",
        /// It gives `amount` rounds to a player who has room for them.
        Ammo = "ammo",
        /// It adds `amount` percent to one of move speed, reload speed, health and damage, as a chest does.
        Upgrade = "upgrade",
    }
}

/// What an object does to the player. Enemies are not affected.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Effect {
    /// What it does.
    pub kind: EffectKind,
    /// How much it does, in the unit that `kind` gives.
    pub amount: f64,
    /// The seconds until it acts again. Damage with a delay of 0 is dealt only once.
    pub delay: f64,
    /// How often it can heal, give ammo or upgrade.
    pub stock: u32,
    /// The gems that each use costs. An object with a price is a shop's ware, and is used only when it is bought.
    pub price: u32,
    /// Whether the player cannot see it until it has acted. Only traps can be hidden.
    pub hidden: bool,
}

fn with_effect(kinds: &[EffectKind]) -> Scope {
    let subset = Subset::of(kinds.iter().map(|&kind| kind as u8)).expect("it lists at least one");
    Scope::default().used_when("effect", Range::Among(subset))
}

const GIFTS: &[EffectKind] = &[EffectKind::Heal, EffectKind::Ammo, EffectKind::Upgrade];
const TRAPS: &[EffectKind] = &[EffectKind::Damage, EffectKind::Slow];

parameters! {
    pub(super) struct EffectCells {
        /// What it does to the player. An object with an effect is never solid.
        effect: EffectKind = Declaration::choice("Effect", EffectKind::NAMES).at(EffectKind::None).constant(),
        /// Health for `damage` and `heal`, rounds for `ammo`, and percent for `slow` and `upgrade`.
        amount: f64 = Declaration::real("Amount", 0, 100_000).at(15).track_to(100).constant().within(with_effect(&[GIFTS, TRAPS].concat())),
        /// The time until it acts again. Damage with a delay of 0 is dealt only once, as by a mine.
        delay: f64 = Declaration::real("Delay", 0, 600).unit("s").at(1).track_to(10).constant()
            .within(with_effect(&[GIFTS, &[EffectKind::Damage]].concat())),
        /// How often it can be used.
        stock: u32 = Declaration::whole("Stock", 1, 1000).at(1).track_to(10).constant().within(with_effect(GIFTS)),
        /// With a price it is a shop's ware, which the player buys with the key for chests.
        price: u32 = Declaration::whole("Price", 0, 100_000).unit("gems").at(0).track_to(30).constant().within(with_effect(GIFTS)),
        /// Neither people nor bots see it until they have stepped on it.
        hidden: bool = Declaration::flag("Hidden").at(false).constant().within(with_effect(TRAPS)),
    }
}

impl EffectCells {
    pub fn into_effect(self) -> Option<Effect> {
        let Self { effect: kind, amount, delay, stock, price, hidden } = self;
        let is_trap = TRAPS.contains(&kind);
        let (stock, price) = if is_trap { (1, 0) } else { (stock, price) };
        (kind != EffectKind::None).then_some(Effect { kind, amount, delay, stock, price, hidden: hidden && is_trap })
    }
}

impl Effect {
    /// Whether it harms or hinders the player.
    pub fn is_trap(&self) -> bool {
        TRAPS.contains(&self.kind)
    }

    /// The share of their speed that a player on its tile keeps.
    pub(crate) fn speed_kept(&self) -> f32 {
        if self.kind == EffectKind::Slow { (1.0 - self.amount as f32 / 100.0).max(0.1) } else { 1.0 }
    }

    pub(super) fn validate(&self) -> Result<(), Problem> {
        let (stock, price) = (self.stock.into(), self.price.into());
        let numbers = [("amount", self.amount), ("delay", self.delay), ("stock", stock), ("price", price)];
        super::own_objects::TABLE.validate_numbers(&numbers)
    }
}
