//! Keeps account of where the player was hurt, and by what.

use std::sync::Arc;

use levelwright_core::{Encounter, Harm};

/// A species or a kind of object, as an index into a [`Ledger`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cause(u32);

/// Some damage to the player.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub cause: Cause,
    pub damage: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    pub encounters: Vec<Encounter>,
    pub harms: Vec<Harm>,
}

impl Ledger {
    pub fn cause_named(&mut self, name: &Arc<str>) -> Cause {
        let known = self.encounters.iter().position(|encounter| encounter.name == *name);
        Cause(known.unwrap_or_else(|| {
            self.encounters.push(Encounter { name: name.clone(), ..Encounter::default() });
            self.encounters.len() - 1
        }) as u32)
    }

    #[inline]
    pub fn of(&mut self, cause: Cause) -> &mut Encounter {
        &mut self.encounters[cause.0 as usize]
    }

    /// Shares the health that was lost among the blows that landed together. The heaviest counts as the one that killed.
    pub fn note(&mut self, blows: &[Blow], harm: Harm, is_fatal: bool) {
        let total: f32 = blows.iter().map(|blow| blow.damage).sum();
        if total > 0.0 {
            blows.iter().for_each(|blow| self.of(blow.cause).damage += f64::from(harm.damage * (blow.damage / total)));
            self.harms.push(harm);
        }
        if let Some(heaviest) = blows.iter().max_by(|a, b| a.damage.total_cmp(&b.damage)).filter(|_| is_fatal) {
            self.of(heaviest.cause).killed_player = true;
        }
    }
}
