//! Turns a cave's code into voxels.

use ejecta_octree::{Material, Model, Palette};
use fastnoise_lite::FastNoiseLite;

use crate::Scene;
use crate::canvas::scatter;
use crate::cave_code::{Block, CaveCode, Side};
use crate::field::{Lattice, noise};
use crate::paint::{self, Paint};
use crate::tiles::{self, Slice, Stack, Tile};

const HEIGHT: usize = 64;
const BLOCK: i32 = CaveCode::BLOCK_SIZE;
/// The way between two chambers' centres that is always free of rock: its heights and half its width.
const CLEAR_HEIGHTS: std::ops::Range<usize> = 9..31;
const CLEAR_HALF_WIDTH: f32 = 7.0;
/// Rock that always stays along a closed side, and on both sides of an exit, in voxels.
const WALL: f32 = 2.0;
const JAMB: f32 = 14.0;
const EYE_HEIGHT: f32 = 16.0;

/// From the floor upward, each with the height at which it gives way to the next.
const STRATA: [(Paint, f32); 3] = [
    (Paint::new(0x6b6258, Material::Bedrock), 11.0),
    (Paint::new(0x94836d, Material::Bedrock), 22.0),
    (Paint::new(0x7d7a78, Material::Bedrock), f32::MAX),
];
const DRIPSTONE: Paint = Paint::new(0xc2b396, Material::Bedrock);
const CRYSTAL: Paint = Paint::new(0x5fd8e6, Material::Bedrock).glowing(170);

/// The cave of this code: 640 × 640 voxels of bedrock, 64 high, with dirt in some of its passages.
pub fn cave(code: &CaveCode) -> Scene {
    generate(code, tiles::cores())
}

pub(crate) fn generate(code: &CaveCode, threads: usize) -> Scene {
    let mut palette = Palette::new();
    let strata = STRATA.map(|(paint, top)| (paint.id_in(&mut palette), top));
    let [dripstone, crystal, dirt] = [DRIPSTONE, CRYSTAL, paint::SOIL].map(|paint| paint.id_in(&mut palette));
    let (roughness, folds) = (noise(code.seed(), 26.0, 2), noise(code.seed() ^ 1, 70.0, 1));

    let tree = tiles::build(CaveCode::BLOCKS * BLOCK as usize, threads, |tile| {
        let chamber = Chamber::new(code, tile);
        let mut rock = chamber.rock(tile, &roughness);
        let mut air = Stack(rock.0.iter().map(|slice| Slice::FULL.without(slice)).collect());
        let spikes = chamber.spikes();
        for (id, is_crystal) in [(dripstone, false), (crystal, true)] {
            let grown = air.split_off(|y| {
                let here = spikes.iter().filter(|spike| spike.is_crystal == is_crystal);
                let all = here.fold(Slice::EMPTY, |all, spike| all.or(&spike.slice(&chamber, y)));
                all.without(&chamber.clear_way(y))
            });
            tile.fill(&grown, id);
        }
        let plugs = chamber.plugs(tile, &roughness);
        tile.fill(&air.split_off(|y| plugs.0[y]), dirt);
        let fold = Lattice::sample(tile.corner, |x, z| 3.0 * folds.get_noise_2d(x, z)).interpolate();
        for (id, top) in strata {
            let below = Stack::below(&fold.map(|row| row.map(|fold| top + fold)), HEIGHT);
            tile.fill(&rock.split_off(|y| below.0[y]), id);
        }
    });
    let (eye, target) = start(code, &tree);
    Scene { cave: Some(*code), ..Scene::new(Model::new(tree, palette)).seen_from(eye, target) }
}

