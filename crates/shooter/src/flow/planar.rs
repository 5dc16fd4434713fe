//! Drawing a graph in the plane with no crossing, by the method of Demoucron, Malgrange and Pertuiset.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// For each vertex, its neighbours. In an embedding they are in clockwise order.
pub(super) type Neighbours = Vec<Vec<usize>>;

pub(super) fn neighbours(count: usize, edges: &[[usize; 2]]) -> Neighbours {
    let mut neighbours = vec![Vec::new(); count];
    for &[a, b] in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    neighbours
}

/// Splits the edges into biconnected components, by Hopcroft and Tarjan's search. A bridge is one by itself.
pub(super) fn blocks(neighbours: &Neighbours) -> Vec<Vec<[usize; 2]>> {
    struct Search<'a> {
        neighbours: &'a Neighbours,
        depths: Vec<Option<usize>>,
        edges: Vec<[usize; 2]>,
        blocks: Vec<Vec<[usize; 2]>>,
    }
    impl Search<'_> {
        /// Returns the least depth that the vertex's subtree has an edge to.
        fn visit(&mut self, vertex: usize, depth: usize) -> usize {
            let mut low = *self.depths[vertex].insert(depth);
            for &next in &self.neighbours[vertex] {
                let first_edge = self.edges.len();
                match self.depths[next] {
                    Some(above) if above + 1 < depth => {
                        self.edges.push([vertex, next]);
                        low = low.min(above);
                    }
                    Some(_) => {}
                    None => {
                        self.edges.push([vertex, next]);
                        let reached = self.visit(next, depth + 1);
                        self.blocks.extend((reached >= depth).then(|| self.edges.split_off(first_edge)));
                        low = low.min(reached);
                    }
                }
            }
            low
        }
    }
    let mut search = Search { neighbours, depths: vec![None; neighbours.len()], edges: Vec::new(), blocks: Vec::new() };
    for vertex in 0..neighbours.len() {
        if search.depths[vertex].is_none() {
            search.visit(vertex, 0);
        }
    }
    search.blocks
}

/// Returns an embedding, or `None` if the graph is not planar.
pub(super) fn embed(count: usize, edges: &[[usize; 2]]) -> Option<Neighbours> {
    let mut embedding = vec![Vec::new(); count];
    for block in blocks(&neighbours(count, edges)) {
        let mut following: BTreeMap<usize, BTreeMap<usize, usize>> = BTreeMap::new();
        for face in faces_of(count, &block)? {
            for (index, &before) in face.iter().enumerate() {
                let [vertex, after] = [1, 2].map(|ahead| face[(index + ahead) % face.len()]);
                following.entry(vertex).or_default().insert(before, after);
            }
        }
        for (vertex, next) in following {
            let round = std::iter::successors(next.keys().next(), |neighbour| next.get(neighbour));
            embedding[vertex].extend(round.take(next.len()));
        }
    }
    Some(embedding)
}

/// Returns the indices of some edges without which the graph is planar, and of at most `most`. Later edges go first.
pub(super) fn edges_too_many(count: usize, edges: &[[usize; 2]], most: usize) -> Vec<usize> {
    let (mut kept, mut removed): (Vec<usize>, _) = ((0..edges.len()).collect(), Vec::new());
    let is_planar = |kept: &[usize]| embed(count, &Vec::from_iter(kept.iter().map(|&index| edges[index]))).is_some();
    while removed.len() < most && !is_planar(&kept) {
        let lengths = Vec::from_iter(1..=kept.len());
        removed.push(kept.remove(lengths.partition_point(|&length| is_planar(&kept[..length]))));
    }
    removed
}

/// A part of a block that is not drawn yet: one edge, or some vertices with all their edges.
struct Fragment {
    /// The drawn vertices that it touches.
    contacts: BTreeSet<usize>,
    /// One of its own vertices beside its first contact, unless it is a single edge.
    inner: Option<usize>,
}

