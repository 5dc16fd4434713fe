//! A particle swarm's memory and its rule of motion.
//!
//! The caller moves the particles and gives the direction to each remembered position, so the space may have walls
//! and the optimum may move.

use std::ops::{Add, Mul};

use levelwright_core::Stream;

/// The best position that one particle, or the whole swarm, has found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Best<P>(Option<Found<P>>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Found<P> {
    at: P,
    fitness: f32,
}

impl<P: Copy> Best<P> {
    pub const NONE: Self = Self(None);

    pub fn at(&self) -> Option<P> {
        self.0.map(|found| found.at)
    }

    pub fn offer(&mut self, at: P, fitness: f32) {
        if self.0.is_none_or(|found| fitness > found.fitness) {
            self.0 = Some(Found { at, fitness });
        }
    }

    /// Lowers the remembered fitness, because the optimum may move. A best whose fitness reaches zero is forgotten.
    pub fn fade(&mut self, loss: f32) {
        self.0 =
            self.0.map(|found| Found { fitness: found.fitness - loss, ..found }).filter(|found| found.fitness > 0.0);
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub inertia: f32,
    /// The cognitive coefficient pulls towards the particle's own best, and the social one below towards the swarm's.
    pub own_pull: f32,
    pub shared_pull: f32,
}

impl Motion {
    /// Returns a particle's next velocity, in distance per step.
    pub fn steer<V: Add<Output = V> + Mul<f32, Output = V>>(
        &self,
        velocity: V,
        to_own: V,
        to_shared: V,
        stream: &mut Stream,
    ) -> V {
        let [own, shared] = [self.own_pull, self.shared_pull].map(|pull| pull * stream.unit() as f32);
        velocity * self.inertia + to_own * own + to_shared * shared
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;

    const PARTICLES: usize = 20;
    const STEPS: usize = 60;

    /// A bumpy bowl whose top, 0, is at 3 on every axis.
    fn fitness(at: Vec4) -> f32 {
        -(at - 3.0).to_array().into_iter().map(|x| x * x + 1.0 - libm::cosf(3.0 * x)).sum::<f32>()
    }

    #[test]
    fn with_equal_evaluations_a_swarm_beats_random_search() {
        let motion = Motion { inertia: 0.8, own_pull: 1.0, shared_pull: 1.0 };
        for mut stream in (0..20).map(Stream::new) {
            let mut anywhere = || Vec4::from_array([(); 4].map(|()| 10.0 * stream.signed()));
            let random = (0..PARTICLES * STEPS).map(|_| fitness(anywhere())).fold(f32::MIN, f32::max);
            let mut particles = [(); PARTICLES].map(|()| (anywhere(), Vec4::ZERO, Best::NONE));
            let mut shared = Best::NONE;
            for _ in 0..STEPS {
                for (at, velocity, own) in &mut particles {
                    [&mut *own, &mut shared].into_iter().for_each(|best| best.offer(*at, fitness(*at)));
                    *velocity =
                        motion.steer(*velocity, own.at().unwrap() - *at, shared.at().unwrap() - *at, &mut stream);
                    *at += *velocity;
                }
            }
            assert!(fitness(shared.at().unwrap()) > random);
        }
    }

    #[test]
    fn a_faded_best_gives_way_to_a_worse_one_and_is_at_last_forgotten() {
        let mut best = Best::NONE;
        best.offer('a', 30.0);
        best.offer('b', 20.0);
        assert_eq!(best.at(), Some('a'));
        best.fade(15.0);
        best.offer('b', 20.0);
        assert_eq!(best.at(), Some('b'));
        best.fade(20.0);
        assert_eq!(best.at(), None);
    }
}
