//! Sorts the faces into tiles, and has several threads work through those.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use ejecta_octree::{Builder, Id, Octree};
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::tile::{REACH, Scan, TILE, Tile};
use super::triangle::Triangle;
use super::{Face, Triangles};
use crate::palette::Quantised;
use crate::{Error, Host, Limit, Options};

/// The voxels, and if the mesh is to be solid, those of them that are the rear of a wall. Both are moved by a tile along
/// each axis, since a wall may grow below the mesh's box.
pub(super) fn walls(
    mesh: &Triangles,
    size: Vec3,
    colours: &Quantised,
    options: &Options,
    scan: Scan,
    host: &dyn Host,
) -> Result<(Octree, Octree), Error> {
    Limit::Surface.check(mesh.surface().element_sum() as u64)?;
    Limit::Volume.check(if options.solid { size.as_dvec3().element_product() as u64 } else { 0 })?;
    let tiles = sort_into_tiles(mesh, scan, host)?;
    let (next, trees) = (AtomicUsize::new(0), Mutex::new((Octree::world(), Builder::new())));
    let work = || -> Result<(), Error> {
        let (mut tile, mut paint) = (Tile::new(mesh, size), painter(mesh, colours));
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some((corner, faces)) = tiles.get(index) else { return Ok(()) };
            crate::proceed(host, index as f32 / tiles.len() as f32)?;
            tile.build(*corner, faces.iter().copied(), scan, &mut paint);
            let (tree, deep) = &mut *trees.lock().expect("no thread has panicked");
            let (mut edit, corner) = (tree.edit(), *corner + TILE);
            for brick in (0..64).filter(|brick| tile.bricks.used >> brick & 1 != 0) {
                let place = corner + 8 * IVec3::new(brick % 4, brick / 16, brick / 4 % 4);
                edit.set_brick(place.into(), &tile.bricks.ids[brick as usize]);
            }
            if options.solid {
                tile.bricks
                    .deep
                    .iter()
                    .for_each(|&voxel| deep.set((corner + voxel).into(), Id::new(u8::MAX)));
            }
        }
    };
    std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..options.threads.min(tiles.len())).map(|_| scope.spawn(work)).collect();
        helpers
            .into_iter()
            .fold(work(), |result, helper| result.and(helper.join().expect("no thread has panicked")))
    })?;
    let (tree, deep) = trees.into_inner().expect("no thread has panicked");
    Ok((tree, deep.finish()))
}

/// Gives the ID at a point of a face. It asks where that is only if it matters.
fn painter(mesh: &Triangles, colours: &Quantised) -> impl FnMut(&Face, &dyn Fn() -> Vec3) -> Id {
    let (mut nearest, mut last) = (colours.cached(), None);
    move |face, weights| {
        let tints = face.corners.map(|corner| mesh.vertices[corner as usize].colour);
        let is_plain = !mesh.surfaces[face.surface as usize].has_texture() && tints[1..] == [tints[0]; 2];
        match last {
            Some((look, id)) if is_plain && look == (face.surface, tints[0]) => id,
            _ => {
                let entry = mesh.entry_at(face, if is_plain { Vec3::X } else { weights() });
                let id = entry.map_or(Id::EMPTY, |(entry, _)| nearest(entry));
                last = is_plain.then_some(((face.surface, tints[0]), id));
                id
            }
        }
    }
}

/// The corner of each tile that a face comes near, with those faces in their order.
fn sort_into_tiles(mesh: &Triangles, scan: Scan, host: &dyn Host) -> Result<Vec<(IVec3, Vec<u32>)>, Error> {
    // A tile looks one voxel beyond itself.
    let (reach, side) = (REACH + 1.0, TILE as f32);
    let tile_of = |coordinate: f32| (coordinate / side).floor() as i32;
    let mut tiles = FxHashMap::<IVec3, Vec<u32>>::default();
    for (index, face) in (0..).zip(&mesh.faces) {
        if index % 4096 == 0 {
            crate::proceed(host, 0.0)?;
        }
        let corners @ [a, b, c] = mesh.positions(face);
        let [first, last] =
            [a.min(b).min(c) - reach, a.max(b).max(c) + reach].map(|corner| corner.to_array().map(tile_of));
        let mut add = |tile: IVec3| tiles.entry(tile * TILE).or_default().push(index);
        if scan == Scan::WholeBox || (0..3).all(|axis| last[axis] - first[axis] < 2) {
            ejecta_octree::Region::between(first, last).points().for_each(|tile| add(tile.into()));
        } else if let Some(triangle) = Triangle::new(corners, Vec3::ZERO) {
            // The same scan as that of the voxels, with tiles in their place.
            let [deep, along, across] = [0, 1, 2].map(|step| (triangle.main_axis() + step) % 3);
            let slope = triangle.normal[deep].recip();
            let spread = (triangle.normal.abs().element_sum() * (side / 2.0 + reach)
                - side / 2.0 / slope.abs())
                * slope.abs();
            for row in first[across]..=last[across] {
                let [low, high] =
                    triangle.span([along, across], (row as f32 + 0.5) * side, side / 2.0 + reach);
                for column in
                    tile_of(low + side / 2.0).max(first[along])..=tile_of(high - side / 2.0).min(last[along])
                {
                    let base = IVec3::AXES[along] * column + IVec3::AXES[across] * row;
                    let plane = side / 2.0 + triangle.depth((base.as_vec3a() + 0.5) * side) * slope;
                    let layers =
                        tile_of(plane - spread).max(first[deep])..=tile_of(plane + spread).min(last[deep]);
                    layers.for_each(|layer| add(base + IVec3::AXES[deep] * layer));
                }
            }
        }
    }
    let mut tiles: Vec<_> = tiles.into_iter().collect();
    tiles.sort_unstable_by_key(|(corner, _)| corner.to_array());
    Ok(tiles)
}
