//! Ambient occlusion in vertices.

use std::collections::BTreeMap;

use ejecta_hull::{Hull, MeshKey, Mode, Update, Vertex, VolumeId, occluded_vertices, vertices};
use ejecta_octree::{Entry, Id, Material, Model, Region};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::plain::seeded;

/// The occlusion of a corner of the face whose middle is at `face`, straight from the voxels.
fn plain_occlusion(model: &Model, face: [f32; 3], normal: [f32; 3], corner: [f32; 3]) -> f32 {
    let [u, v] = [1, 2].map(|next| (normal.iter().position(|&c| c != 0.0).unwrap() + next) % 3);
    let is_opaque = |axes: &[usize]| {
        let place = [0, 1, 2].map(|i| {
            face[i] + normal[i] / 2.0 + if axes.contains(&i) { 2.0 * (corner[i] - face[i]) } else { 0.0 }
        });
        model
            .palette
            .get(model.tree.get(place.map(|c| c.floor() as i32)))
            .is_some_and(|it| it.material != Material::Glass)
    };
    match [is_opaque(&[u]), is_opaque(&[v]), is_opaque(&[u, v])] {
        [true, true, _] => 1.0,
        three => three.iter().filter(|&&is| is).count() as f32 / 3.0,
    }
}

/// Checks each corner of each face of a quad, given as its two triangles. Returns its area.
fn check_quad(model: &Model, quad: &[Vertex]) -> u64 {
    let [first, along_a, opposite, .., along_b] = *quad else { panic!("a quad has six vertices") };
    let side = |end: Vertex| [0, 1, 2].map(|i| end.position[i] - first.position[i]);
    let (a, b) = (side(along_a), side(along_b));
    let [width, height] = [a, b].map(|side| side.iter().map(|c| c.abs()).sum::<f32>());
    let at = |i: f32, j: f32| [0, 1, 2].map(|k| first.position[k] + a[k] / width * i + b[k] / height * j);
    for [i, j, corner] in
        Region::new([0; 3], [width as i32, height as i32, 4]).points().map(|p| p.map(|c| c as f32))
    {
        let (x, y) = (i + corner % 2.0, j + (corner / 2.0).floor());
        let (s, t) = (x / width, y / height);
        let found = (first.occlusion * (1.0 - s) + along_a.occlusion * s) * (1.0 - t)
            + (along_b.occlusion * (1.0 - s) + opposite.occlusion * s) * t;
        assert!(
            (found - plain_occlusion(model, at(i + 0.5, j + 0.5), first.normal, at(x, y))).abs() < 1e-4,
            "{quad:?}"
        );
    }
    (width * height) as u64
}

proptest! {
    #![proptest_config(seeded(48))]

    /// The boxes gather round the corner where eight cells meet.
    #[test]
    fn occlusion_stays_right_through_edits_at_the_borders_of_cells(
        edits in vec(([29..35, 29..35, 29..35], [0..3, 0..3, 0..3], 0..4_usize), 1..14),
    ) {
        let (mut model, mut hull) = (Model::default(), Hull::new(0, Mode::Greedy));
        let [stone, glass] = [Material::Stone, Material::Glass].map(|it| model.palette.add(Entry::new([9; 3], it)).unwrap());
        model.tree.fill(&Region::new([20; 3], [44, 32, 44]), stone);
        hull.set_resend_neighbours(true);
        hull.add_volume(VolumeId::WORLD, &model);
        let mut shown = BTreeMap::<MeshKey, Vec<Vertex>>::new();
        for (min, size, fill) in edits {
            let changes = model.tree.fill(&Region::between([0; 3], size).translated(min), [stone, stone, glass, Id::EMPTY][fill]);
            hull.submit(VolumeId::WORLD, &model, &changes);
            for update in hull.finish().unwrap().into_iter().flat_map(|batch| batch.updates) {
                match update {
                    Update::Mesh(key, mesh) => {
                        assert!(vertices(&mesh, key, &model.palette).iter().all(|vertex| vertex.occlusion == 0.0));
                        shown.insert(key, occluded_vertices(&mesh, key, &model));
                    }
                    Update::RemoveMesh(key) => _ = shown.remove(&key),
                    _ => {}
                }
            }
            let area: u64 = shown.values().flat_map(|vertices| vertices.chunks(6)).map(|quad| check_quad(&model, quad)).sum();
            assert_eq!(area, hull.totals(VolumeId::WORLD).faces);
        }
    }
}
