//! The searches against brute force, on heaps of platforms with keys, locks and checkpoints.

use std::collections::BTreeSet;

use levelwright_core::Stream;

use super::{judged, plain, slab};
use crate::metrics::Measures;
use crate::{Objective, PlatformKind, Platformer, Teleporter};

/// Three islands of three, with drops that go one way.
fn heap(seed: u32) -> Platformer {
    let mut stream = Stream::new(seed);
    let platform_at = |index: u32| {
        slab(
            f64::from(index / 3) * 16.0 + f64::from(index % 3) * 3.2,
            (stream.unit() * 4.0).round() * 0.9,
            stream.unit() * 3.0,
        )
    };
    let mut level = plain((0..9).map(platform_at).collect());
    let mut free: Vec<usize> = (1..8).collect();
    let mut take = |stream: &mut Stream| free.remove(stream.below(free.len() as u64) as usize);
    for key in 0..3 {
        level
            .teleporters
            .push(Teleporter { ends: [take(&mut stream), take(&mut stream)], key: stream.chance(0.8).then_some(key) });
        level.keys.push(stream.below(6) as usize);
    }
    for _ in 0..2 {
        level.platforms[1 + stream.below(7) as usize].kind = PlatformKind::Checkpoint;
    }
    judged(level).0
}

/// The platforms that a walk can go on to.
fn steps(level: &Platformer, here: usize, has_visited: impl Fn(usize) -> bool) -> Vec<usize> {
    let links = level.links.iter().filter(|link| link.from == here && here != level.goal);
    links
        .filter(|link| !link.expert && link.key.is_none_or(|key| has_visited(level.keys[key])))
        .map(|link| link.to)
        .collect()
}

/// Tries every walk of exactly this many platforms.
fn winning_walks(level: &Platformer, walk: &mut Vec<usize>, length: usize) -> usize {
    let here = walk[walk.len() - 1];
    if walk.len() == length {
        return usize::from(here == level.goal);
    }
    let next = steps(level, here, |platform| walk.contains(&platform));
    let after = |next| {
        walk.push(next);
        let wins = winning_walks(level, walk, length);
        walk.pop();
        wins
    };
    next.into_iter().map(after).sum()
}

#[test]
fn the_route_is_as_short_as_the_shortest_of_every_walk() {
    const LONGEST: usize = 10;
    let (mut solved, mut with_backtracking) = (0, 0);
    for level in (0..1500).map(heap) {
        let shortest = (2..=LONGEST)
            .map(|length| (length, winning_walks(&level, &mut vec![level.start], length)))
            .find(|&(_, wins)| wins > 0);
        assert_eq!(
            shortest.map(|(length, _)| length),
            Some(level.route.len()).filter(|length| (2..=LONGEST).contains(length))
        );
        let Some((_, wins)) = shortest else { continue };
        for (index, leg) in level.route.windows(2).enumerate() {
            assert!(steps(&level, leg[0], |platform| level.route[..=index].contains(&platform)).contains(&leg[1]));
        }
        let measures = Measures::of(&level);
        assert_eq!(measures.single_route == 1.0, wins == 1);
        (solved, with_backtracking) = (solved + 1, with_backtracking + usize::from(measures.most_visits > 1.0));
    }
    assert!(solved > 300 && with_backtracking > 10, "{solved} {with_backtracking}");
}

#[test]
fn the_stranding_checkpoints_are_those_of_every_state_that_cannot_win() {
    /// Where the player stands, the platforms with keys that they have been on, and their checkpoint.
    type State = (usize, BTreeSet<usize>, usize);
    let mut with_traps = 0;
    for level in (0..1500).map(heap).filter(|level| !level.route.is_empty()) {
        let arrive = |platform: usize, (_, mut taken, checkpoint): State| {
            taken.extend(level.keys.iter().filter(|&&key| key == platform));
            (
                platform,
                taken,
                if level.platforms[platform].kind == PlatformKind::Checkpoint { platform } else { checkpoint },
            )
        };
        let all_from = |state: State| {
            let (mut seen, mut pending) = (BTreeSet::from([state.clone()]), vec![state]);
            while let Some(state) = pending.pop() {
                let next = steps(&level, state.0, |platform| state.1.contains(&platform))
                    .into_iter()
                    .chain((state.0 != level.goal).then_some(state.2));
                pending.extend(next.map(|next| arrive(next, state.clone())).filter(|next| seen.insert(next.clone())));
            }
            seen
        };
        let states = all_from(arrive(level.start, (0, BTreeSet::new(), level.start)));
        let lost: BTreeSet<usize> = states
            .into_iter()
            .filter(|state| all_from(state.clone()).iter().all(|state| state.0 != level.goal))
            .map(|state| state.2)
            .collect();
        assert_eq!(level.stranded, Vec::from_iter(lost));
        with_traps += usize::from(!level.stranded.is_empty());
    }
    assert!(with_traps > 20, "{with_traps}");
}

#[test]
fn guidance_leads_to_the_key_then_the_teleporter_then_the_goal() {
    let mut level = plain([0.0, -5.0, 5.0, 10.0, 40.0, 45.0].map(|x| slab(x, 0.0, 0.0)).to_vec());
    (level.keys, level.teleporters) = (vec![1], vec![Teleporter { ends: [3, 4], key: Some(0) }]);
    let (level, warnings) = judged(level);
    assert_eq!((&level.route[..], warnings.as_str()), (&[0, 1, 0, 2, 3, 4, 5][..], ""));
    let advice: Vec<_> = level.guidance.iter().map(|guidance| (guidance.objective, guidance.target)).collect();
    let (key, teleporter, goal) = ((Objective::Key, 1), (Objective::Teleporter, 3), (Objective::Goal, 5));
    assert_eq!(advice, [key, teleporter, teleporter, teleporter, goal, goal]);
}
