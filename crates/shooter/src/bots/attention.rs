//! The delay between seeing a thing and acting on it.

use crate::arena::Sighting;

/// A bot tracks at most this many enemies, and as many volleys, at once.
const MAX_FOLLOWED: usize = 40;
/// A thing that is out of sight for longer is new again when it comes back.
const MEMORY_TICKS: u32 = 30;

#[derive(Default)]
pub(super) struct Attention(Vec<Followed>);

pub(super) struct Followed {
    pub sighting: Sighting,
    pub first_seen: u32,
    last_seen: u32,
}

impl Attention {
    pub fn look(&mut self, seen: impl Iterator<Item = Sighting>, tick: u32) {
        self.0.retain(|followed| tick - followed.last_seen <= MEMORY_TICKS);
        for sighting in seen {
            if let Some(followed) = self.0.iter_mut().find(|followed| followed.sighting.id == sighting.id) {
                (followed.sighting, followed.last_seen) = (sighting, tick);
                continue;
            }
            if self.0.len() == MAX_FOLLOWED {
                let newest = self.0.iter().map(|followed| followed.last_seen).filter(|&seen| seen < tick).max();
                self.0.retain(|followed| Some(followed.last_seen) >= newest);
            }
            if self.0.len() < MAX_FOLLOWED {
                self.0.push(Followed { sighting, first_seen: tick, last_seen: tick });
            }
        }
    }

    /// What is in sight now, and came into it at least `reaction_ticks` ago.
    pub fn noticed(&self, tick: u32, reaction_ticks: u32) -> impl Iterator<Item = &Followed> {
        self.0.iter().filter(move |followed| followed.last_seen == tick && tick - followed.first_seen >= reaction_ticks)
    }
}
