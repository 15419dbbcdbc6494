//! A full palette's entries as points, among which the nearest two are sought.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use fearless_simd_macros::simd;

use super::{Entry, Palette};
use crate::{Id, simd};

/// Red, green, blue, glow and material. Two materials are farther apart than any two colours.
type Point = [f32; 5];

pub(super) struct ColourSpace {
    /// Each coordinate of each ID.
    points: [[f32; 256]; 5],
    /// The squared distance between the nearest two, and their IDs, the lower first.
    nearest: (f32, Id, Id),
}

impl ColourSpace {
    pub(super) fn of(palette: &Palette) -> Self {
        let mut space =
            Self { points: [[f32::INFINITY; 256]; 5], nearest: (f32::INFINITY, Id::EMPTY, Id::EMPTY) };
        for (id, entry) in palette.iter() {
            space.points.iter_mut().zip(point_of(entry)).for_each(|(along, at)| along[id.index()] = at);
        }
        for (id, entry) in palette.iter() {
            if let Some((distance, other)) = space.nearest_to(entry, id.index(), space.nearest.0) {
                space.nearest = (distance, other, id);
            }
        }
        space
    }

    /// The nearest two of the entries and `new`, which is given as `None`, and wins a tie.
    pub(super) fn nearest_pair(&self, new: Entry) -> (Id, Option<Id>) {
        let (distance, a, b) = self.nearest;
        self.nearest_to(new, 256, distance + 1.0).map_or((a, Some(b)), |(_, other)| (other, None))
    }

    /// The nearest of the IDs below `end`, if its squared distance is under `limit`. The lowest wins a tie.
    fn nearest_to(&self, entry: Entry, end: usize, limit: f32) -> Option<(f32, Id)> {
        dispatch!(simd::level(), simd => self.search(simd, point_of(entry), end, limit))
    }

    #[simd]
    fn search<S: Simd>(&self, simd: S, point: Point, end: usize, mut limit: f32) -> Option<(f32, Id)> {
        let mut found = None;
        for first in (0..end.min(256)).step_by(8) {
            let mut distances = f32x8::splat(simd, 0.0);
            for (along, at) in self.points.iter().zip(point) {
                let offsets = f32x8::from_slice(simd, &along[first..first + 8]) - at;
                distances += offsets * offsets;
            }
            if distances.simd_lt(limit).any_true() {
                for (number, distance) in (first..end).zip(distances.to_array()) {
                    if distance < limit {
                        (limit, found) = (distance, Some((distance, Id::new(number as u8))));
                    }
                }
            }
        }
        found
    }
}

/// Within a material, squared distances are whole numbers that a float holds exactly.
fn point_of(entry: Entry) -> Point {
    let [red, green, blue] = entry.colour;
    [red.into(), green.into(), blue.into(), entry.glow.into(), 512.0 * entry.material.index() as f32]
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Material;

    #[test]
    fn the_nearest_pair_is_the_one_that_comparing_all_pairs_finds() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for spread in [8, 255].repeat(20) {
            let mut entry = || {
                let [red, green, blue, glow] = [(); 4].map(|()| random.random_range(0..=spread));
                Entry::new([red, green, blue], Material::ALL[random.random_range(0..3)]).with_glow(glow)
            };
            let mut palette = Palette::new();
            while palette.add(entry()).is_some() {}
            let new = entry();
            let others = || palette.iter().map(|(id, entry)| (Some(id), entry)).chain([(None, new)]);
            let pairs = palette.iter().flat_map(|(a, first)| {
                let alike = others()
                    .filter(move |&(b, second)| b.is_none_or(|b| a < b) && first.material == second.material);
                alike.map(move |(b, second)| {
                    let channels =
                        first.colour.into_iter().zip(second.colour).chain([(first.glow, second.glow)]);
                    (channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>(), b, a)
                })
            });
            assert_eq!(Some(palette.nearest_pair(new)), pairs.min().map(|(_, b, a)| (a, b)));
        }
    }
}
