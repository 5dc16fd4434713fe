//! Keyed random streams.
//!
//! A stream is named by a path: a seed, then keys and indices. Streams with different paths are
//! independent, so drawing more from one never moves another. The generator is SplitMix64 and the
//! samplers are integer arithmetic, so every platform and every release draws the same numbers.

use std::convert::Infallible;

use rand::{SeedableRng, TryRng};

/// The name of a branch of a [`Stream`], hashed once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u64);

impl Key {
    pub const fn new(name: &str) -> Self {
        Self(xxhash_rust::const_xxh3::xxh3_64(name.as_bytes()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream {
    state: u64,
}

/// 2^64 divided by the golden ratio.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

impl Stream {
    pub fn new(seed: u32) -> Self {
        Self { state: mix(u64::from(seed).wrapping_add(GAMMA)) }
    }

    #[must_use]
    pub fn branch(self, key: Key) -> Self {
        Self { state: mix(self.state ^ key.0) }
    }

    /// Returns the stream of the `index`-th item of a series, such as an attempt, a step or an enemy.
    #[must_use]
    pub fn nth(self, index: usize) -> Self {
        // The multiplier is an odd constant other than `GAMMA`, so that no child replays its parent's draws.
        self.branch(Key((index as u64 + 1).wrapping_mul(0xd1b5_4a32_d192_ed03)))
    }

    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(GAMMA);
        mix(self.state)
    }

    /// Draws uniformly from `0..bound`. One draw is scaled, so a slightly larger bound gives a nearby result,
    /// which keeps a level recognisable while a slider moves.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u64
    }

    /// Draws uniformly from `0..across` and `0..down` with one random number. Both bounds must be far below 2^32.
    pub fn pair_below(&mut self, across: usize, down: usize) -> [usize; 2] {
        let bits = self.bits();
        [(((bits >> 32) * across as u64) >> 32) as usize, (((bits & 0xffff_ffff) * down as u64) >> 32) as usize]
    }

    /// Draws uniformly from `0.0..1.0`.
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    /// Draws uniformly from `-1.0..1.0`.
    pub fn signed(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    pub fn chance(&mut self, share: impl Into<f64>) -> bool {
        self.unit() < share.into()
    }

    /// Draws an index with a chance in proportion to its weight, or returns `None` if no weight is above zero.
    pub fn weighted(&mut self, weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
        let mut left = self.unit() * weights.clone().sum::<f64>();
        let mut picked = None;
        for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
            picked = Some(index);
            left -= weight;
            if left < 0.0 {
                break;
            }
        }
        picked
    }
}

/// With this a stream serves wherever `rand` wants a generator. No sampler of `rand` may reach content, because
/// those change between its versions.
impl TryRng for Stream {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.bits() >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.bits())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand::rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

impl SeedableRng for Stream {
    type Seed = [u8; 4];

    fn from_seed(seed: [u8; 4]) -> Self {
        Self::new(u32::from_le_bytes(seed))
    }
}

fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_matches_the_splitmix64_reference_outputs() {
        let mut stream = Stream { state: 1_234_567 };
        let drawn = [stream.bits(), stream.bits(), stream.bits()];
        assert_eq!(drawn, [6_457_827_717_110_365_317, 3_203_168_211_198_807_973, 9_817_491_932_198_370_423]);
    }

    #[test]
    fn sibling_streams_of_consecutive_seeds_are_independent_and_uniform() {
        let mut cells = [0.0_f64; 100];
        for seed in 0..50_000 {
            let attempt = Stream::new(seed).nth(0);
            let [a, b] = ["width", "height"].map(|key| attempt.branch(Key::new(key)).below(10));
            cells[(a * 10 + b) as usize] += 1.0;
        }
        let chi_square: f64 = cells.iter().map(|seen| (seen - 500.0) * (seen - 500.0) / 500.0).sum();
        // The 99.9th percentile with 99 degrees of freedom.
        assert!(chi_square < 148.2, "{chi_square}");
    }

    #[test]
    fn rand_draws_the_same_bits_from_a_stream_as_we_do() {
        use rand::Rng;
        let (mut theirs, mut ours, mut bytes) = (Stream::from_seed([7, 0, 0, 0]), Stream::new(7), [0; 8]);
        assert_eq!(theirs.next_u64(), ours.bits());
        theirs.fill_bytes(&mut bytes);
        assert_eq!(bytes, ours.bits().to_le_bytes());
    }

    #[test]
    fn weights_set_the_odds_and_zero_is_never_picked() {
        let mut stream = Stream::new(1);
        let mut picks = [0_i32; 3];
        for _ in 0..40_000 {
            picks[stream.weighted([1.0, 0.0, 3.0].into_iter()).unwrap()] += 1;
        }
        assert_eq!(picks[1], 0);
        assert!((picks[0] - 10_000).abs() < 350, "{picks:?}");
        assert_eq!(stream.weighted([0.0, 0.0].into_iter()), None);
    }
}
