//! A world, its hull and a renderer, wired together, and the plain ray caster that pictures are compared with.

use std::sync::LazyLock;

use ejecta_hull::{Hull, Mode, VolumeId};
use ejecta_octree::{Ball, Direction, Entry, Id, Material, Model, Octree, Region, Shape};
use ejecta_render::{Camera, Frame, Gpu, Offscreen, Renderer, View};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The adapter that `EJECTA_ADAPTER` names, or else the fastest.
pub(crate) static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    Gpu::open(std::env::var("EJECTA_ADAPTER").ok().as_deref()).unwrap_or_else(|error| panic!("{error}"))
});

pub(crate) const SIZE: [u32; 2] = [256, 144];
pub(crate) const BLACK: [u8; 3] = [0; 3];
pub(crate) const STONE: Entry = Entry::new([150, 150, 150], Material::Stone);

pub(crate) struct Stage {
    pub(crate) model: Model,
    pub(crate) hull: Hull,
    pub(crate) renderer: Renderer,
}

impl Stage {
    pub(crate) fn new(model: Model) -> Self {
        Self::meshed_by(Mode::Greedy, model)
    }

    pub(crate) fn meshed_by(mode: Mode, model: Model) -> Self {
        let mut stage = Stage {
            model,
            hull: Hull::new(0, mode),
            renderer: Renderer::with_draw_path(&GPU.device, &GPU.queue, crate::DRAW_PATH),
        };
        stage.hull.stream_volume(VolumeId::WORLD, &stage.model, [0.0; 3]);
        stage.upload();
        stage
    }

    pub(crate) fn upload(&mut self) {
        for batch in self.hull.finish().unwrap() {
            self.renderer.apply(&batch).unwrap();
        }
    }

    pub(crate) fn add(&mut self, volume: VolumeId, model: &Model) {
        self.hull.add_volume(volume, model);
        self.upload();
    }

    /// `None` carves.
    pub(crate) fn edit(&mut self, shape: &impl Shape, entry: Option<Entry>) {
        let id = entry.map_or(Id::EMPTY, |entry| self.model.palette.add(entry).unwrap());
        let changes = self.model.tree.fill(shape, id);
        self.hull.submit(VolumeId::WORLD, &self.model, &changes);
        self.upload();
    }

    /// Draws `frame` of this world, once the coarse meshes that it wants are there.
    pub(crate) fn draw(&mut self, frame: &Frame) -> Picture {
        self.hull.request_coarse(&self.model, &self.renderer.wanted_coarse(frame));
        self.upload();
        let target = Offscreen::new(&GPU, frame.size).unwrap();
        let mut frame = frame.clone();
        frame.world = Some(&self.model.tree);
        self.renderer.render(&frame, target.view());
        let picture = Picture::read(&target);
        // Another test's thread may be the one that polls the device, and still be delivering the counts.
        let start = std::time::Instant::now();
        while self.renderer.stats().counts_are_stale {
            assert!(start.elapsed().as_secs() < 60, "the GPU never gave the frame's counts back");
            std::thread::yield_now();
        }
        picture
    }
}

/// At full detail.
pub(crate) fn frame<'a>(view: View, eye: [f64; 3], target: [f64; 3]) -> Frame<'a> {
    let mut frame = Frame::new(Camera::new(eye, target), SIZE);
    (frame.view, frame.lod) = (view, false);
    frame
}

