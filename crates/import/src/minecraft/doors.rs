//! Finds the doors that could swing.

use ejecta_octree::{Octree, Region};
use glam::IVec3;

use super::build::Build;
use super::look::{Look, Shape};
use super::shapes;
use super::state::COMPASS;
use crate::Door;

/// With fewer voxels along a block, a door is too thick to turn in its frame.
const LEAST_SIDE: i32 = 4;

/// `corner_of` gives the lowest voxel of a block.
pub(super) fn find(
    build: &Build,
    looks: &[Look],
    tree: &Octree,
    side: i32,
    corner_of: impl Fn(IVec3) -> IVec3,
) -> Vec<Door> {
    let is_door = |state: u16| side >= LEAST_SIDE && looks[usize::from(state)].shape == Shape::Door;
    let door = |(place, index): (IVec3, u16)| {
        let state = build.state_at(place);
        if state.get("half") != "lower"
            || state.get("open") == "true"
            || !is_door(build.get(place + IVec3::Y))
        {
            return None;
        }
        let voxels = shapes::voxels(state, &looks[usize::from(index)], side)
            .into_iter()
            .map(|(voxel, _)| voxel + corner_of(place));
        let (min, max) =
            voxels.fold((IVec3::MAX, IVec3::MIN), |(min, max), voxel| (min.min(voxel), max.max(voxel)));
        let max = max + IVec3::Y * side;
        let outward = COMPASS[(state.facing() + if state.get("hinge") == "right" { 1 } else { 3 }) % 4].1;
        let post = IVec3::select(outward.cmpgt(IVec3::ZERO), max, min);
        let hinges: [[[i32; 3]; 2]; 2] = [min.y + side / 2, max.y - side / 2]
            .map(|y| [post.with_y(y) + outward, post.with_y(y)].map(Into::into));
        let leaf = Region::between(min.into(), max.into());
        hinges.iter().all(|[frame, _]| tree.get(*frame).is_solid()).then_some(Door { leaf, hinges })
    };
    build.blocks().filter(|&(_, state)| is_door(state)).filter_map(door).collect()
}
