//! Graphs to lay out: random planar ones, and the real ones among the outside data.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::noise;

pub fn plain(count: usize, edges: &[[usize; 2]]) -> Value {
    let links = edges.iter().map(|[from, to]| json!({"from": from.to_string(), "to": to.to_string()}));
    json!({"rooms": Vec::from_iter((0..count).map(|id| json!({"id": id.to_string()}))), "links": Vec::from_iter(links)})
}

/// Joins random points by lines that do not cross, with up to eight to a point. It keeps a tree, and a random share of the rest.
pub fn planar_edges(seed: usize, count: usize) -> Vec<[usize; 2]> {
    let points = Vec::from_iter((0..count).map(|point| [0, 1].map(|axis| noise(seed, 2 * point + axis))));
    let side = |[a, b]: [usize; 2], c: usize| {
        let [p, q, r] = [a, b, c].map(|point| points[point]);
        (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
    };
    let parts = |one: [usize; 2], other: [usize; 2]| side(one, other[0]) * side(one, other[1]) < 0.0;
    let length = |[a, b]: [usize; 2]| {
        (0..2).map(|axis| points[a][axis] - points[b][axis]).map(|along| along * along).sum::<f64>()
    };
    let mut pairs = Vec::from_iter((0..count).flat_map(|a| (0..a).map(move |b| [a, b])));
    pairs.sort_by(|&a, &b| length(a).total_cmp(&length(b)));
    let mut edges: Vec<[usize; 2]> = Vec::new();
    for pair in pairs {
        let has_room = pair.iter().all(|end| edges.iter().filter(|edge| edge.contains(end)).count() < 8);
        edges.extend((has_room && !edges.iter().any(|&edge| parts(edge, pair) && parts(pair, edge))).then_some(pair));
    }
    let luck = |[a, b]: [usize; 2], what: usize| noise(seed, 1000 + 2 * (a * count + b) + what);
    edges.sort_by(|&a, &b| luck(a, 0).total_cmp(&luck(b, 0)));
    let (share, mut part) = ([0.0, 0.05, 0.15, 0.3, 0.6, 1.0][seed % 6], Vec::from_iter(0..count));
    edges.retain(|&[a, b]| {
        let (old, new) = (part[a], part[b]);
        part.iter_mut().filter(|own| **own == old).for_each(|own| *own = new);
        old != new || luck([a, b], 1) < share
    });
    edges
}

/// Reads the edges of a Graphviz or an Edgar file.
pub fn real(text: &str) -> Value {
    let numbers = |line: &str| {
        let ends = line.split_once("->").map(|(from, to)| [from, to.split('[').next().unwrap()]);
        let ends = ends
            .or_else(|| line.trim().strip_prefix("- [")?.strip_suffix(']')?.split_once(',').map(<[&str; 2]>::from))?;
        let [a, b] = [ends[0].trim().parse::<usize>().ok()?, ends[1].trim().parse().ok()?];
        (a != b).then_some([a.min(b), a.max(b)])
    };
    let edges: BTreeSet<[usize; 2]> = text.lines().filter_map(numbers).collect();
    let rooms = Vec::from_iter(BTreeSet::from_iter(edges.iter().flatten().copied()));
    plain(rooms.len(), &Vec::from_iter(edges.iter().map(|ends| ends.map(|end| rooms.binary_search(&end).unwrap()))))
}
