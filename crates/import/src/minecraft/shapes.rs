//! The voxels of a block. A shape is a few boxes in sixteenths, drawn facing north, which is toward −Z.

use std::collections::BTreeMap;

use ejecta_octree::{Entry, Region};
use glam::IVec3;

use super::look::{Look, Shape};
use super::state::{COMPASS, State};

const STEM: [u8; 3] = [0x4c, 0x80, 0x2c];
const STICK: [u8; 3] = [0x6d, 0x55, 0x32];
const IRON: [u8; 3] = [0x3a, 0x41, 0x50];

/// Its lowest and highest x, y and z, and a colour if that is not the block's own.
#[derive(Clone, Copy)]
struct Cuboid([[i32; 2]; 3], Option<[u8; 3]>);

const ALL: [i32; 2] = [0, 16];

fn cuboid(x: [i32; 2], y: [i32; 2], z: [i32; 2]) -> Cuboid {
    Cuboid([x, y, z], None)
}

/// One that is `width` wide in the middle of the block.
fn post(width: i32, y: [i32; 2]) -> Cuboid {
    cuboid([8 - width / 2, 8 + width / 2], y, [8 - width / 2, 8 + width / 2])
}

fn mirrored([low, high]: [i32; 2]) -> [i32; 2] {
    [16 - high, 16 - low]
}

impl Cuboid {
    fn of(self, colour: [u8; 3]) -> Self {
        Self(self.0, Some(colour))
    }

    /// By quarter turns, clockwise from above.
    fn turned(self, turns: usize) -> Self {
        (0..turns).fold(self, |Self([x, y, z], colour), _| Self([mirrored(z), y, x], colour))
    }

    fn upside_down(self, is: bool) -> Self {
        let Self([x, y, z], colour) = self;
        Self([x, if is { mirrored(y) } else { y }, z], colour)
    }

    /// It is at least one voxel thick, so that what touches in the game touches here.
    fn voxels(self, side: i32) -> Region {
        let [x, y, z] = self.0.map(|ends| {
            let [low, high] = ends.map(|end| (end * side + 8) / 16);
            if low < high { [low, high] } else { [low.min(side - 1), low.min(side - 1) + 1] }
        });
        Region::new([x[0], y[0], z[0]], [x[1], y[1], z[1]])
    }
}

/// Those of a block that is `side` voxels long. At 1, every block is one voxel.
pub(super) fn voxels(state: &State, look: &Look, side: i32) -> Vec<(IVec3, Entry)> {
    if side == 1 {
        return vec![(IVec3::ZERO, look.entry())];
    }
    let mut voxels = BTreeMap::new();
    for cuboid in cuboids(state, look.shape) {
        for voxel @ [x, y, z] in cuboid.voxels(side).points() {
            let own = || look.at(voxel.into(), side, axis_of(state));
            voxels.insert(
                [y, z, x],
                (voxel.into(), cuboid.1.map_or_else(own, |colour| look.painted(colour).with_glow(0))),
            );
        }
    }
    voxels.into_values().collect()
}

fn axis_of(state: &State) -> usize {
    match (state.get("axis"), state.get("facing")) {
        ("x", _) | ("", "east" | "west") => 0,
        ("z", _) | ("", "north" | "south") => 2,
        _ => 1,
    }
}

/// A copy of `arm` toward each side that the state joins.
fn arms(state: &State, arm: impl Fn(&str) -> Vec<Cuboid>) -> impl Iterator<Item = Cuboid> {
    let joined = (0..4)
        .map(|turns| (turns, state.get(COMPASS[turns].0)))
        .filter(|(_, how)| !matches!(*how, "" | "false" | "none"));
    joined.flat_map(move |(turns, how)| arm(how).into_iter().map(move |cuboid| cuboid.turned(turns)))
}

