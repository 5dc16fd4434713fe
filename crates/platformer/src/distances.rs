//! The mean number of links between two platforms, over all the pairs that have a way.
//!
//! A search from every platform would take time with the square of their number. But a level is a tree of small
//! biconnected blocks, and a shortest way never leaves a block to come back. So each block is searched alone, from
//! the leaves in, and is then folded into the platform by which it hangs.

/// Some platforms, and the sum of their distances to or from one platform.
#[derive(Clone, Copy)]
struct DistanceSum {
    count: u64,
    distance: u64,
}

impl DistanceSum {
    fn add(&mut self, other: Self, further: u64) {
        self.count += other.count;
        self.distance += other.distance + further * other.count;
    }
}

/// `next` lists, for each platform, those that it links to.
pub(super) fn mean(next: &[Vec<u32>]) -> f64 {
    // These are the platforms folded into each one so far that reach it, and those that it reaches.
    let mut sources = vec![DistanceSum { count: 1, distance: 0 }; next.len()];
    let mut targets = sources.clone();
    let (mut pairs, mut total) = (0, 0);
    let (mut is_unreached, mut queue) = (vec![false; next.len()], Vec::new());
    for_each_block(next, |block| {
        let cut_vertex = block[0];
        let (mut to_cut_vertex, mut from_cut_vertex) = (sources[cut_vertex], targets[cut_vertex]);
        for &origin in block {
            block.iter().for_each(|&platform| is_unreached[platform] = platform != origin);
            queue.clear();
            queue.push((origin, 0));
            let (mut done, mut reached) = (0, DistanceSum { count: 0, distance: 0 });
            while let Some(&(platform, distance)) = queue.get(done) {
                for other in next[platform].iter().map(|&other| other as usize) {
                    if std::mem::take(&mut is_unreached[other]) {
                        queue.push((other, distance + 1));
                        reached.add(targets[other], distance + 1);
                        if other == cut_vertex {
                            to_cut_vertex.add(sources[origin], distance + 1);
                        }
                    }
                }
                done += 1;
            }
            pairs += sources[origin].count * reached.count;
            total += sources[origin].count * reached.distance + sources[origin].distance * reached.count;
            if origin == cut_vertex {
                from_cut_vertex.add(reached, 0);
            }
        }
        block.iter().for_each(|&platform| is_unreached[platform] = false);
        (sources[cut_vertex], targets[cut_vertex]) = (to_cut_vertex, from_cut_vertex);
    });
    total as f64 / pairs.max(1) as f64
}

/// Visits the biconnected blocks by Hopcroft and Tarjan's search, whichever way the links go. A block starts with
/// the platform by which it hangs, and comes after all the blocks that hang from its other platforms.
fn for_each_block(next: &[Vec<u32>], mut visit: impl FnMut(&[usize])) {
    let mut neighbours = next.to_vec();
    for (from, next) in (0..).zip(next) {
        next.iter().for_each(|&to| neighbours[to as usize].push(from));
    }
    // A platform's depth in the search counts from 1. `lowest` is the least depth that its subtree links to.
    let (mut depth, mut lowest) = (vec![0; next.len()], vec![0; next.len()]);
    let (mut path, mut open, mut block) = (Vec::new(), Vec::new(), Vec::new());
    for root in 0..next.len() {
        path.extend((depth[root] == 0).then_some(root));
        while let Some(&platform) = path.last() {
            if depth[platform] == 0 {
                (depth[platform], lowest[platform]) = (path.len(), path.len());
                open.push(platform);
            }
            match neighbours[platform].pop().map(|other| other as usize) {
                Some(other) if depth[other] == 0 => path.push(other),
                Some(other) => lowest[platform] = lowest[platform].min(depth[other]),
                None => {
                    path.pop();
                    let Some(&parent) = path.last() else { break };
                    lowest[parent] = lowest[parent].min(lowest[platform]);
                    if lowest[platform] >= depth[parent] {
                        let first = open.iter().rposition(|&other| other == platform).expect("it is still open");
                        block.clear();
                        block.extend([parent].into_iter().chain(open.drain(first..)));
                        visit(&block);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use levelwright_core::Stream;
    use petgraph::graph::DiGraph;

    #[test]
    fn the_mean_is_that_of_a_search_from_every_platform() {
        for seed in 0..300 {
            let mut stream = Stream::new(seed);
            let count = 2 + stream.below(30);
            let (mut next, mut graph) = (vec![Vec::new(); count as usize], DiGraph::<(), ()>::new());
            for _ in 0..stream.below(3 * count) {
                let from = stream.below(count);
                let to =
                    if stream.chance(0.9) { (from + count - 2 + stream.below(5)) % count } else { stream.below(count) };
                next[from as usize].push(to as u32);
                graph.extend_with_edges([(from as u32, to as u32)]);
            }
            let from_each = graph.node_indices().flat_map(|from| petgraph::algo::dijkstra(&graph, from, None, |_| 1.0));
            let distances: Vec<f64> = from_each.map(|(_, links)| links).filter(|&links| links > 0.0).collect();
            assert_eq!(super::mean(&next), distances.iter().sum::<f64>() / distances.len().max(1) as f64, "{seed}");
        }
    }
}
