//! Reach, gaps and links, against cases worked out on paper.

use glam::DVec2;
use levelwright_core::{PlaneMath, Stream, VectorMath};

use super::{Recipe, judged, plain, slab, tightness};
use crate::metrics::Measures;
use crate::shape::Shape;
use crate::{Character, Platform, PlatformKind};

#[test]
fn reach_follows_the_papers_formula_and_bends_with_fall_gravity_and_air_jumps() {
    let usual = plain(vec![slab(0.0, 0.0, 0.0); 2]).character;
    let cases = [
        (usual, 0.0, Some(5.6)),
        // 7 × (10 + √(100 − 50 × 1.5)) / 25, and the same with −6.
        (usual, 1.5, Some(4.2)),
        (usual, -6.0, Some(8.4)),
        (usual, 2.01, None),
        (usual, -8.01, None),
        // Up in 0.4 s, and down in 0.2 s.
        (Character { fall_gravity: 4.0, ..usual }, 0.0, Some(4.2)),
        (Character { air_jumps: 1, ..usual }, 3.0, Some(8.4)),
        (Character { air_jumps: 1, ..usual }, 4.01, None),
    ];
    for (character, rise, reach) in cases {
        assert_eq!(character.reach(rise).map(|reach| (reach * 1e6).round() / 1e6), reach, "{rise}");
    }
}

#[test]
fn the_gap_between_two_shapes_is_the_least_distance_from_a_corner_to_the_other() {
    let mut stream = Stream::new(1);
    let mut shape = || {
        let (centre, count, turn) =
            (DVec2::new(stream.unit(), stream.unit()) * 9.0, 3 + stream.below(5), stream.unit() * 7.0);
        let corner = |corner| {
            centre + DVec2::at_angle(turn + std::f64::consts::TAU * corner as f64 / count as f64) * DVec2::new(2.0, 1.2)
        };
        Shape::polygon((0..count).map(corner).collect())
    };
    let mut apart = 0;
    for _ in 0..3000 {
        let (one, other) = (shape(), shape());
        let rim = |shape: &Shape| {
            shape
                .edges()
                .flat_map(|[from, to]| (0..200).map(move |step| from.mix(to, f64::from(step) / 200.0)))
                .collect::<Vec<_>>()
        };
        let distances = [(&one, &other), (&other, &one)]
            .map(|(a, b)| rim(a).into_iter().map(|point| b.nearest(point).distance(point)).fold(f64::MAX, f64::min));
        let (expected, gap) = (distances[0].min(distances[1]), one.gap_to(&other));
        assert!((gap.map_or(0.0, |gap| gap.width) - expected).abs() < if gap.is_some() { 1e-9 } else { 0.02 });
        assert!(gap.is_none_or(|gap| one.nearest(gap.from).distance(gap.from)
            + other.nearest(gap.to()).distance(gap.to())
            < 1e-5));
        apart += usize::from(gap.is_some());
    }
    assert!((1000..2900).contains(&apart));
}

#[test]
fn links_come_from_geometry_with_one_way_drops_and_shortcuts_over_low_platforms() {
    let level = plain(vec![slab(0.0, 0.0, 0.0), slab(3.5, -0.5, 0.0), slab(6.2, 0.0, 0.0), slab(12.4, -6.0, 0.0)]);
    assert_eq!(
        [(0, 2), (2, 3), (3, 2), (0, 3)].map(|(from, to)| tightness(&level, from, to)),
        [Some(0.75), Some(0.5), None, None]
    );

    let mut careful = level;
    careful.margin = 0.3;
    let (careful, _) = judged(careful);
    assert!(careful.links.iter().any(|link| (link.from, link.to, link.expert) == (0, 2, true)));
    assert_eq!(careful.route[..2], [0, 1]);
}

#[test]
fn a_wall_or_a_ceiling_in_the_arc_breaks_a_link() {
    let with = |obstacle: Platform| {
        tightness(&plain(vec![slab(0.0, 0.0, 0.0), obstacle, slab(7.0, 0.0, 0.0)]), 0, 2).is_some()
    };
    // The head reaches 3.7 m, and the body is 0.35 m to each side.
    assert!(!with(slab(3.5, 4.1, 0.0)) && with(slab(3.5, 4.3, 0.0)));
    assert!(!with(slab(3.5, 3.0, 1.3)) && with(slab(3.5, 3.0, 1.4)));
    assert!(
        !with(Platform { thickness: 5.0, ..slab(3.5, 1.8, 0.0) })
            && with(Platform { thickness: 5.0, ..slab(3.5, 0.5, 0.0) })
    );
}