/// Standing in the first chamber and facing down its longest open way. A cave with no
/// chamber is entered on its roof.
fn start(code: &CaveCode, tree: &ejecta_octree::Octree) -> ([f32; 3], [f32; 3]) {
    let block = code.start().unwrap_or([CaveCode::BLOCKS / 2; 2]);
    let [x, z] = block.map(|c| c as i32 * BLOCK + BLOCK / 2);
    let is_floor = |y: i32| (-4..4).any(|dx| (-4..4).any(|dz| tree.get([x + dx, y, z + dz]).is_solid()));
    let floor = (0..).find(|&y| !is_floor(y)).unwrap_or(0) as f32;
    let view = |&side: &Side| {
        let onward = |&block: &Block| {
            side.of(block).filter(|_| code.is_open(block, side) && !code.is_plugged(block, side))
        };
        std::iter::successors(Some(block), onward).count()
    };
    let facing = code.open_sides(block).max_by_key(view);
    let [dx, dz] = facing.unwrap_or(Side::North).step().map(|step| (step * BLOCK / 2) as f32);
    let (x, z) = (x as f32, z as f32);
    ([x, floor + EYE_HEIGHT, z], [x + dx, floor + EYE_HEIGHT - 3.0, z + dz])
}

/// The block that a tile lies in. Places in it are measured from its centre.
struct Chamber<'a> {
    code: &'a CaveCode,
    block: Block,
    centre: [f32; 2],
    /// The centre of the tile's first column.
    first_column: [f32; 2],
    seed: i32,
    exits: Vec<Side>,
    clear_way: Slice,
}

impl<'a> Chamber<'a> {
    fn new(code: &'a CaveCode, tile: &Tile) -> Self {
        let block = tile.corner.map(|c| (c / BLOCK) as usize);
        let centre = block.map(|c| (c as i32 * BLOCK + BLOCK / 2) as f32);
        let mut chamber = Chamber {
            code,
            block,
            centre,
            first_column: [0, 1].map(|axis| tile.corner[axis] as f32 + 0.5 - centre[axis]),
            seed: scatter([block[0] as i32, code.seed(), block[1] as i32]) as i32,
            exits: code.open_sides(block).collect(),
            clear_way: Slice::EMPTY,
        };
        chamber.clear_way = chamber.columns(|place| {
            let mut ways = chamber.exits.iter().map(|&side| along_and_across(side, place));
            ways.any(|(along, across)| along > -CLEAR_HALF_WIDTH && across < CLEAR_HALF_WIDTH)
        });
        chamber
    }

    fn columns(&self, is_set: impl Fn([f32; 2]) -> bool) -> Slice {
        Slice::from_fn(|x, z| is_set([self.first_column[0] + x as f32, self.first_column[1] + z as f32]))
    }

    fn clear_way(&self, y: usize) -> Slice {
        if CLEAR_HEIGHTS.contains(&y) { self.clear_way } else { Slice::EMPTY }
    }

    /// A number from 0 to 1 that depends only on the code, the block and `what`.
    fn chance(&self, what: [i32; 2]) -> f32 {
        (scatter([self.seed, what[0], what[1]]) % 1024) as f32 / 1024.0
    }

    fn lattice(&self, tile: &Tile) -> Lattice<([f32; 2], [f32; 2])> {
        Lattice::sample(tile.corner, |x, z| ([x, z], [x - self.centre[0], z - self.centre[1]]))
    }

    /// A dome and a tube to each exit, roughened, and then held to what the code promises.
    fn rock(&self, tile: &Tile, roughness: &FastNoiseLite) -> Stack {
        if self.exits.is_empty() {
            return Stack(vec![Slice::FULL; HEIGHT]);
        }
        let radius = 20.0 + 6.0 * self.chance([0, 0]);
        let squash = 0.72 + 0.25 * self.chance([0, 1]);
        let mut rock = self.lattice(tile).solid(HEIGHT, |&([x, z], place), y| {
            let dome = length([place[0], place[1], (y - 17.0) * squash]) - radius;
            let hollow = self.exits.iter().fold(dome, |hollow, &side| {
                let (along, across) = along_and_across(side, place);
                hollow.min(length([along.min(0.0), across, (y - 19.0) * 0.72]) - 12.5)
            });
            let bump = roughness.get_noise_3d(x, y, z);
            (hollow + 4.5 * bump).max(7.0 - y + 1.8 * bump)
        });
        let edge = BLOCK as f32 / 2.0;
        let walls = self.columns(|place| {
            Side::ALL.into_iter().any(|side| {
                let (along, across) = along_and_across(side, place);
                along > edge - WALL && (across > edge - JAMB || !self.exits.contains(&side))
            })
        });
        for (y, slice) in rock.0.iter_mut().enumerate() {
            let is_shell = !(2..HEIGHT - 4).contains(&y);
            *slice = if is_shell { Slice::FULL } else { slice.or(&walls).without(&self.clear_way(y)) };
        }
        rock
    }

