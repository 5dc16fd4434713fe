//! Ranking each play among those of the same player, so that busy and calm players can be compared.

use std::collections::BTreeMap;

use levelwright_learn::stats::Summary;

/// A player needs this many plays at one difficulty for them to be ranked apart from the rest.
const MIN_PER_DIFFICULTY: usize = 12;

/// Each score's rank from 0 to 1 within its player, and within its difficulty where that has enough.
pub fn ranks_within(players: &[u32], difficulties: &[f32], scores: &[f64]) -> Vec<f64> {
    let cell_of = |row: usize| (players[row], Some(difficulties[row].to_bits()));
    let mut sizes: BTreeMap<_, usize> = BTreeMap::new();
    (0..scores.len()).for_each(|row| *sizes.entry(cell_of(row)).or_default() += 1);
    let mut cells: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    for (row, &score) in scores.iter().enumerate() {
        cells.entry((players[row], None)).or_default().push(score);
        if sizes[&cell_of(row)] >= MIN_PER_DIFFICULTY {
            cells.entry(cell_of(row)).or_default().push(score);
        }
    }
    let cells: BTreeMap<_, Summary> = cells.into_iter().map(|(cell, scores)| (cell, Summary::of(scores))).collect();
    let peers = |row: usize| cells.get(&cell_of(row)).unwrap_or_else(|| &cells[&(players[row], None)]);
    scores.iter().enumerate().map(|(row, &score)| peers(row).rank_of(score)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::director::Intensity;

    #[test]
    fn thirds_are_taken_within_each_player_and_within_each_difficulty_that_has_enough_plays() {
        // Player 1 has twelve plays at each of two difficulties, and player 0 only three.
        let players: Vec<u32> = (0..30).map(|row| u32::from(row >= 6)).collect();
        let difficulties: Vec<f32> =
            (0..30).map(|row| if (3..6).contains(&row) || row >= 18 { 2.0 } else { 1.0 }).collect();
        let scores: Vec<f64> = (0..30).map(f64::from).collect();
        let labels =
            ranks_within(&players, &difficulties, &scores).into_iter().map(|rank| Intensity::of_rank(rank) as u8);
        assert_eq!(labels.map(|label| label.to_string()).collect::<String>(), "001122000011112222000011112222");
    }
}
