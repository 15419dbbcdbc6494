//! What the public API gives no way to see or to choose.

use ejecta_hull::{Hull, Mode};
use ejecta_octree::{Ball, Entry, Id, Material, Model, Region};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::{Camera, Effects, Gpu, Offscreen, View};

/// The adapter that `EJECTA_ADAPTER` names, or else the fastest.
fn gpu() -> Gpu {
    Gpu::open(std::env::var("EJECTA_ADAPTER").ok().as_deref()).unwrap()
}

/// Rooms of 20 × 20 voxels in 160 × 40 × 160, with holes through their walls.
fn warren(gpu: &Gpu, path: DrawPath, random: &mut Xoshiro256PlusPlus) -> Renderer {
    let mut model = Model::default();
    let stone = model.palette.add(Entry::new([99; 3], Material::Stone)).unwrap();
    model.tree.fill(&Region::new([0; 3], [160, 40, 160]), stone);
    for room in Region::new([0; 3], [8, 2, 8]).points() {
        model.tree.fill(&Region::new([1; 3], [19; 3]).translated(room.map(|along| 20 * along)), Id::EMPTY);
        model.tree.fill(&Ball::new([160, 40, 160].map(|side| random.random_range(0..side)), 8), Id::EMPTY);
    }
    let (mut renderer, mut hull) =
        (Renderer::with_draw_path(&gpu.device, &gpu.queue, path), Hull::new(0, Mode::Greedy));
    hull.add_volume(VolumeId::WORLD, &model);
    hull.finish().unwrap().iter().for_each(|batch| renderer.apply(batch).unwrap());
    renderer
}

#[test]
fn culling_as_on_a_gpu_never_changes_the_picture() {
    let (gpu, mut random) = (gpu(), Xoshiro256PlusPlus::seed_from_u64(1));
    let (mut renderer, picture) =
        (warren(&gpu, DrawPath::Gpu, &mut random), Offscreen::new(&gpu, [320, 180]).unwrap());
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
    // Half of the quads face away, and the rest of the saving is of whole meshes behind walls.
    assert!(3 * drawn <= in_frustum, "{drawn} of {in_frustum}");
}

#[test]
fn after_a_rehearsal_a_blast_needs_no_new_pipeline() {
    let gpu = gpu();
    let mut renderer = warren(&gpu, DrawPath::Software, &mut Xoshiro256PlusPlus::seed_from_u64(1));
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

#[test]
fn once_pipelines_are_compiled_no_frame_needs_another() {
    let gpu = gpu();
    let (camera, picture) =
        (Camera::new([10.0, 60.0, 200.0], [60.0, 10.0, 100.0]), Offscreen::new(&gpu, [16; 2]).unwrap());
    let (mut pane, mut hull) = (Model::default(), Hull::new(0, Mode::Greedy));
    let glass = pane.palette.add(Entry::new([99; 3], Material::Glass)).unwrap();
    pane.tree.fill(&Region::new([20, 20, 165], [60, 60, 170]), glass);
    [1, 2].into_iter().for_each(|id| hull.add_volume(VolumeId(id), &pane));
    let (batches, effects) = (hull.finish().unwrap(), Effects::rehearsal(&camera));
    for &path in DrawPath::ALL {
        let mut renderer = warren(&gpu, path, &mut Xoshiro256PlusPlus::seed_from_u64(1));
        batches.iter().for_each(|batch| renderer.apply(batch).unwrap());
        renderer.set_style(VolumeId(2), Style::Preview);
        renderer.compile_pipelines(picture.view().texture().format());
        let compiled = renderer.context.pipelines.count();
        let looks = View::ALL.iter().map(|&view| (view, Quality::Low));
        for (step, (view, quality)) in looks
            .chain([Quality::Medium, Quality::Medium, Quality::High].map(|it| (View::Shaded, it)))
            .enumerate()
        {
            let mut frame =
                Frame { view, quality, effects: Some(&effects), ..Frame::new(camera, picture.size()) };
            (frame.render_scale, frame.environment.water_level) = ([1.0, 0.5][step % 2], Some(5.0));
            renderer.set_transform(VolumeId(1), Transform::rigid([0.0, 0.0, 0.0, 1.0], [step as f64; 3]));
            // Recording the passes is enough, and spares a software driver from translating each shader.
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let passes = &mut Passes { encoder: &mut encoder, timer: None };
            renderer.prepare_shared(passes, &frame);
            renderer.record(passes, &frame, picture.view());
            assert_eq!(renderer.context.pipelines.count(), compiled, "{path:?}, {view:?}, {quality:?}");
        }
    }
}

#[test]
fn meshes_whose_batches_do_not_fit_in_a_buffer_are_drawn_one_by_one() {
    let roomy = gpu();
    // Just large enough for the first page of quads.
    let required_limits =
        wgpu::Limits { max_storage_buffer_binding_size: 2 << 20, ..wgpu::Limits::downlevel_defaults() };
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let adapter = gpu().adapter;
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let (mut speck, mut hull) = (Model::default(), Hull::new(0, Mode::Greedy));
    let stone = speck.palette.add(Entry::new([99; 3], Material::Stone)).unwrap();
    speck.tree.fill(&Region::new([0; 3], [1; 3]), stone);
    (1..=4500).for_each(|id| hull.add_volume(VolumeId(id), &speck));
    let batches = hull.finish().unwrap();
    let [(few, whole), (many, parted)] = [roomy, Gpu { adapter, device, queue }].map(|gpu| {
        let mut renderer = Renderer::with_draw_path(&gpu.device, &gpu.queue, DrawPath::Gpu);
        batches.iter().for_each(|batch| renderer.apply(batch).unwrap());
        for id in 1..=4500 {
            let place = [id % 75 * 2, id / 75 * 2, 0].map(|along| along as f64);
            renderer.set_transform(VolumeId(id), Transform::rigid([0.0, 0.0, 0.0, 1.0], place));
        }
        let picture = Offscreen::new(&gpu, [160, 128]).unwrap();
        let frame = Frame::new(Camera::new([75.0, 60.0, 120.0], [75.0, 60.0, 0.0]), picture.size());
        renderer.render(&Frame { view: View::Normals, culling: false, ..frame }, picture.view());
        (renderer.stats().draws, picture.read().unwrap())
    });
    assert!(few <= 2 && many > 100, "{few} and {many} draws");
    assert!(whole == parted && whole.chunks(4).any(|pixel| pixel[2] == 255));
}