/// Returns the faces of a block, each as a cycle of vertices.
fn faces_of(count: usize, block: &[[usize; 2]]) -> Option<Vec<Vec<usize>>> {
    let (mut undrawn, [a, b]) = (neighbours(count, &block[1..]), block[0]);
    if block.len() + 6 > 3 * undrawn.iter().filter(|next| !next.is_empty()).count().max(3) {
        return None;
    }
    // For each vertex, the faces that it lies on. It is drawn once it has one.
    let (mut faces, mut faces_at) = (vec![vec![a, b]], vec![Vec::new(); count]);
    (faces_at[a], faces_at[b]) = (vec![0], vec![0]);
    loop {
        let mut chosen = None;
        for fragment in fragments(&undrawn, &faces_at) {
            let first = *fragment.contacts.first().expect("a block is connected");
            let holds_all = |face: &&usize| fragment.contacts.iter().all(|&contact| faces_at[contact].contains(face));
            let mut fitting = faces_at[first].iter().filter(holds_all);
            let (face, is_forced) = (*fitting.next()?, fitting.next().is_none());
            chosen = Some((fragment, face));
            if is_forced {
                break;
            }
        }
        let Some((fragment, face)) = chosen else { return Some(faces) };
        let path = path_through(&fragment, &undrawn, &faces_at);
        for pair in path.windows(2) {
            undrawn[pair[0]].retain(|&next| next != pair[1]);
            undrawn[pair[1]].retain(|&next| next != pair[0]);
        }
        let (mut cycle, inner) = (std::mem::take(&mut faces[face]), &path[1..path.len() - 1]);
        cycle.iter().for_each(|&vertex| faces_at[vertex].retain(|&other| other != face));
        let place = |cycle: &[usize], end: usize| cycle.iter().position(|&own| own == end).expect("the face has it");
        let start = place(&cycle, path[0]);
        cycle.rotate_left(start);
        let end = place(&cycle, path[path.len() - 1]);
        faces[face] = cycle[..=end].iter().chain(inner.iter().rev()).copied().collect();
        faces.push([&cycle[end..], &cycle[..1], inner].concat());
        for face in [face, faces.len() - 1] {
            faces[face].iter().for_each(|&vertex| faces_at[vertex].push(face));
        }
    }
}

fn fragments(undrawn: &Neighbours, faces_at: &[Vec<usize>]) -> impl Iterator<Item = Fragment> {
    let (is_drawn, mut is_seen) = (|vertex: usize| !faces_at[vertex].is_empty(), vec![false; undrawn.len()]);
    let leaving = (0..undrawn.len()).filter(move |&vertex| is_drawn(vertex));
    leaving.flat_map(|vertex| undrawn[vertex].iter().map(move |&next| (vertex, next))).filter_map(
        move |(vertex, next)| {
            if is_drawn(next) {
                return (vertex < next).then(|| Fragment { contacts: [vertex, next].into(), inner: None });
            }
            let (mut contacts, mut pending) = (BTreeSet::new(), vec![next]);
            while let Some(own) = pending.pop() {
                if is_drawn(own) {
                    contacts.insert(own);
                } else if !std::mem::replace(&mut is_seen[own], true) {
                    pending.extend(&undrawn[own]);
                }
            }
            (!contacts.is_empty()).then_some(Fragment { contacts, inner: Some(next) })
        },
    )
}

/// Returns a path through a fragment, from its first contact to another.
fn path_through(fragment: &Fragment, undrawn: &Neighbours, faces_at: &[Vec<usize>]) -> Vec<usize> {
    let (Some(inner), Some(&first)) = (fragment.inner, fragment.contacts.first()) else {
        return fragment.contacts.iter().copied().collect();
    };
    let (mut came_from, mut queue) = (BTreeMap::from([(inner, first)]), VecDeque::from([inner]));
    while let Some(vertex) = queue.pop_front() {
        if !faces_at[vertex].is_empty() {
            return std::iter::successors(Some(vertex), |vertex| came_from.get(vertex).copied()).collect();
        }
        for &next in undrawn[vertex].iter().filter(|&&next| next != first) {
            came_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                vertex
            });
        }
    }
    unreachable!("a fragment of a block touches two drawn vertices")
}
