//! The light of each hour: where the sun or the moon stands, and the colours of the sky.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::Environment;

/// In radians: a spring day in middle latitudes, on which the sun is up from half past five to half past six.
const LATITUDE: f32 = 0.79;
const DECLINATION: f32 = 0.13;
/// The sine of the sun's height at which the moon takes over, and the least at which each casts its shadows.
const NIGHTFALL: f32 = -0.08;
const LOWEST_SUN: f32 = 0.08;
const LOWEST_MOON: f32 = 0.3;

/// Colours in linear light, over [`Daylight::brightness`]. `frame.wgsl` explains each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SkyColours([Vec4; 5]);

/// The sine of the sun's height, the brightness, and the colours: sunlight, skylight, zenith, cool and warm horizon.
type Key = (f32, f32, [[f32; 3]; 5]);

const DAY: Key = (
    0.4,
    1.0,
    [[1.75, 1.36, 0.9], [0.29, 0.38, 0.56], [0.06, 0.21, 0.56], [0.6, 0.7, 0.84], [1.25, 1.02, 0.7]],
);
const KEYS: [Key; 5] = [
    (
        -0.25,
        0.07,
        [[0.9, 1.2, 2.0], [0.25, 0.36, 0.75], [0.02, 0.05, 0.2], [0.14, 0.22, 0.5], [0.18, 0.25, 0.52]],
    ),
    (
        NIGHTFALL,
        0.2,
        [[0.0; 3], [0.34, 0.36, 0.68], [0.05, 0.1, 0.42], [0.34, 0.32, 0.62], [1.7, 0.62, 0.36]],
    ),
    (
        0.0,
        0.42,
        [[2.2, 0.7, 0.2], [0.36, 0.35, 0.58], [0.07, 0.14, 0.46], [0.5, 0.42, 0.66], [2.6, 0.92, 0.3]],
    ),
    (
        0.12,
        0.68,
        [[2.6, 1.35, 0.5], [0.3, 0.34, 0.54], [0.06, 0.17, 0.5], [0.6, 0.56, 0.72], [2.0, 1.08, 0.44]],
    ),
    DAY,
];

pub(crate) struct Daylight {
    /// The unit vector toward the sun, or by night the moon.
    pub(crate) toward: Vec3,
    /// The x and z of the unit vector toward the sun, even when it has set.
    pub(crate) sunward: Vec2,
    /// 1 by day.
    pub(crate) brightness: f32,
    pub(crate) colours: SkyColours,
}

impl Daylight {
    pub(crate) fn of(environment: &Environment) -> Self {
        let Some(hour) = environment.hour.filter(|hour| hour.is_finite()) else {
            let sun = Vec3::from(environment.sun).normalize_or(Vec3::Y);
            return Self::between([DAY; 2], 0.0, sun, sun);
        };
        let sun = sun_at(hour);
        let (light, lowest) = if sun.y > NIGHTFALL { (sun, LOWEST_SUN) } else { (-sun, LOWEST_MOON) };
        let next = KEYS.partition_point(|key| key.0 < sun.y).clamp(1, KEYS.len() - 1);
        let keys @ [(low, ..), (high, ..)] = [KEYS[next - 1], KEYS[next]];
        let share = ((sun.y - low) / (high - low)).clamp(0.0, 1.0);
        Self::between(keys, share, light.with_y(light.y.max(lowest)).normalize(), sun)
    }

    fn between([from, to]: [Key; 2], share: f32, toward: Vec3, sun: Vec3) -> Self {
        let colour = |index: usize| Vec3::from(from.2[index]).lerp(to.2[index].into(), share).extend(0.0);
        let brightness = from.1 + (to.1 - from.1) * share;
        Self { toward, sunward: sun.xz(), brightness, colours: SkyColours(std::array::from_fn(colour)) }
    }
}

/// East is +X and south is +Z.
fn sun_at(hour: f32) -> Vec3 {
    let (west, high) = ((hour - 12.0) / 24.0 * TAU).sin_cos();
    let (pole, equator) =
        (Vec3::new(0.0, LATITUDE.sin(), -LATITUDE.cos()), Vec3::new(0.0, LATITUDE.cos(), LATITUDE.sin()));
    (equator * high - Vec3::X * west) * DECLINATION.cos() + pole * DECLINATION.sin()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(hour: f32) -> Daylight {
        Daylight::of(&Environment { hour: Some(hour), ..Environment::default() })
    }

    #[test]
    fn the_sun_goes_from_east_to_west_and_the_light_never_jumps() {
        assert!(at(7.0).toward.x > 0.8 && at(12.0).toward.z > 0.5 && at(17.0).toward.x < -0.8);
        assert!(at(0.0).brightness < 0.1 && at(0.0).toward.y > 0.3 && at(12.0).brightness == 1.0);
        let direct = |minute: u16| {
            let light = at(f32::from(minute) / 60.0);
            light.toward * light.brightness * light.colours.0[0].length()
        };
        assert!((0..1440).all(|minute| direct(minute).distance(direct(minute + 1)) < 0.08));
    }
}
