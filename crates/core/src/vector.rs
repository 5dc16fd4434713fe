//! Vector arithmetic that gives the same bits on every platform and with every version of glam.
//!
//! glam may change how it computes a direction or an angle in a patch release, and a game picks its own
//! version of glam. Content and plays must not follow, so they use these, and `clippy.toml` bans glam's.

use glam::{DVec2, DVec3, Vec2};

/// Directions and interpolation, for vectors of any dimension.
pub trait VectorMath: Sized {
    type Scalar;

    /// The vector of length 1 in this direction, or `None` if it has no direction.
    fn try_unit(self) -> Option<Self>;

    fn unit_or(self, fallback: Self) -> Self {
        self.try_unit().unwrap_or(fallback)
    }

    fn unit_or_zero(self) -> Self;

    /// Returns the direction and the length. A vector with no direction points along x.
    fn unit_and_length(self) -> (Self, Self::Scalar);

    /// The point that lies `share` of the way to `other`.
    fn mix(self, other: Self, share: Self::Scalar) -> Self;

    /// The point that is `distance` nearer to `goal`, without passing it.
    fn step_towards(self, goal: Self, distance: Self::Scalar) -> Self;

    /// This vector, shortened to `length` if it is longer.
    fn no_longer_than(self, length: Self::Scalar) -> Self;
}

/// Angles in the plane, in radians from the x axis towards the y axis.
pub trait PlaneMath: VectorMath {
    /// The vector of length 1 at this angle.
    fn at_angle(radians: Self::Scalar) -> Self;

    fn angle(self) -> Self::Scalar;

    /// Returns this vector, rotated by the angle of `rotation` and scaled by its length.
    fn turned_by(self, rotation: Self) -> Self;
}

macro_rules! vector_math {
    ($($vector:ty: $scalar:ty),*) => {$(
        impl VectorMath for $vector {
            type Scalar = $scalar;

            #[inline]
            fn try_unit(self) -> Option<Self> {
                let scale = 1.0 / self.length();
                (scale.is_finite() && scale > 0.0).then(|| self * scale)
            }

            #[inline]
            fn unit_or_zero(self) -> Self {
                self.unit_or(Self::ZERO)
            }

            #[inline]
            fn unit_and_length(self) -> (Self, $scalar) {
                self.try_unit().map_or((Self::X, 0.0), |unit| (unit, self.length()))
            }

            #[inline]
            fn mix(self, other: Self, share: $scalar) -> Self {
                self * (1.0 - share) + other * share
            }

            #[inline]
            fn step_towards(self, goal: Self, distance: $scalar) -> Self {
                let way = goal - self;
                let length = way.length();
                if length <= distance || length <= 1e-4 { goal } else { self + way / length * distance }
            }

            #[inline]
            fn no_longer_than(self, length: $scalar) -> Self {
                let squared = self.length_squared();
                if squared > length * length { length * (self / squared.sqrt()) } else { self }
            }
        }
    )*};
}

macro_rules! plane_math {
    ($($vector:ty: $scalar:ty),*) => {$(
        impl PlaneMath for $vector {
            #[inline]
            fn at_angle(radians: $scalar) -> Self {
                let (sine, cosine) = libm::Libm::<$scalar>::sincos(radians);
                Self::new(cosine, sine)
            }

            #[inline]
            fn angle(self) -> $scalar {
                libm::Libm::<$scalar>::atan2(self.y, self.x)
            }

            #[inline]
            fn turned_by(self, rotation: Self) -> Self {
                Self::new(self.x * rotation.x - self.y * rotation.y, self.y * rotation.x + self.x * rotation.y)
            }
        }
    )*};
}

vector_math!(Vec2: f32, DVec2: f64, DVec3: f64);
plane_math!(Vec2: f32, DVec2: f64);

/// Returns `heading`, turned towards `goal` by at most `max_radians`.
pub fn turn_towards(heading: DVec2, goal: DVec2, max_radians: f64) -> DVec2 {
    let cosine = heading.dot(goal) / (heading.length() * goal.length());
    let radians = libm::acos(cosine.clamp(-1.0, 1.0)).min(max_radians);
    DVec2::at_angle(radians * heading.perp_dot(goal).signum()).turned_by(heading)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_6;

    use glam::dvec2;

    use super::*;

    #[test]
    fn a_heading_turns_towards_its_goal_by_the_shorter_way_and_stops_there() {
        let half_root_three = 3_f64.sqrt() / 2.0;
        assert!(turn_towards(DVec2::X, DVec2::Y, FRAC_PI_6).abs_diff_eq(dvec2(half_root_three, 0.5), 1e-12));
        assert!(turn_towards(DVec2::X, -DVec2::Y, FRAC_PI_6).abs_diff_eq(dvec2(half_root_three, -0.5), 1e-12));
        assert!(turn_towards(DVec2::X, DVec2::Y * 7.0, 3.0).abs_diff_eq(DVec2::Y, 1e-12));
    }

    #[test]
    fn lengths_follow_the_three_four_five_triangle() {
        let side = dvec2(3.0, 4.0);
        assert!(side.unit_or_zero().abs_diff_eq(dvec2(0.6, 0.8), 1e-12));
        assert!(side.no_longer_than(2.5).abs_diff_eq(dvec2(1.5, 2.0), 1e-12));
        assert_eq!(DVec2::ZERO.step_towards(side, 9.0), side);
        assert_eq!(DVec2::ZERO.unit_and_length(), (DVec2::X, 0.0));
    }
}
