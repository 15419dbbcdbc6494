//! Draws the meshes of `ejecta-hull` with wgpu, on a device that the caller owns. It opens no window.
//!
//! Give each [`Batch`](ejecta_hull::Batch) to [`Renderer::apply`], then describe a [`Frame`] and either let
//! [`Renderer::render`] draw the whole picture, or call [`Renderer::prepare`] and [`Renderer::draw`] around a pass of
//! your own. [`Gpu`] and [`Offscreen`] serve callers that have no device or no window.
//!
//! ```
//! use ejecta_hull::{Hull, Mode, VolumeId};
//! use ejecta_octree::{Ball, Entry, Material, Model};
//! use ejecta_render::{Camera, Frame, Gpu, Offscreen, Renderer, View};
//!
//! let mut model = Model::default();
//! let stone = model.palette.add(Entry::new([150, 150, 150], Material::Stone)).unwrap();
//! model.tree.fill(&Ball::new([0, 10, 0], 10), stone);
//! let mut hull = Hull::new(1, Mode::Greedy);
//! hull.add_volume(VolumeId::WORLD, &model);
//!
//! let gpu = Gpu::open(None)?;
//! let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
//! for batch in hull.finish()? {
//!     renderer.apply(&batch)?;
//! }
//! let picture = Offscreen::new(&gpu, [1, 1])?;
//! let mut frame = Frame::new(Camera::new([0.5, 10.5, 40.0], [0.5, 10.5, 0.0]), picture.size());
//! frame.view = View::Normals;
//! renderer.render(&frame, picture.view());
//! assert_eq!(picture.read()?, [0, 0, 255, 255]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Coordinates
//! Voxels, right-handed, +Y up. Places are `f64` and are measured from the eye before they become `f32`, so a picture
//! is as exact at the world's edge as at its origin.
//!
//! # Invariants
//! - Culling changes no picture, but for a rare pixel where two meshes meet.
//! - A mesh is uploaded once. Moving, mirroring or hiding its volume uploads no quads.
//! - No optional feature of wgpu is needed. Vertex and fragment shaders must be able to read storage buffers, and
//!   [`DrawPath::Gpu`] needs compute shaders and indirect draws. WebGPU's least limits will do.
//!
//! # Costs
//! A quad takes 8 bytes on the GPU. The CPU's part of a frame follows the number of meshes in view. On a GPU, the
//! number of draw calls does not.

mod bounds;
mod camera;
mod daylight;
mod device;
mod draw;
mod draw_path;
mod effects;
mod error;
mod frame;
mod projection;
mod renderer;
mod store;
mod target;
mod transform;
mod visibility;

pub use camera::{Camera, Frustum};
pub use device::{Gpu, Offscreen};
pub use draw_path::DrawPath;
pub use effects::{Bar, Effects, Projectile, Stroke};
pub use error::RenderError;
pub use frame::{Environment, Frame, Quality, View};
pub use renderer::{Renderer, Stats};
pub use store::Style;
pub use target::Target;
pub use transform::Transform;
pub use wgpu;
