//! Smooth fields over a tile, sampled on a coarse lattice and interpolated to voxels.
//!
//! Only +, −, ×, ÷ and square roots are used, here and in the noise. IEEE 754 fixes their results, so the
//! voxels are the same on every platform.

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};

use crate::tiles::{Heights, Slice, Stack, TILE, extremes};

/// Voxels between lattice points.
pub(crate) const STEP: usize = 4;
const POINTS: usize = TILE / STEP + 1;

/// Fractal noise from about −1 to 1, whose largest features are about `wavelength` voxels apart.
pub(crate) fn noise(seed: i32, wavelength: f32, octaves: i32) -> FastNoiseLite {
    let mut noise = FastNoiseLite::with_seed(seed);
    noise.set_noise_type(Some(NoiseType::OpenSimplex2));
    noise.set_frequency(Some(1.0 / wavelength));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(octaves));
    noise
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Values at a tile's lattice points, its far edges included, by z and then x.
pub(crate) struct Lattice<T>(pub(crate) [[T; POINTS]; POINTS]);

impl<T> Lattice<T> {
    /// Samples `value(x, z)` over the tile whose lowest x and z are `corner`.
    pub(crate) fn sample(corner: [i32; 2], value: impl Fn(f32, f32) -> T) -> Self {
        let place = |axis: usize, i: usize| (corner[axis] + (i * STEP) as i32) as f32;
        Lattice(std::array::from_fn(|z| std::array::from_fn(|x| value(place(0, x), place(1, z)))))
    }

    pub(crate) fn map(&self, value: impl Fn(&T) -> f32) -> Lattice<f32> {
        Lattice(self.0.each_ref().map(|row| row.each_ref().map(&value)))
    }

    /// The voxels at which `density(column, y)` is positive, in a stack of `height` slices.
    pub(crate) fn solid(&self, height: usize, density: impl Fn(&T, f32) -> f32) -> Stack {
        let mut slices = Vec::with_capacity(height);
        let mut lower = self.map(|column| density(column, 0.0));
        for y in (STEP..=height).step_by(STEP) {
            let upper = self.map(|column| density(column, y as f32));
            let ((a, b), (c, d)) = (extremes(lower.0.as_flattened()), extremes(upper.0.as_flattened()));
            if a > 0.0 && c > 0.0 {
                slices.extend([Slice::FULL; STEP]);
            } else if b <= 0.0 && d <= 0.0 {
                slices.extend([Slice::EMPTY; STEP]);
            } else {
                let (from, to) = (lower.interpolate(), upper.interpolate());
                slices.extend((0..STEP).map(|i| Slice::from_fn(|x, z| lerp(from[z][x], to[z][x], i) > 0.0)));
            }
            lower = upper;
        }
        Stack(slices)
    }
}

impl Lattice<f32> {
    /// The value at every column.
    pub(crate) fn interpolate(&self) -> Heights {
        let rows: [[f32; TILE]; POINTS] =
            self.0.map(|row| std::array::from_fn(|x| lerp(row[x / STEP], row[x / STEP + 1], x % STEP)));
        std::array::from_fn(|z| {
            std::array::from_fn(|x| lerp(rows[z / STEP][x], rows[z / STEP + 1][x], z % STEP))
        })
    }
}

fn lerp(from: f32, to: f32, voxels: usize) -> f32 {
    from + (to - from) * (voxels as f32 / STEP as f32)
}
