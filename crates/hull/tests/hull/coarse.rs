//! Meshes for the distance.

use std::collections::BTreeSet;
use std::sync::Arc;

use ejecta_hull::{Hull, MAX_COARSE_LEVEL, Mesh, MeshKey, Mode, Update, VolumeId};
use ejecta_octree::{Ball, Direction, Id, Model, NodeKey, Region};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::plain::{blank, covered, model_of, op, seeded};

fn hull_of(model: &Model) -> Hull {
    let mut hull = Hull::new(1, Mode::Greedy);
    hull.add_volume(VolumeId::WORLD, model);
    hull.finish().unwrap();
    hull
}

/// The mesh, if asking for it built one.
fn request(hull: &mut Hull, model: &Model, level: u8) -> Option<Arc<Mesh>> {
    hull.request_coarse(model, &[MeshKey { volume: VolumeId::WORLD, level, cell: [0; 3] }]);
    let background = hull.finish().unwrap().into_iter().filter(|batch| !batch.is_edit);
    background
        .flat_map(|batch| batch.updates)
        .find_map(|update| if let Update::Mesh(_, mesh) = update { Some(mesh) } else { None })
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_coarse_voxel_is_solid_if_any_voxel_in_it_is_and_borders_stay_closed(ops in vec(op(), 4..14)) {
        let model = model_of(&ops);
        let mut hull = hull_of(&model);
        let voxels = model.tree.bounding_box().into_iter().flat_map(Region::points);
        let voxels: Vec<_> = voxels.filter(|&voxel| model.tree.get(voxel).is_solid()).collect();
        for level in 1..=MAX_COARSE_LEVEL {
            let cell = Region::new([0; 3], [32; 3]);
            let solid: BTreeSet<_> = voxels.iter().map(|v| v.map(|c| c >> level)).filter(|&v| cell.contains(v)).collect();
            let fine = |coarse: [i32; 3]| NodeKey::containing(coarse.map(|c| c << level), level).region();
            let is_covered = |coarse, direction: Direction| {
                let beside = direction.step(coarse, 1);
                let mut touching = fine(coarse).translated(direction.offset()).intersection(fine(beside)).points();
                if cell.contains(beside) { solid.contains(&beside) } else { touching.all(|v| model.tree.brick(v).occupancy().is_full()) }
            };
            let expected = solid.iter().flat_map(|&v| Direction::ALL.map(|d| (v, d))).filter(|&(v, d)| !is_covered(v, d));
            let mesh = request(&mut hull, &model, level).unwrap();
            let faces: Vec<_> = covered([([0; 3], &*mesh)]).into_iter().filter(|face| face.2 != 2).collect();
            prop_assert!(faces.iter().map(|face| (face.0, face.1)).eq(expected));
            prop_assert!(faces.iter().all(|face| fine(face.0).points().any(|voxel| model.tree.get(voxel) == face.3)));
        }
    }
}

#[test]
fn a_coarse_mesh_is_built_again_only_after_damage() {
    let mut model = blank();
    model.tree.fill(&Region::new([0; 3], [100, 30, 100]), Id::new(3));
    model.tree.fill(&Region::new([0, 30, 0], [100, 31, 100]), Id::new(4));
    let mut hull = hull_of(&model);
    let intact = request(&mut hull, &model, 2).unwrap();
    assert!(intact.surface().any(|quad| quad.direction() == Direction::PosY && quad.id() == Id::new(4)));
    assert_eq!(request(&mut hull, &model, 2), None);

    let changes = model.tree.fill(&Ball::new([50, 30, 50], 12), Id::EMPTY);
    hull.submit(VolumeId::WORLD, &model, &changes);
    assert!(request(&mut hull, &model, 2).unwrap().quad_count() > intact.quad_count());
}
