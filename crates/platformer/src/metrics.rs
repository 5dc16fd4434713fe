//! What is measured of a platformer level.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, Vec3Swizzles};
use levelwright_core::{VectorMath, metrics};

use super::network::Network;
use super::{Link, LinkKind, PlatformKind, Platformer};

metrics! {
    pub(super) struct Measures {
        /// The platforms on the best route, the start and the goal included. One that is passed twice counts twice.
        minimum_travel: ("Best route", "platforms"),
        /// The time along the best route at full speed, with an average wait for each moving platform.
        estimated_time: ("Estimated time", "s"),
        /// The largest gap over reach on the best route.
        tightest_jump: ("Tightest jump", "of reach"),
        /// The mean gap over reach on the best route.
        mean_jump: ("Mean jump", "of reach"),
        /// The mean cosine between successive legs of the best route, seen from above. At 1 it is straight.
        linearity: ("Linearity", "cosine"),
        /// The mean area of a platform's surface.
        mean_platform_area: ("Platform area", "m²"),
        /// The platforms on the main path as it was laid.
        main_path_travel: ("Main path", "platforms"),
        /// The best route over the main path. Shortcuts lower it, and fetching keys raises it.
        optimal_coverage: ("Route to main", "ratio"),
        /// The share of all platforms that the best route touches.
        coverage: ("Coverage", "share"),
        /// 1 when just one route has the fewest platforms, and 0 when several do.
        single_route: ("Single route", "yes or no"),
        /// The most times that the best route passes one platform.
        most_visits: ("Most visits", "times"),
        /// The share of the platforms that move.
        moving_ratio: ("Moving", "share"),
        /// The share of the platforms that rotate.
        rotating_ratio: ("Rotating", "share"),
        /// The share of the platforms that are hidden.
        hidden_ratio: ("Hidden", "share"),
        /// The share of the platforms that are teleporters.
        teleporter_ratio: ("Teleporters", "share"),
        /// The share of the platforms that are checkpoints.
        forgivingness: ("Forgivingness", "share"),
        /// The rewards to be found.
        rewards: ("Rewards", "rewards"),
        /// Every platform.
        platforms: ("Platforms", "platforms"),
        /// Every jump and teleport, each way by itself. Expert shortcuts count here, and in the rest of the graph's metrics.
        links: ("Links", "links"),
        /// The jumps that are within reach, but not within the margin.
        expert_links: ("Expert links", "links"),
        /// The links out of a platform, on average.
        mean_out_degree: ("Mean ways out", "links"),
        /// The most links into one platform.
        max_in_degree: ("Most ways in", "links"),
        /// The most links out of one platform.
        max_out_degree: ("Most ways out", "links"),
        /// The fewest links from one platform to another, averaged over the pairs that have a way.
        mean_distance: ("Mean distance", "links"),
        /// The groups of two or more platforms that all link to each other both ways, and that no other could join.
        maximal_cliques: ("Cliques", "groups"),
        /// The platforms in the largest such group.
        largest_clique: ("Largest clique", "platforms"),
        /// The side paths.
        branch_count: ("Branches", "paths"),
        /// The independent loops, whichever way their links go.
        cycles: ("Cycles", "loops"),
        /// 1 when a route within the margin leads to the goal. Only a tweak or an edit can make it 0.
        beatable: ("Beatable", "yes or no"),
    }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    if count > 0.0 { sum / count } else { 0.0 }
}