#[test]
fn a_moving_platform_links_from_either_end_and_a_rotating_one_by_its_inscribed_circle() {
    let ferry = Platform {
        kind: PlatformKind::Moving,
        travel: Some([20.0, 0.0, 0.0]),
        period: Some(8.0),
        pause: Some(1.0),
        ..slab(4.8, 0.0, 0.0)
    };
    let (level, warnings) = judged(plain(vec![slab(0.0, 0.0, 0.0), ferry.clone(), slab(29.6, 0.0, 0.0)]));
    assert_eq!((level.route, warnings.as_str()), (vec![0, 1, 2], ""));
    assert!(judged(plain(vec![slab(0.0, 0.0, 0.0), ferry, slab(15.0, 0.2, 0.0)])).1.contains("run into another is 1"));

    // Corner to corner they are 2.83 m apart, and the circle lies 0.41 m further in.
    let spinner = Platform { kind: PlatformKind::Rotating, period: Some(5.0), ..slab(4.0, 0.0, 4.0) };
    let level = plain(vec![slab(0.0, 0.0, 0.0), spinner.clone(), slab(8.0, 0.0, 8.0)]);
    assert_eq!(tightness(&level, 0, 1), Some(0.579));
    assert!(judged(plain(vec![slab(0.0, 0.0, 0.0), spinner, slab(6.3, 0.0, 4.0)])).1.contains("run into another"));
}

#[test]
fn a_level_that_the_graph_allows_and_the_perfect_bot_cannot_finish_is_flagged() {
    // Links look at arcs only, and this ferry passes under a beam that sweeps its rider off.
    let ferry = Platform {
        kind: PlatformKind::Moving,
        travel: Some([30.0, 0.0, 0.0]),
        period: Some(10.0),
        pause: Some(1.0),
        ..slab(5.0, 0.0, 0.0)
    };
    let mut beam = Platform { thickness: 3.0, ..slab(20.0, 3.5, 0.0) };
    beam.outline.iter_mut().for_each(|corner| corner[1] *= 5.0);
    let (level, warnings) = judged(plain(vec![slab(0.0, 0.0, 0.0), ferry, beam, slab(40.0, 0.0, 0.0)]));
    assert_eq!(level.route, [0, 1, 3]);
    assert_eq!(warnings, "the share of the route that the perfect bot manages is 50%, below the minimum of 100%");
}

#[test]
fn the_metrics_of_a_small_level_are_those_worked_out_on_paper() {
    // A square of four that all link, and the goal beyond one side.
    let mut level = plain(vec![
        slab(0.0, 0.0, 0.0),
        slab(0.0, 0.0, 4.8),
        slab(4.8, 0.0, 0.0),
        slab(4.8, 0.0, 4.8),
        slab(11.0, 0.0, 2.4),
    ]);
    level.platforms[1] = Platform { kind: PlatformKind::Checkpoint, branch: 1, ..level.platforms[1].clone() };
    level.rewards = vec![1];
    let measures = Measures::of(&judged(level).0);
    let Measures { minimum_travel, main_path_travel, optimal_coverage, coverage, single_route, most_visits, .. } =
        measures;
    assert_eq!(
        [minimum_travel, main_path_travel, optimal_coverage, coverage, single_route, most_visits],
        [3.0, 4.0, 0.75, 0.6, 0.0, 1.0]
    );
    let Measures {
        links,
        mean_out_degree,
        max_in_degree,
        mean_distance,
        maximal_cliques,
        largest_clique,
        cycles,
        branch_count,
        ..
    } = measures;
    assert_eq!(
        [links, mean_out_degree, max_in_degree, mean_distance, maximal_cliques, largest_clique, cycles, branch_count],
        [16.0, 3.2, 4.0, 1.2, 2.0, 4.0, 4.0, 1.0]
    );
    assert_eq!([measures.forgivingness, measures.rewards, measures.beatable], [0.2, 1.0, 1.0]);
    // The second leg is a gap of 4.22 m, and runs 6.2 m on and 2.4 m aside.
    let near = |found: f64, expected: f64| (found - expected).abs() < 1e-3;
    assert!(
        near(measures.tightest_jump, 4.219 / 5.6)
            && near(measures.linearity, 6.2 / 6.648)
            && near(measures.mean_platform_area, 4.0)
    );
    assert!(near(measures.estimated_time, 0.8 + 6.648 / 7.0));
}

#[test]
fn cliques_match_petgraphs_own_search() {
    let recipe = Recipe::of("platformer/keys", "");
    for level in (0..40).map(|seed| recipe.generate(seed).unwrap()) {
        let links = &level.content.links;
        let mutual = links.iter().filter(|link| {
            link.from < link.to && links.iter().any(|back| (back.to, back.from) == (link.from, link.to))
        });
        let graph =
            petgraph::graph::UnGraph::<(), ()>::from_edges(mutual.map(|link| (link.from as u32, link.to as u32)));
        let sizes: Vec<usize> = petgraph::algo::maximal_cliques(&graph)
            .iter()
            .map(|clique| clique.len())
            .filter(|&size| size > 1)
            .collect();
        assert_eq!(level.metric("maximal_cliques"), Some(sizes.len() as f64));
        assert_eq!(level.metric("largest_clique"), sizes.iter().max().map(|&size| size as f64));
    }
}
