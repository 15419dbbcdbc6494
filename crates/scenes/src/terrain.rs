//! Hills with cliffs and overhangs, in layers of turf, soil and three rocks.

use ejecta_octree::{Material, Model, Palette};
use fastnoise_lite::FastNoiseLite;

use crate::error::Rule;
use crate::field::{Lattice, noise, smoothstep};
use crate::paint::{self, Paint};
use crate::tiles::{self, Slice, Stack, TILE, Tile};
use crate::{Scene, SceneError};

pub(crate) const SIZE: Rule =
    Rule { scene: "terrain", expected: "give a width from 32 to 4096, as in terrain:256" };

/// From the surface downward.
const LAYERS: [Paint; 5] = [
    paint::GRASS,
    paint::SOIL,
    paint::SANDSTONE,
    Paint::new(0x9a948a, Material::Stone),
    Paint::new(0x5f626b, Material::Stone),
];
/// No hill reaches this height.
const CEILING: usize = 192;
const MEAN_HEIGHT: f32 = 96.0;
const TURF_DEPTH: usize = 2;
const SOIL_DEPTH: usize = 6;
/// The height of a cliff, the thickness of its hard cap, and how far the rock below that may be worn back.
const CLIFF: f32 = 34.0;
const CAP: f32 = 10.0;
const UNDERCUT: f32 = 14.0;

pub(crate) fn check_size(size: u32) -> Result<u32, SceneError> {
    SIZE.check(size, (32..=4096).contains(&size))
}

/// Hills with overhangs, `size` voxels square and about 95 high. A smaller terrain is a corner of a larger.
///
/// # Errors
/// Unless the size is from 32 to 4,096.
pub fn terrain(size: u32) -> Result<Scene, SceneError> {
    generate(size, tiles::cores())
}

pub(crate) fn generate(size: u32, threads: usize) -> Result<Scene, SceneError> {
    let size = check_size(size)? as usize;
    let mut palette = Palette::new();
    let ids = LAYERS.map(|paint| paint.id_in(&mut palette));
    let land = Land::new();
    let tree = tiles::build(size, threads, |tile| {
        for (layer, id) in land.layers(tile, size).iter().zip(ids) {
            tile.fill(layer, id);
        }
    });
    let reach = size.min(320) as f32;
    let eye = [-0.15 * reach, MEAN_HEIGHT + 45.0 + 0.15 * reach, size as f32 + 0.15 * reach];
    let target = [0.5 * reach, MEAN_HEIGHT - 20.0, size as f32 - 0.5 * reach];
    Ok(Scene::new(Model::new(tree, palette)).seen_from(eye, target))
}

struct Land {
    hills: FastNoiseLite,
    hummocks: FastNoiseLite,
    /// Positive on plateaus and negative in valleys, with cliffs between.
    plateaus: FastNoiseLite,
    ledges: FastNoiseLite,
    strata: [FastNoiseLite; 2],
}

/// The land at one place on the map.
struct Column {
    x: f32,
    z: f32,
    height: f32,
    /// The height of the valley floor, whether or not a plateau stands on it.
    valley: f32,
    /// About how far it is behind the nearest cliff's face. It is large in the middle of even the smallest
    /// plateau, so none is left without a stem.
    inland: f32,
    /// The rise for each voxel along the ground, hummocks apart.
    steepness: f32,
}

impl Land {
    fn new() -> Self {
        Self {
            hills: noise(7, 250.0, 4),
            hummocks: noise(11, 19.0, 2),
            plateaus: noise(23, 240.0, 3),
            ledges: noise(34, 36.0, 2),
            strata: [noise(41, 420.0, 1), noise(43, 480.0, 1)],
        }
    }

    fn column(&self, x: f32, z: f32) -> Column {
        let places = [(x, z), (x + 1.0, z), (x, z + 1.0)];
        let slope = |[here, east, south]: [f32; 3]| {
            ((east - here) * (east - here) + (south - here) * (south - here)).sqrt().max(1e-6)
        };
        let sides = places.map(|(x, z)| self.plateaus.get_noise_2d(x, z));
        let valleys = places.map(|(x, z)| MEAN_HEIGHT - CLIFF / 2.0 + 36.0 * self.hills.get_noise_2d(x, z));
        let heights = [0, 1, 2].map(|i| valleys[i] + CLIFF * smoothstep(-0.09, 0.09, sides[i]));
        Column {
            x,
            z,
            height: heights[0] + 2.6 * self.hummocks.get_noise_2d(x, z),
            valley: valleys[0],
            inland: sides[0] / slope(sides),
            steepness: slope(heights),
        }
    }

    /// Positive in the land: below its height, but for where the cliffs are worn away under their caps.
    fn density(&self, column: &Column, y: f32) -> f32 {
        let depth = column.height - y;
        let out_of_reach = (y - (column.valley + CLIFF - CAP)).max(column.valley + 4.0 - y);
        if depth < -8.0 || out_of_reach > 8.0 || column.inland > 2.0 * UNDERCUT {
            return depth.min(out_of_reach.max(column.inland));
        }
        // Flattened noise leaves ledges.
        let wear = UNDERCUT * (0.3 + 0.7 * self.ledges.get_noise_3d(column.x, 2.2 * y, column.z));
        depth.min(out_of_reach.max(column.inland - wear))
    }

    /// The voxels of each of [`LAYERS`].
    fn layers(&self, tile: &Tile, size: usize) -> [Stack; 5] {
        let columns = Lattice::sample(tile.corner, |x, z| self.column(x, z));
        let mut rock = columns.solid(CEILING, |column, y| self.density(column, y));
        let [width, depth] = tile.corner.map(|c| size - c as usize);
        if width.min(depth) < TILE {
            rock = rock.split_off(|_| Slice::from_fn(|x, z| x < width && z < depth));
        }

        // Soil lies under the open sky only, and turf only where the soil is not a cliff's face.
        let mut covered = vec![Slice::EMPTY; CEILING + SOIL_DEPTH + 1];
        for y in (0..CEILING).rev() {
            covered[y] = covered[y + 1].or(&rock.0[y]);
        }
        let steepness = columns.map(|column| column.steepness).interpolate();
        let gentler_than = |limit: f32| Slice::from_fn(|x, z| steepness[z][x] < limit);
        let (turfed, soiled) = (gentler_than(1.35), gentler_than(1.7));
        let turf = rock.split_off(|y| turfed.without(&covered[y + TURF_DEPTH]));
        let soil = rock.split_off(|y| soiled.without(&covered[y + SOIL_DEPTH]));

        let [lowest, middle] = [(1, 36.0), (0, 80.0)].map(|(stratum, level): (usize, f32)| {
            let top =
                Lattice::sample(tile.corner, |x, z| level + 7.0 * self.strata[stratum].get_noise_2d(x, z));
            let below = Stack::below(&top.interpolate(), CEILING);
            rock.split_off(|y| below.0[y])
        });
        [turf, soil, rock, middle, lowest]
    }
}
