//! Writes a play of a dungeon as CSV rows, one for each room or for each species.

use levelwright_core::Trail;
use levelwright_runtime::Level;
use levelwright_shooter::breakdown::{Breakdown, Share};
use levelwright_shooter::dungeon::Rooms;

use super::csv::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Room,
    Species,
}

impl Split {
    pub const ALL: &'static [Self] = &[Self::Room, Self::Species];

    pub fn name(self) -> &'static str {
        match self {
            Self::Room => "room",
            Self::Species => "species",
        }
    }

    pub fn header(self) -> Vec<u8> {
        let count = if self == Self::Room { "entered" } else { "count" };
        format!("id,seed,player,run,{},seconds,damage_taken,died,{count}\n", self.name()).into_bytes()
    }

    /// A level of another kind has no rows.
    pub fn rows(self, level: &Level, player: &str, run: u32, trail: &Trail) -> Vec<u8> {
        let Some(dungeon) = level.content.as_dungeon() else { return Vec::new() };
        let breakdown = Breakdown::of(dungeon, [trail]);
        let shares: Vec<(String, Share)> = match self {
            Self::Room if dungeon.is_planned() => {
                let (listed, mut corridors) = (dungeon.listed_rooms(&Rooms::of(&dungeon.tiles)), Share::default());
                let mut shares = vec![Share::default(); dungeon.rooms.len()];
                for (share, room) in breakdown.rooms.into_iter().zip(listed) {
                    let sum = room.map_or(&mut corridors, |room| &mut shares[room]);
                    (sum.seconds, sum.damage) = (sum.seconds + share.seconds, sum.damage + share.damage);
                    (sum.deaths, sum.count) = (sum.deaths + share.deaths, sum.count.max(share.count));
                }
                let names = dungeon.rooms.iter().map(|room| room.name().unwrap_or_default());
                names.zip(shares).chain([("(corridors)".to_owned(), corridors)]).collect()
            }
            Self::Room => (1..).map(|room: u32| room.to_string()).zip(breakdown.rooms).collect(),
            Self::Species => breakdown.species.into_iter().map(|(name, share)| (name.to_string(), share)).collect(),
        };
        let hundredths = |number: f64| (number * 100.0).round() / 100.0;
        let row = |(name, Share { seconds, damage, deaths, count }): (String, Share)| {
            let mut line = Line::default();
            line.value(level.id).value(level.seed).text(player).value(run).text(&name);
            line.number(hundredths(seconds)).number(hundredths(damage)).value(deaths).value(count);
            line.finish()
        };
        shares.into_iter().flat_map(row).collect()
    }
}
