//! What the public API gives no way to see or to choose.

use ejecta_hull::{Hull, Mode};
use ejecta_octree::{Ball, Entry, Id, Material, Model, Region};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::{Camera, Effects, Gpu, Offscreen, View};

/// Rooms of 20 × 20 voxels in 160 × 40 × 160, with holes through their walls.
fn warren(gpu: &Gpu, random: &mut Xoshiro256PlusPlus) -> Renderer {
    let mut model = Model::default();
    let stone = model.palette.add(Entry::new([99; 3], Material::Stone)).unwrap();
    model.tree.fill(&Region::new([0; 3], [160, 40, 160]), stone);
    for room in Region::new([0; 3], [8, 2, 8]).points() {
        model.tree.fill(&Region::new([1; 3], [19; 3]).translated(room.map(|along| 20 * along)), Id::EMPTY);
        model.tree.fill(&Ball::new([160, 40, 160].map(|side| random.random_range(0..side)), 8), Id::EMPTY);
    }
    let (mut renderer, mut hull) = (Renderer::new(&gpu.device, &gpu.queue), Hull::new(0, Mode::Greedy));
    hull.add_volume(VolumeId::WORLD, &model);
    hull.finish().unwrap().iter().for_each(|batch| renderer.apply(batch).unwrap());
    renderer
}

#[test]
fn culling_as_on_a_gpu_never_changes_the_picture() {
    let (gpu, mut random) = (Gpu::open(None).unwrap(), Xoshiro256PlusPlus::seed_from_u64(1));
    let (mut renderer, picture) = (warren(&gpu, &mut random), Offscreen::new(&gpu, [320, 180]).unwrap());
    renderer.scene = ScenePass::new(&renderer.context, DrawPath::Gpu);
    let (mut drawn, mut in_frustum) = (0, 0);
    for _ in 0..30 {
        let [eye, target] = [(); 2].map(|()| [160.0, 40.0, 160.0].map(|side| random.random_range(0.0..side)));
        let frame = Frame { view: View::Normals, ..Frame::new(Camera::new(eye, target), picture.size()) };
        let [whole, culled] = [false, true].map(|culling| {
            renderer.render(&Frame { culling, ..frame.clone() }, picture.view());
            picture.read().unwrap()
        });
        assert!(whole == culled, "from {:?}", frame.camera);
        drawn += renderer.stats().quads_drawn;
        in_frustum += renderer.stats().quads_in_frustum;
    }
    assert!(5 * drawn <= in_frustum, "{drawn} of {in_frustum}");
}

#[test]
fn after_a_rehearsal_a_blast_needs_no_new_pipeline() {
    let gpu = Gpu::open(None).unwrap();
    let mut renderer = warren(&gpu, &mut Xoshiro256PlusPlus::seed_from_u64(1));
    let (camera, picture) =
        (Camera::new([10.0, 10.0, 260.0], [10.0; 3]), Offscreen::new(&gpu, [32; 2]).unwrap());
    let mut blast = Effects::default();
    blast.blast([10.0, 10.0, 160.0], 5.0);
    blast.set_scorches([([10.0, 10.0, 160.0], 5.0)]);
    let [calm, rehearsed, blasted] =
        [Effects::default(), Effects::rehearsal(&camera), blast].map(|effects| {
            renderer
                .render(&Frame { effects: Some(&effects), ..Frame::new(camera, [32; 2]) }, picture.view());
            renderer.context.pipelines.count()
        });
    assert!(calm < rehearsed && rehearsed == blasted, "{calm}, {rehearsed}, {blasted}");
}