pub(crate) fn with<'a>(frame: &Frame<'a>, change: impl FnOnce(&mut Frame<'a>)) -> Frame<'a> {
    let mut frame = frame.clone();
    change(&mut frame);
    frame
}

pub(crate) fn boxes(parts: &[([i32; 3], [i32; 3], Entry)]) -> Model {
    let mut model = Model::default();
    for &(min, max, entry) in parts {
        let id = model.palette.add(entry).unwrap();
        model.tree.fill(&Region::new(min, max), id);
    }
    model
}

pub(crate) fn random(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// Overlapping boxes of stone, wood and glass, with round holes, in 96 × 64 × 96 voxels from `corner`.
pub(crate) fn ruin(seed: u64, corner: [i32; 3]) -> Model {
    let mut random = random(seed);
    let mut model = Model::default();
    let entries =
        [STONE, Entry::new([160, 100, 50], Material::Wood), Entry::new([150, 200, 220], Material::Glass)];
    let ids = entries.map(|entry| model.palette.add(entry).unwrap());
    for part in 0..70 {
        let min = [0, 1, 2].map(|axis| corner[axis] + random.random_range(0..[72, 40, 72][axis]));
        if part < 45 {
            let max = min.map(|side| side + random.random_range(1..24));
            model.tree.fill(&Region::new(min, max), ids[part % 5 % 3]);
        } else {
            model.tree.fill(&Ball::new(min.map(|side| side + 8), random.random_range(2..10)), Id::EMPTY);
        }
    }
    model
}

#[derive(Clone, PartialEq)]
pub(crate) struct Picture {
    width: u32,
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub(crate) fn read(target: &Offscreen) -> Self {
        let pixels = target.read().unwrap().chunks(4).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        Picture { width: target.size()[0], pixels }
    }

    pub(crate) fn at(&self, [x, y]: [u32; 2]) -> [u8; 3] {
        self.pixels[(y * self.width + x) as usize]
    }

    pub(crate) fn middle(&self) -> [u8; 3] {
        self.at([self.width / 2, self.pixels.len() as u32 / self.width / 2])
    }

    pub(crate) fn count(&self, wanted: impl Fn([u8; 3]) -> bool) -> usize {
        self.pixels.iter().filter(|&&pixel| wanted(pixel)).count()
    }

    /// How many pixels differ from `other`'s by more than `tolerance` in some channel.
    pub(crate) fn differences(&self, other: &Picture, tolerance: u8) -> usize {
        let differ =
            |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > tolerance);
        self.pixels.iter().zip(&other.pixels).filter(differ).count()
    }
}

pub(crate) fn brightness(pixel: [u8; 3]) -> i32 {
    pixel.into_iter().map(i32::from).sum::<i32>() / 3
}

pub(crate) fn colour_of(face: Direction) -> [u8; 3] {
    [0, 1, 2].map(|channel| if (channel == face.axis()) == face.is_positive() { 255 } else { 0 })
}

fn cast(tree: &Octree, camera: &Camera, pixel: [u32; 2], size: [u32; 2]) -> [u8; 3] {
    let hit = tree.cast_ray(camera.eye, camera.ray(pixel, size), 1e6);
    hit.map_or(BLACK, |hit| colour_of(hit.face.expect("the eye is in the open")))
}

pub(crate) fn pixels([width, height]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> + Clone {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// The `normals` picture, by a ray through each pixel.
pub(crate) fn ray_cast(tree: &Octree, frame: &Frame) -> Picture {
    let pixels = pixels(frame.size).map(|pixel| cast(tree, &frame.camera, pixel, frame.size)).collect();
    Picture { width: frame.size[0], pixels }
}

/// Checks a `normals` picture against rays. A pixel may differ from its own ray only where an edge passes within a
/// thirtieth of a pixel, and then it must show a face that lies along that edge. One that shows the background
/// although all rays about it strike is a pinhole, and fails like any other.
pub(crate) fn assert_matches_rays(picture: &Picture, tree: &Octree, frame: &Frame) {
    const FINE: u32 = 241;
    let (rays, fine_size) = (ray_cast(tree, frame), frame.size.map(|side| side * FINE));
    let mut on_edges = 0;
    for pixel in pixels(frame.size) {
        let (drawn, expected) = (picture.at(pixel), rays.at(pixel));
        if drawn != expected {
            let [x, y] = pixel.map(|at| at * FINE + FINE / 2);
            let mut about = (y - 8..=y + 8).flat_map(|y| (x - 8..=x + 8).map(move |x| [x, y]));
            let explained = about.any(|fine| cast(tree, &frame.camera, fine, fine_size) == drawn);
            assert!(explained, "pixel {pixel:?} is {drawn:?}, not {expected:?}, from {:?}", frame.camera);
            on_edges += 1;
        }
    }
    let covered = picture.count(|pixel| pixel != BLACK);
    assert!(covered > 200, "only {covered} pixels show anything, from {:?}", frame.camera);
    assert!(on_edges * 50 <= covered, "{on_edges} of {covered} pixels differ, from {:?}", frame.camera);
}
