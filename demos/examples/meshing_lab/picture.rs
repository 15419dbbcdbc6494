//! An isometric picture of a hull with its quads outlined. It is cast on the CPU, as the renderer has no textured mode.

use std::collections::HashMap;
use std::path::Path;

use ejecta_formats::file;
use ejecta_hull::{Mode, Options, build};
use ejecta_octree::{Direction, Model, NodeKey, Region};
use glam::DVec3;

const WIDTH: usize = 400;

/// Samples along each side of a pixel.
const SAMPLES: usize = 3;

/// How bright a face is, by its axis.
const LIGHT: [f32; 3] = [0.9, 1.25, 1.05];

/// A quad's number and the colour there.
type Sample = Option<(usize, [f32; 3])>;

pub(crate) fn draw(model: &Model, mode: Mode, path: &Path) -> Result<(), file::Error> {
    let samples = cast(model, &quads_by_face(model, mode));
    let stride = WIDTH * SAMPLES;
    let height = (samples.len() / stride - 1) / SAMPLES;
    let quad = |index: usize| samples[index].map(|(quad, _)| quad);
    let shade = |index: usize| match samples[index] {
        _ if quad(index) != quad(index + 1) || quad(index) != quad(index + stride) => [0.0; 3],
        Some((_, colour)) => colour,
        None => [255.0; 3],
    };
    let mut pixels = Vec::new();
    for pixel in 0..WIDTH * height {
        let corner = (pixel / WIDTH * stride + pixel % WIDTH) * SAMPLES;
        let shades = (0..SAMPLES * SAMPLES).map(|i| shade(corner + i / SAMPLES * stride + i % SAMPLES));
        let sum = shades.fold([0.0; 3], |sum, shade| [0, 1, 2].map(|channel| sum[channel] + shade[channel]));
        pixels.extend(sum.map(|channel| (channel / (SAMPLES * SAMPLES) as f32) as u8));
    }
    file::write(path, |out| {
        let mut encoder = png::Encoder::new(out, WIDTH as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&pixels)
    })
}

fn quads_by_face(model: &Model, mode: Mode) -> HashMap<([i32; 3], Direction), usize> {
    let hull = build(model, Options::new(mode), 1);
    let quads = hull.iter().flat_map(|(cell, mesh)| mesh.surface().map(|quad| (*cell, quad)));
    let mut faces = HashMap::new();
    for (number, (cell, quad)) in quads.enumerate() {
        let voxels = Region::new([0; 3], quad.size().map(i32::from)).translated(quad.min().map(i32::from));
        let voxels = voxels.translated(NodeKey::of_cell(cell).origin());
        faces.extend(voxels.points().map(|voxel| ((voxel, quad.direction()), number)));
    }
    faces
}

/// Rows of samples that frame the whole model.
fn cast(model: &Model, quads: &HashMap<([i32; 3], Direction), usize>) -> Vec<Sample> {
    let bounds = model.tree.bounding_box().unwrap_or(Region::new([0; 3], [1; 3]));
    let [min, max] = [bounds.min, bounds.max].map(|corner| DVec3::from_array(corner.map(f64::from)));
    let forward = DVec3::new(-1.0, -0.9, -1.3).normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let down = forward.cross(right);
    let [across, tall] = [right, down].map(|axis| axis.abs().dot(max - min) + 2.0);
    let step = across / (WIDTH * SAMPLES) as f64;
    let first = (min + max - right * across - down * tall) / 2.0 - forward * min.distance(max);
    let sample = |index: usize| {
        let (x, y) = (index % (WIDTH * SAMPLES), index / (WIDTH * SAMPLES));
        let origin = first + (right * x as f64 + down * y as f64) * step;
        let hit = model.tree.cast_ray(origin.to_array(), forward.to_array(), f64::INFINITY)?;
        let (face, entry) = (hit.face?, model.palette.get(hit.id)?);
        Some((quads[&(hit.voxel, face)], entry.colour.map(|channel| f32::from(channel) * LIGHT[face.axis()])))
    };
    (0..WIDTH * SAMPLES * (tall / step) as usize).map(sample).collect()
}