impl Measures {
    pub fn of(level: &Platformer) -> Self {
        let (count, network, legs) = (level.platforms.len() as f64, Network::of(level), level.route_links());
        let share = |kind| level.platforms.iter().filter(|platform| platform.kind == kind).count() as f64 / count;
        let main_path = level.platforms.iter().filter(|platform| platform.branch == 0).count() as f64;
        let branches: BTreeSet<u32> =
            level.platforms.iter().map(|platform| platform.branch).filter(|&branch| branch > 0).collect();
        let mut visits = BTreeMap::new();
        level.route.iter().for_each(|&platform| *visits.entry(platform).or_insert(0) += 1);
        let jumps = || legs.iter().filter(|link| link.kind == LinkKind::Jump).map(|link| link.tightness);
        let headings: Vec<DVec2> = legs.iter().map(|link| level.stride(link).xz().unit_or_zero()).collect();
        let (cliques, [max_in_degree, max_out_degree]) = (network.cliques(), network.most_degrees());
        Self {
            minimum_travel: level.route.len() as f64,
            estimated_time: legs.iter().fold(0.0, |sum, link| sum + level.seconds_for(link)),
            tightest_jump: jumps().fold(0.0, f64::max),
            mean_jump: mean(jumps()),
            linearity: if legs.len() == 1 { 1.0 } else { mean(headings.windows(2).map(|pair| pair[0].dot(pair[1]))) },
            mean_platform_area: mean(level.platforms.iter().map(|platform| platform.shape().area())),
            main_path_travel: main_path,
            optimal_coverage: level.route.len() as f64 / main_path.max(1.0),
            coverage: visits.len() as f64 / count,
            single_route: (network.best_routes(level) == 1).into(),
            most_visits: visits.into_values().max().unwrap_or(0).into(),
            moving_ratio: share(PlatformKind::Moving),
            rotating_ratio: share(PlatformKind::Rotating),
            hidden_ratio: share(PlatformKind::Hidden),
            teleporter_ratio: share(PlatformKind::Teleporter),
            forgivingness: share(PlatformKind::Checkpoint),
            rewards: level.rewards.len() as f64,
            platforms: count,
            links: level.links.len() as f64,
            expert_links: level.links.iter().filter(|link| link.expert).count() as f64,
            mean_out_degree: level.links.len() as f64 / count,
            max_in_degree: max_in_degree as f64,
            max_out_degree: max_out_degree as f64,
            mean_distance: network.mean_distance(),
            maximal_cliques: cliques.count as f64,
            largest_clique: cliques.largest.into(),
            branch_count: branches.len() as f64,
            cycles: network.cycles() as f64,
            beatable: (!level.route.is_empty()).into(),
        }
    }
}

impl Platformer {
    /// The link of each leg of the route: a jump, where there is one.
    fn route_links(&self) -> Vec<Link> {
        let mut legs: BTreeMap<[usize; 2], Option<Link>> =
            self.route.windows(2).map(|leg| ([leg[0], leg[1]], None)).collect();
        for link in self.links.iter().filter(|link| !link.expert) {
            legs.entry([link.from, link.to]).and_modify(|known| *known = known.or(Some(*link)));
        }
        self.route.windows(2).filter_map(|leg| legs[leg]).collect()
    }

    fn stride(&self, link: &Link) -> glam::DVec3 {
        self.platforms[link.to].centre() - self.platforms[link.from].centre()
    }

    fn seconds_for(&self, link: &Link) -> f64 {
        if link.kind == LinkKind::Teleport {
            return 0.0;
        }
        let (character, from, to) = (&self.character, &self.platforms[link.from], &self.platforms[link.to]);
        let stride = self.stride(link);
        let flight = (1..=character.jumps()).find_map(|jumps| character.flight(stride.y, jumps));
        let running = (stride.xz().length() / character.run_speed).max(flight.map_or(0.0, |flight| flight.seconds()));
        // The mean wait for a moving platform to come, and its trip, less the run that the trip saves.
        match (to.travel, to.period, to.pause) {
            (Some([x, _, z]), Some(period), Some(pause)) => {
                let wait =
                    if from.travel.is_some() { 0.0 } else { (period - pause) * (period - pause) / (2.0 * period) };
                running + wait + (period / 2.0 - pause - DVec2::new(x, z).length() / character.run_speed).max(0.0)
            }
            _ => running,
        }
    }
}
