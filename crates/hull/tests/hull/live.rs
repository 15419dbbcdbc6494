//! A hull that follows edits.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ejecta_hull::{Batch, Hull, Mesh, MeshKey, Mode, Options, Update, VolumeId, build};
use ejecta_octree::{Ball, Entry, Id, Material, Model, Region};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::plain::{Op, blank, covered, faces, model_of, op, seeded};

const WORLD: VolumeId = VolumeId::WORLD;
const STONE: Id = Id::new(3);

/// What a renderer that is given every batch holds.
#[derive(Default)]
struct Screen(BTreeMap<MeshKey, Arc<Mesh>>);

impl Screen {
    fn apply(&mut self, batches: Vec<Batch>) {
        for update in batches.into_iter().flat_map(|batch| batch.updates) {
            match update {
                Update::Mesh(key, mesh) => _ = self.0.insert(key, mesh),
                Update::RemoveMesh(key) => assert!(self.0.remove(&key).is_some()),
                Update::RemoveVolume(id) | Update::Cleared(id) => self.0.retain(|key, _| key.volume != id),
                _ => {}
            }
        }
    }

    fn shows(&self, model: &Model) -> bool {
        let fresh = build(model, Options::default(), 1);
        self.0
            .iter()
            .map(|(key, mesh)| (key.cell, &**mesh))
            .eq(fresh.iter().map(|(cell, mesh)| (*cell, mesh)))
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn after_any_edits_the_live_hull_equals_a_fresh_build(
        start in vec(op(), 0..8),
        edits in vec((op(), 0..3_u8), 1..16),
        workers in prop::sample::select(&[0, 1, 2, 8][..]),
    ) {
        let (mut model, mut hull, mut screen) = (model_of(&start), Hull::new(workers, Mode::Greedy), Screen::default());
        hull.stream_volume(WORLD, &model, [0.0; 3]);
        for (op, then) in edits {
            let changes = op.apply(&mut model);
            hull.submit(WORLD, &model, &changes);
            if then == 1 {
                screen.apply(hull.poll(Duration::ZERO).unwrap());
            } else if then == 2 {
                screen.apply(hull.finish().unwrap());
                prop_assert!(screen.shows(&model));
            }
        }
        screen.apply(hull.finish().unwrap());
        prop_assert!(hull.is_idle() && screen.shows(&model));
        let expected = faces(&model, |_, _| true);
        prop_assert!(covered(hull.meshes(WORLD).map(|(cell, mesh)| (cell, &**mesh))) == expected);
        prop_assert_eq!(hull.totals(WORLD).faces, expected.iter().filter(|face| face.2 != 2).count() as u64);
        prop_assert_eq!(hull.totals(WORLD).quads, screen.0.values().map(|mesh| mesh.quad_count() as u64).sum::<u64>());
    }
}

struct Scene {
    model: Model,
    hull: Hull,
    screen: Screen,
}

impl Scene {
    fn of(region: Region) -> Self {
        let mut scene = Self { model: blank(), hull: Hull::new(2, Mode::Greedy), screen: Screen::default() };
        scene.edit(Op::Box(region, STONE));
        scene
    }

    /// Makes an edit, checks the hull, and returns the one batch that showed it.
    fn edit(&mut self, op: Op) -> Vec<Update> {
        let changes = op.apply(&mut self.model);
        self.hull.submit(WORLD, &self.model, &changes);
        let batches = self.hull.finish().unwrap();
        self.screen.apply(batches.clone());
        assert!(batches.len() == 1 && self.screen.shows(&self.model));
        batches[0].updates.clone()
    }
}

#[test]
fn carving_a_corner_remeshes_the_eight_meshes_that_meet_there() {
    let mut scene = Scene::of(Region::new([0; 3], [128; 3]));
    assert_eq!(scene.edit(Op::Ball(Ball::new([64; 3], 4), Id::EMPTY)).len(), 8);
}

#[test]
fn a_voxel_on_a_border_remeshes_the_other_side() {
    let mut scene = Scene::of(Region::new([0; 3], [128; 3]));
    let updates = scene.edit(Op::Ball(Ball::new([63, 40, 40], 0), Id::EMPTY));
    assert!(
        matches!(&updates[..], [Update::Mesh(_, near), Update::Mesh(_, far)] if (near.quad_count(), far.quad_count()) == (5, 1))
    );
}

#[test]
fn a_neighbour_whose_quads_stay_the_same_is_not_handed_over() {
    let mut scene = Scene::of(Region::new([0; 3], [64, 8, 8]));
    assert_eq!(scene.edit(Op::Ball(Ball::new([31, 4, 4], 0), Id::new(4))).len(), 0);
}

#[test]
fn a_mesh_whose_root_is_merged_away_is_removed() {
    let mut scene = Scene::of(Region::new([0; 3], [128; 3]));
    scene.edit(Op::Ball(Ball::new([48; 3], 4), Id::EMPTY));
    let updates = scene.edit(Op::Ball(Ball::new([48; 3], 4), STONE));
    assert!(matches!(updates[..], [Update::RemoveMesh(MeshKey { cell: [1, 1, 1], .. })]));
    assert_eq!(scene.edit(Op::Box(Region::new([0; 3], [256; 3]), Id::EMPTY)).len(), 64 - 8);
}

#[test]
fn a_piece_leaves_the_world_and_appears_as_a_volume_in_one_batch() {
    let (mut scene, body) = (Scene::of(Region::new([0; 3], [8; 3])), VolumeId(7));
    scene.hull.add_volume(body, &scene.model);
    let changes = scene.model.tree.fill(&Region::WORLD, Id::EMPTY);
    scene.hull.submit(WORLD, &scene.model, &changes);
    let batches = scene.hull.finish().unwrap();
    assert!(
        matches!(batches[0].updates[..], [Update::Volume(..), Update::RemoveMesh(_), Update::Mesh(key, _)] if key.volume == body)
    );
    scene.hull.remove_volume(body);
    assert!(matches!(scene.hull.finish().unwrap()[0].updates[..], [Update::RemoveVolume(id)] if id == body));
    assert_eq!(scene.hull.meshes(body).count(), 0);
}

#[test]
fn a_new_palette_is_handed_over_once() {
    let (mut model, mut hull) = (Model::default(), Hull::new(0, Mode::Greedy));
    hull.add_volume(WORLD, &model);
    hull.finish().unwrap();
    model.palette.add(Entry::new([1; 3], Material::Wood));
    for expected in [1, 0] {
        hull.submit(WORLD, &model, &Default::default());
        assert_eq!(hull.finish().unwrap().iter().flat_map(|batch| &batch.updates).count(), expected);
    }
}
