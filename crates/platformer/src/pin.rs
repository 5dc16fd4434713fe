//! Platforms that the designer has pinned, and that rerolls build round.

use levelwright_core::{KindPin, NameVisitor, Problem};
use petgraph::Direction::Outgoing;
use serde::{Deserialize, Serialize};

use super::content::MAX_PLATFORMS;
use super::course::{Course, Keys};
use super::{Platform, PlatformKind, Platformer};

/// A pinned platform. The main path visits its own pins in their order, and each other pin gets a side path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Pin {
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_start: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_reward: bool,
    /// For a teleporter, the id of the pinned one that it leads to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partner: Option<u32>,
    pub platform: Platform,
}

impl KindPin for Pin {
    fn validate_all(pins: &mut [Self]) -> Result<(), Problem> {
        let pins = &*pins;
        let refuse = |cause: &str| Err(Problem::Invalid(format!("`pins` {cause}")));
        let count = |is: &dyn Fn(&Self) -> bool| pins.iter().filter(|pin| is(pin)).count();
        if pins.len() > MAX_PLATFORMS / 2 {
            return refuse(&format!("is past the limit of {}", MAX_PLATFORMS / 2));
        }
        if count(&|pin| pin.is_start) > 1
            || count(&Self::is_goal) > 1
            || count(&|pin| pin.is_start && pin.is_goal()) > 0
        {
            return refuse("can have one start and one goal, which differ");
        }
        for Self { platform, partner, .. } in pins {
            platform
                .validate()
                .map_err(|problem| Problem::Invalid(format!("the pin with the id {}: {problem}", platform.id)))?;
            if count(&|other| other.platform.id == platform.id) > 1 {
                return refuse(&format!("has the id {} twice", platform.id));
            }
            let leads_back = |other: &Self| Some(other.platform.id) == *partner && other.partner == Some(platform.id);
            if partner.is_some() && (count(&leads_back) != 1 || *partner == Some(platform.id)) {
                return refuse(&format!("lacks the partner of the teleporter with the id {}", platform.id));
            }
        }
        Ok(())
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        self.platform.visit_names(visitor);
    }
}

impl Pin {
    /// Whether this pin is of `platform`. It compares geometry, because ids are unique only within one level.
    pub fn holds(&self, platform: &Platform) -> bool {
        self.platform.top == platform.top && self.platform.outline == platform.outline
    }

    pub(super) fn is_goal(&self) -> bool {
        self.platform.kind == PlatformKind::Goal
    }
}

impl Platformer {
    /// The indices of this level's pinned platforms, and the pins that come from other levels.
    #[doc(hidden)]
    pub fn split_pins(&self, pins: &[Pin]) -> (Vec<usize>, Vec<Pin>) {
        let (mut here, mut elsewhere) = (Vec::new(), Vec::new());
        for pin in pins {
            match self.platforms.iter().position(|platform| pin.holds(platform)) {
                Some(index) => here.push(index),
                None => elsewhere.push(pin.clone()),
            }
        }
        let ids: Vec<u32> = elsewhere.iter().map(|pin| pin.platform.id).collect();
        elsewhere.iter_mut().for_each(|pin| pin.partner = pin.partner.filter(|partner| ids.contains(partner)));
        (here, elsewhere)
    }

    /// The pins with one platform, and its teleporter's other end, added or taken out.
    #[doc(hidden)]
    pub fn with_pinned(&self, index: usize, is_pinned: bool, pins: &[Pin]) -> Vec<Pin> {
        let (mut here, elsewhere) = self.split_pins(pins);
        here.retain(|&other| other != index && Some(other) != self.partner_of(index));
        here.extend(is_pinned.then_some(index));
        self.pins(here, &elsewhere)
    }

    /// Makes pins for the platforms at these indices, and for their teleporters' other ends, in the order in
    /// which a player comes to them. Those of `others` that do not clash with them stay.
    pub(super) fn pins(&self, mut indices: Vec<usize>, others: &[Pin]) -> Vec<Pin> {
        indices.extend(indices.clone().into_iter().filter_map(|index| self.partner_of(index)));
        let moves = Course::of(self).move_counts(self.start, Outgoing, Keys::ALL);
        indices.sort_by_key(|&index| (moves[index].unwrap_or(u32::MAX), index));
        indices.dedup();
        let pin = |&index: &usize| Pin {
            is_start: index == self.start,
            has_reward: self.rewards.contains(&index),
            partner: self.partner_of(index).map(|other| self.platforms[other].id),
            platform: self.platforms[index].clone(),
        };
        let mut pins: Vec<Pin> = indices.iter().map(pin).collect();

        let (has_start, has_goal) = (pins.iter().any(|pin| pin.is_start), pins.iter().any(Pin::is_goal));
        let clashes = others.iter().any(|other| pins.iter().any(|pin| pin.platform.id == other.platform.id));
        let free_ids = if clashes { self.free_id() } else { 0 };
        for mut other in others.iter().cloned() {
            other.is_start &= !has_start;
            if has_goal && other.is_goal() {
                other.platform.kind = PlatformKind::Static;
            }
            other.platform.id = other.platform.id.wrapping_add(free_ids);
            other.partner = other.partner.map(|id| id.wrapping_add(free_ids));
            pins.push(other);
        }
        pins
    }
}
