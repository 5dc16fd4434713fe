//! The bots that a director picks for.

use levelwright_core::{PlayInfo, Problem, find_name};

/// Some bots, each with a share. The shares add up to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Audience(Vec<Member>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Member {
    bot: usize,
    share: f64,
}

impl Audience {
    /// Gives each of these bots the same share.
    pub fn of(bots: &[usize]) -> Self {
        Self::weighted(bots.iter().map(|&bot| (bot, 1.0)))
    }

    pub(super) fn weighted(weights: impl Iterator<Item = (usize, f64)> + Clone) -> Self {
        let total: f64 = weights.clone().map(|(_, weight)| weight).sum();
        Self(weights.map(|(bot, weight)| Member { bot, share: weight / total }).collect())
    }

    /// Finds a bot by its name, or a team of them by a word that their names share.
    pub fn named(info: &PlayInfo, name: &str) -> Result<Self, Problem> {
        let teams = info.teams_and_bots();
        Ok(Self::of(&teams[find_name("bot", name, teams.iter().map(|team| &*team.word))?].bots))
    }

    pub fn shares(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.0.iter().map(|member| (member.bot, member.share))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn share_of(&self, bot: usize) -> f64 {
        self.0.iter().find(|member| member.bot == bot).map_or(0.0, |member| member.share)
    }

    /// Returns the order in which the bots play: each once, and then in proportion to their shares.
    pub(super) fn turns(&self) -> impl Iterator<Item = usize> {
        let mut counts = vec![0_u32; self.0.len()];
        std::iter::from_fn(move || {
            let need = |index: usize| self.0[index].share / f64::from(counts[index]);
            let next = (0..counts.len()).rev().max_by(|&a, &b| need(a).total_cmp(&need(b)))?;
            counts[next] += 1;
            Some(self.0[next].bot)
        })
    }
}