    /// Heaps that fill a passage where it leaves the block, wider at the foot.
    fn plugs(&self, tile: &Tile, roughness: &FastNoiseLite) -> Stack {
        let plugged: Vec<_> =
            self.exits.iter().filter(|&&side| self.code.is_plugged(self.block, side)).collect();
        if plugged.is_empty() {
            return Stack(vec![Slice::EMPTY; HEIGHT]);
        }
        self.lattice(tile).solid(HEIGHT, |&([x, z], place), y| {
            let along = plugged.iter().map(|&&side| along_and_across(side, place).0).fold(f32::MIN, f32::max);
            along - (16.0 + 0.35 * y.min(30.0)) + 2.5 * roughness.get_noise_3d(z, 1.5 * y, x)
        })
    }

    fn spikes(&self) -> Vec<Spike> {
        let spike = |index: i32| {
            let chance = |what| self.chance([index, what]);
            let place = [0, 1].map(|axis| 46.0 * (chance(axis) - 0.5));
            let is_hanging = index <= 16;
            let is_crystal = index > 22;
            let tip = match (is_hanging, is_crystal) {
                (true, _) => 23.0 + 12.0 * chance(2),
                (_, true) => 12.0 + 4.0 * chance(2),
                _ => 14.0 + 10.0 * chance(2),
            };
            // Near the clear way a spike would be sliced by it.
            let is_in_the_way = self.exits.iter().any(|&side| {
                let (along, across) = along_and_across(side, place);
                along > -CLEAR_HALF_WIDTH - 3.0 && across < CLEAR_HALF_WIDTH + 3.0
            });
            match (is_in_the_way, is_hanging) {
                (true, false) => None,
                (true, true) => Some(Spike {
                    place,
                    tip: CLEAR_HEIGHTS.end as f32 + tip / 8.0 - 3.0,
                    is_hanging,
                    is_crystal,
                }),
                _ => Some(Spike { place, tip, is_hanging, is_crystal }),
            }
        };
        (1..=26).filter_map(spike).collect()
    }
}

/// A stalactite, a stalagmite or a crystal: a cone that widens from its tip until it meets the rock.
struct Spike {
    place: [f32; 2],
    tip: f32,
    is_hanging: bool,
    is_crystal: bool,
}

impl Spike {
    fn slice(&self, chamber: &Chamber, y: usize) -> Slice {
        let from_tip = if self.is_hanging { y as f32 - self.tip } else { self.tip - y as f32 };
        let radius = 0.75 + 0.17 * from_tip;
        let half_tile = tiles::TILE as f32 / 2.0;
        let is_afar = |axis: usize| {
            (self.place[axis] - chamber.first_column[axis] - half_tile).abs() > half_tile + radius
        };
        if from_tip < 0.0 || is_afar(0) || is_afar(1) {
            return Slice::EMPTY;
        }
        chamber.columns(|[x, z]| {
            let (dx, dz) = (x - self.place[0], z - self.place[1]);
            dx * dx + dz * dz < radius * radius
        })
    }
}

/// How far `place` is toward `side`, and how far from the line that leads there.
fn along_and_across(side: Side, [x, z]: [f32; 2]) -> (f32, f32) {
    let [dx, dz] = side.step().map(|step| step as f32);
    (x * dx + z * dz, (x * dz - z * dx).abs())
}

fn length([x, y, z]: [f32; 3]) -> f32 {
    (x * x + y * y + z * z).sqrt()
}
