//! A rough picture of a graph, in which linked rooms lie side by side and others as far apart as their links say.
//!
//! It minimises stress by stochastic gradient descent, after Zheng, Pawar and Goodman (2018).

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use levelwright_core::{PlaneMath, Stream, VectorMath};

/// The most pictures that are made in search of one with no crossing.
const TRIES: usize = 4;

/// `sizes` are the rooms' widths, and `edges` must join them all. The picture is turned so that links lie along the axes.
pub fn sketch(sizes: &[f32], edges: &[[usize; 2]], mut stream: Stream) -> Vec<Vec2> {
    let mut pairs = distances(sizes, edges);
    for index in 1..pairs.len() {
        pairs.swap(index, stream.below(index as u64 + 1) as usize);
    }
    let (mut best, mut fewest) = (Vec::new(), usize::MAX);
    for _ in 0..TRIES {
        let points = relaxed(sizes.len(), &pairs, &mut stream);
        let crossings = crossings(&points, edges);
        if crossings < fewest {
            (best, fewest) = (points, crossings);
        }
        if fewest == 0 {
            break;
        }
    }
    let slant = |turn: &Vec2| -> f32 {
        edges.iter().map(|&[a, b]| (best[a] - best[b]).turned_by(*turn).abs().min_element()).sum()
    };
    let turns = (0..18).map(|step| Vec2::at_angle(step as f32 * FRAC_PI_2 / 18.0));
    let turn = turns.min_by(|a, b| slant(a).total_cmp(&slant(b))).unwrap_or(Vec2::X);
    best.iter().map(|point| point.turned_by(turn)).collect()
}

/// Returns each pair of rooms with the length of the shortest way between them.
fn distances(sizes: &[f32], edges: &[[usize; 2]]) -> Vec<(usize, usize, f32)> {
    let neighbours = crate::flow::planar::neighbours(sizes.len(), edges);
    let from = |start: usize| {
        let (mut lengths, mut queue) = (vec![None; sizes.len()], std::collections::VecDeque::from([(start, 0.0)]));
        lengths[start] = Some(0.0);
        while let Some((room, length)) = queue.pop_front() {
            for &next in &neighbours[room] {
                if lengths[next].is_none() {
                    queue.push_back((next, *lengths[next].insert(length + (sizes[room] + sizes[next]) / 2.0)));
                }
            }
        }
        (0..start).filter_map(move |other| Some((start, other, lengths[other]?)))
    };
    (0..sizes.len()).flat_map(from).collect()
}

fn relaxed(count: usize, pairs: &[(usize, usize, f32)], stream: &mut Stream) -> Vec<Vec2> {
    let lengths = || pairs.iter().map(|&(.., length)| length);
    let (shortest, longest) = (lengths().fold(f32::MAX, f32::min), lengths().fold(1.0, f32::max));
    let mut points: Vec<Vec2> = (0..count).map(|_| vec2(stream.signed(), stream.signed()) * longest).collect();
    let mut rate = longest * longest;
    while !pairs.is_empty() && rate > 0.05 * shortest * shortest {
        for &(a, b, length) in pairs {
            let (way, apart) = (points[a] - points[b]).unit_and_length();
            let shift = way * (apart - length) / 2.0 * (rate / (length * length)).min(1.0);
            (points[a], points[b]) = (points[a] - shift, points[b] + shift);
        }
        rate *= 0.65;
    }
    points
}

fn crossings(points: &[Vec2], edges: &[[usize; 2]]) -> usize {
    let parts = |[a, b]: [usize; 2], [c, d]: [usize; 2]| {
        let side = |other: usize| (points[b] - points[a]).perp_dot(points[other] - points[a]);
        side(c) * side(d) < 0.0
    };
    let pairs =
        edges.iter().enumerate().flat_map(|(index, &one)| edges[..index].iter().map(move |&other| (one, other)));
    pairs.filter(|&(one, other)| parts(one, other) && parts(other, one)).count()
}
