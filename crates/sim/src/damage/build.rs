//! Balls, boxes and stamps.

use ejecta_octree::{Block, Edit, Entry, Id, IdSet, Mask, Model, NodeKey, Orientation, Region, Shape};
use glam::{DMat3, DVec3};

use super::{Ejecta, excavate};
use crate::geometry::bits::add;
use crate::geometry::{Cut, voxel_centre};
use crate::matter::Matter;
use crate::shard::{Condition, is_ductile};
use crate::{Body, Warning};

/// The voxel of a blueprint that a stamp puts on its target: the middle of the bottom of its
/// bounding box. Voxel `v` lands on `orientation.apply(v − anchor) + at`.
pub fn stamp_anchor(model: &Model) -> [i32; 3] {
    model.tree.bounding_box().map_or([0; 3], anchor_of)
}

fn anchor_of(bounds: Region) -> [i32; 3] {
    let [width, _, depth] = bounds.size();
    [bounds.min[0] + width / 2, bounds.min[1], bounds.min[2] + depth / 2]
}

/// How far a model within `bounds` is moved once it has been turned.
pub(super) fn stamp_offset(bounds: Region, at: [i32; 3], orientation: Orientation) -> [i32; 3] {
    let anchor = orientation.apply(anchor_of(bounds));
    std::array::from_fn(|axis| at[axis] - anchor[axis])
}

pub(crate) fn fill(matter: &mut Matter, shape: &impl Shape, fill: Option<Entry>) {
    match fill {
        Some(entry) => build(matter, shape.bounds(), &[entry], |edit, ids| edit.fill(shape, ids[0])),
        None => {
            let cut = Cut::of_shape(&matter.standing().tree, shape, &IdSet::new());
            excavate(matter, None, &cut, Ejecta::NONE, Condition::Sound);
        }
    }
}

pub(crate) fn stamp(matter: &mut Matter, model: &Model, at: [i32; 3], orientation: Orientation) {
    let Some(bounds) = model.tree.bounding_box() else { return };
    let census = model.tree.census();
    let (used, entries): (Vec<_>, Vec<_>) =
        model.palette.iter().filter(|(id, _)| census[id.index()] > 0).unzip();
    let offset = stamp_offset(bounds, at, orientation);
    build(matter, orientation.apply_to_region(bounds).translated(offset), &entries, |edit, ids| {
        let mut table = [Id::EMPTY; 256];
        used.iter().zip(ids).for_each(|(theirs, &ours)| table[theirs.index()] = ours);
        edit.paste(&model.tree, offset, orientation, &table);
    });
}

/// The one way to add voxels. `place` gets the IDs of `entries`, and stays within `bounds`. Debris in their way goes.
fn build(matter: &mut Matter, bounds: Region, entries: &[Entry], place: impl FnOnce(&mut Edit<'_>, &[Id])) {
    if !bounds.intersects(Region::WORLD) {
        return;
    }
    let mut merged = 0;
    matter.build(bounds, |edit, palette| {
        let interned = edit.intern(palette, entries);
        merged = interned.merged;
        place(edit, &interned.ids);
    });
    matter.outbox.outcome.warning = (merged > 0).then_some(Warning::MergedColours(merged));
    for in_the_way in [buried_shards, buried_voxels] {
        let near = matter.bodies().near(bounds.into()).filter(|body| !body.protection.from_damage);
        let cuts: Vec<_> = near.map(|body| (body.id, in_the_way(body, matter, bounds))).collect();
        for (id, cut) in cuts {
            excavate(matter, Some(id), &cut, Ejecta::NONE, Condition::Sound);
        }
    }
}

/// All of each shard that is buried in part, since the hull of what was left would span the new voxels and burst
/// them apart. Metal collides voxel by voxel, and is left out.
fn buried_shards(body: &Body, matter: &Matter, bounds: Region) -> Cut {
    let buried = buried_voxels(body, matter, bounds);
    if buried.voxel_count() == 0 {
        return buried;
    }
    let mut clear = body.model().tree.clone();
    let mut edit = clear.edit();
    buried.carve(&mut edit);
    edit.finish();
    let brittle =
        body.solid.shards().all().iter().filter(|shard| !is_ductile(shard.material, &matter.settings));
    Cut::union(brittle.map(|shard| &shard.voxels).filter(|voxels| !voxels.is_within(&clear)))
}

/// The voxels of a body whose centres lie in standing voxels within `bounds`.
fn buried_voxels(body: &Body, matter: &Matter, bounds: Region) -> Cut {
    let (pose, tree, standing) = (body.pose(), &body.model().tree, &matter.standing().tree);
    let (turn, shift) = (DMat3::from_quat(pose.turn()), pose.to_world(DVec3::ZERO));
    let (mut nodes, mut bricks) = (Vec::new(), Vec::new());
    tree.blocks(body.solid.bounds, |(Block::Leaf(key, _) | Block::Brick(key, _))| nodes.push(key));
    while let Some(key) = nodes.pop() {
        let around = pose.enclose(key.region()).voxels().intersection(bounds);
        let mut is_near_solid = false;
        standing.blocks(around, |_| is_near_solid = true);
        if around.is_empty() || !is_near_solid {
            continue;
        }
        if key.level() > NodeKey::BRICK_LEVEL {
            nodes.extend(key.children());
            continue;
        }
        let mut buried = Mask::EMPTY;
        for voxel in tree.brick(key.origin()).occupancy().points() {
            let place = (turn * voxel_centre(add(key.origin(), voxel)) + shift).floor().as_ivec3().into();
            if bounds.contains(place) && standing.get(place).is_solid() {
                buried.set(voxel);
            }
        }
        bricks.push((key.origin(), buried));
    }
    Cut::from_bricks(tree, bricks)
}