fn cuboids(state: &State, shape: Shape) -> Vec<Cuboid> {
    let (is_top, is_open) =
        (state.get("half") == "top" || state.get("type") == "top", state.get("open") == "true");
    let (west, east, north, south, upper) = ([0, 8], [8, 16], [0, 8], [8, 16], [8, 16]);
    let rails = |x, z| vec![cuboid(x, [6, 9], z), cuboid(x, [12, 15], z)];
    let facing_north = match shape {
        Shape::Fence => return arms(state, |_| rails([7, 9], north)).chain([post(4, ALL)]).collect(),
        Shape::Pane => {
            return arms(state, |_| vec![cuboid([7, 9], ALL, north)]).chain([post(2, ALL)]).collect();
        }
        Shape::Wall => {
            let arm = |how: &str| vec![cuboid([5, 11], [0, if how == "tall" { 16 } else { 14 }], [0, 10])];
            return arms(state, arm)
                .chain((state.get("up") != "false" || state.old_name.is_some()).then(|| post(8, ALL)))
                .collect();
        }
        Shape::Other("vine") => {
            let sides: Vec<_> = arms(state, |_| {
                vec![
                    cuboid([2, 6], ALL, [0, 1]),
                    cuboid([10, 14], ALL, [0, 1]),
                    cuboid(ALL, [10, 14], [0, 1]),
                ]
            })
            .collect();
            return if sides.is_empty() {
                vec![cuboid([2, 14], [0, 1], [2, 14]).upside_down(state.get("down") != "true")]
            } else {
                sides
            };
        }
        Shape::Other("rod") => {
            let mut sides = [[7, 9]; 3];
            sides[axis_of(state)] = ALL;
            return vec![Cuboid(sides, None)];
        }
        Shape::Slab if state.get("type") != "double" => vec![cuboid(ALL, [0, 8], ALL).upside_down(is_top)],
        Shape::Cube | Shape::Slab => vec![post(16, ALL)],
        Shape::Stairs => {
            let steps = match state.get("shape") {
                "outer_left" => vec![cuboid(west, upper, north)],
                "outer_right" => vec![cuboid(east, upper, north)],
                "inner_left" => vec![cuboid(ALL, upper, north), cuboid(west, upper, south)],
                "inner_right" => vec![cuboid(ALL, upper, north), cuboid(east, upper, south)],
                _ => vec![cuboid(ALL, upper, north)],
            };
            steps.into_iter().chain([post(16, [0, 8])]).map(|cuboid| cuboid.upside_down(is_top)).collect()
        }
        Shape::Gate => {
            let posts = [[0, 2], [14, 16]].map(|x| cuboid(x, [0, 16], [7, 9]));
            let leaves = if is_open {
                [rails([0, 2], north), rails([14, 16], north)].concat()
            } else {
                rails(ALL, [7, 9])
            };
            [&posts[..], &leaves].concat()
        }
        Shape::Door if is_open => {
            vec![cuboid(if state.get("hinge") == "right" { [14, 16] } else { [0, 2] }, ALL, ALL)]
        }
        Shape::Trapdoor if !is_open => vec![post(16, [0, 2]).upside_down(is_top)],
        Shape::Door | Shape::Trapdoor => vec![cuboid(ALL, ALL, [14, 16])],
        Shape::Other(name) => simple(name, state),
    };
    facing_north.into_iter().map(|cuboid| cuboid.turned(state.facing())).collect()
}

/// What hangs on a wall faces away from it, and so is at the south.
fn simple(name: &str, state: &State) -> Vec<Cuboid> {
    let on_wall = |x, y| cuboid(x, y, [15, 16]);
    let blades = |heights: [i32; 4]| {
        let places = [[2, 4], [10, 2], [12, 10], [6, 12]];
        places
            .into_iter()
            .zip(heights)
            .map(|([x, z], height)| cuboid([x, x + 2], [0, height], [z, z + 2]))
            .collect()
    };
    match name {
        "inset" => vec![post(12, [0, if state.name.contains("chest") { 14 } else { 16 }])],
        "low" => vec![post(16, [0, 8])],
        "small" if state.name.contains("_wall_") => vec![cuboid([4, 12], [4, 12], [8, 16])],
        "small" => vec![post(8, [0, 8]).upside_down(state.get("attachment") == "ceiling")],
        "flat" => vec![post(16, [0, 1])],
        "layers" => vec![post(16, [0, 2 * state.get("layers").parse().unwrap_or(1).clamp(1, 8)])],
        "button" if matches!(state.get("face"), "floor" | "ceiling") => {
            vec![post(4, [0, 2]).upside_down(state.get("face") == "ceiling")]
        }
        "button" => vec![on_wall([6, 10], [6, 10])],
        "ladder" => vec![
            on_wall([2, 4], ALL),
            on_wall([12, 14], ALL),
            on_wall([2, 14], [2, 4]),
            on_wall([2, 14], [10, 12]),
        ],
        "plaque" => vec![on_wall(ALL, [4, 12])],
        "hung" => vec![on_wall([2, 14], ALL)],
        "sign" => vec![post(2, [0, 8]).of(STICK), cuboid(ALL, [8, 16], [7, 9])],
        "hanging" => vec![
            cuboid(ALL, [14, 16], [7, 9]).of(IRON),
            post(2, [10, 14]).of(IRON),
            cuboid([2, 14], [0, 10], [7, 9]),
        ],
        "torch" if state.name.contains("wall_") => {
            vec![cuboid([7, 9], [2, 10], [14, 16]).of(STICK), cuboid([7, 9], [10, 13], [14, 16])]
        }
        "torch" => vec![post(2, [0, 8]).of(STICK), post(2, [8, 11])],
        "lantern" if state.get("hanging") == "true" => {
            vec![post(4, [2, 8]), post(4, [8, 10]).of(IRON), post(2, [10, 16]).of(IRON)]
        }
        "lantern" => vec![post(4, [0, 6]), post(4, [6, 8]).of(IRON)],
        "plant" => blades([6, 10, 4, 8]),
        "stalks" => blades(if state.get("half") == "upper" { [6, 10, 4, 8] } else { [16; 4] }),
        "flower" if state.get("half") == "lower" => vec![post(2, ALL).of(STEM), post(6, [6, 10]).of(STEM)],
        "flower" => vec![post(2, [0, 6]).of(STEM), post(4, [6, 10])],
        _ => Vec::new(),
    }
}
