//! The description of one picture.

use ejecta_octree::{Octree, Region};
use glam::{DVec3, Vec3};
use wgpu::{AdapterInfo, DeviceType};

use crate::bounds::Bounds;
use crate::{Bar, Camera, Effects, Projectile, Stroke};

/// Everything that a picture depends on, apart from the meshes. Start from [`Frame::new`].
#[doc(alias = "FrameDescriptor")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The camera that the picture is seen from.
    pub camera: Camera,
    /// Width and height of the target, in pixels. In a pass of your own it must be the viewport's, as culling is
    /// exact to the pixel.
    pub size: [u32; 2],
    /// Whether the picture is shaded, or is one of the debug views.
    pub view: View,
    /// How much work goes into [`View::Shaded`].
    pub quality: Quality,
    /// The share of the picture's width and height, from a quarter to 1, at which [`Renderer::render`] draws before it
    /// stretches the result. A pass of your own has no use for it.
    ///
    /// [`Renderer::render`]: crate::Renderer::render
    #[doc(alias("resolution_scale", "dynamic_resolution"))]
    pub render_scale: f32,
    /// Whether to skip what cannot be seen. The picture is the same either way.
    pub culling: bool,
    /// Whether to use levels of detail: coarse meshes stand in for those whose voxels are smaller than a pixel.
    pub lod: bool,
    /// Seconds from any origin. It moves the ripples and the clouds, and fades the flash of [`View::Meshes`].
    pub time: f64,
    /// Sun, sky and water.
    pub environment: Environment,
    /// The tree of the world's volume. Without it [`View::Nodes`] is grey, and a cut-away has no caps.
    pub world: Option<&'a Octree>,
    /// Chips, smoke, flashes and scorch marks.
    pub effects: Option<&'a Effects>,
    /// The bombs and meteors to draw.
    pub projectiles: &'a [Projectile],
    /// Lines and dots to draw over the voxels.
    pub strokes: &'a [Stroke],
    /// Ropes, charges and other small things that are no voxels.
    pub bars: &'a [Bar],
    /// Where the player's lamp is.
    #[doc(alias = "point_light")]
    pub lamp: Option<[f64; 3]>,
    /// The world's voxels at this height and above are not drawn, and the cut is capped.
    #[doc(alias = "clip_plane")]
    pub cutaway: Option<i32>,
    /// The position of the feet of a figure, 18 voxels tall, that marks the player.
    pub marker: Option<[f64; 3]>,
}

impl Frame<'_> {
    /// A shaded picture at low quality, with culling and coarse meshes, in the default environment.
    pub fn new(camera: Camera, size: [u32; 2]) -> Self {
        Frame {
            camera,
            size,
            view: View::default(),
            quality: Quality::default(),
            render_scale: 1.0,
            culling: true,
            lod: true,
            time: 0.0,
            environment: Environment::default(),
            world: None,
            effects: None,
            projectiles: &[],
            strokes: &[],
            bars: &[],
            lamp: None,
            cutaway: None,
            marker: None,
        }
    }

    /// The frame as it is drawn into a picture of `size`, before that is stretched.
    pub(crate) fn scaled(&self, size: [u32; 2]) -> Self {
        let scale = if self.render_scale < 1.0 { self.render_scale.max(0.25) } else { 1.0 };
        Frame { size: size.map(|side| (side as f32 * scale).ceil() as u32), ..self.clone() }
    }

    /// The unit vector toward the sun, or by night the moon.
    pub(crate) fn sun(&self) -> Vec3 {
        crate::daylight::Daylight::of(&self.environment).toward
    }

    /// False underground. `world` is the bounding box of the world's meshes.
    pub(crate) fn has_daylight(&self, world: &Bounds) -> bool {
        let is_within =
            self.cutaway.is_some() || world.distance_to(DVec3::from(self.camera.eye).as_vec3()) == 0.0;
        !(self.environment.underground && self.view == View::Shaded && is_within)
    }

    /// Whether the picture has shadows, reflections and ambient occlusion.
    pub(crate) fn is_detailed(&self) -> bool {
        self.view == View::Shaded && self.quality != Quality::Low
    }

    /// The height of the water, if the picture shows the volumes mirrored in it.
    pub(crate) fn mirror_height(&self) -> Option<f32> {
        self.water_in_view().filter(|_| self.is_detailed())
    }

    /// The table, if it is drawn.
    pub(crate) fn table(&self) -> Option<Region> {
        self.environment.table.filter(|_| self.environment.backdrop)
    }

    pub(crate) fn is_under_water(&self) -> bool {
        let is_drawn = self.environment.backdrop && self.view == View::Shaded && self.table().is_none();
        is_drawn && self.environment.water_level.is_some_and(|level| f64::from(level) > self.camera.eye[1])
    }

    /// The height of the water, if it is drawn and the eye is above it.
    pub(crate) fn water_in_view(&self) -> Option<f32> {
        self.environment
            .water_level
            .filter(|&level| self.environment.backdrop && f64::from(level) < self.camera.eye[1])
    }
}

/// What a picture shows.
#[doc(alias("DebugView", "RenderMode"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// The world as it looks.
    #[default]
    Shaded,
    /// The outline of each quad.
    Wireframe,
    /// A colour for each mesh. One that an edit has rebuilt flashes white.
    Meshes,
    /// The leaves of the world's octree, outlined, with a colour for each size.
    Nodes,
    /// Load over rating, from blue through green and yellow to red. See [`Renderer::set_loads`].
    ///
    /// [`Renderer::set_loads`]: crate::Renderer::set_loads
    Load,
    /// An exact picture of the volumes alone, on black: red, green and blue for faces toward +X, +Y and +Z, and the
    /// complements of these for the opposite ones. Glass and previews are opaque.
    Normals,
    /// Plain grey, as the ground for [`Frame::strokes`] that show shards, contacts and sleep.
    Physics,
}

impl View {
    /// Every view.
    pub const ALL: &[View] =
        &[View::Shaded, View::Wireframe, View::Meshes, View::Nodes, View::Load, View::Normals, View::Physics];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            View::Shaded => "shaded",
            View::Wireframe => "wireframe",
            View::Meshes => "meshes",
            View::Nodes => "nodes",
            View::Load => "load",
            View::Normals => "normals",
            View::Physics => "physics",
        }
    }

    /// The view with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|view| view.name().eq_ignore_ascii_case(name))
    }
}

/// How much work goes into a shaded picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// Sun, sky, haze, grain and glass, in one pass.
    #[default]
    Low,
    /// Adds shadows, ambient occlusion, reflections in water, light from glowing voxels, bloom and smoothed edges.
    Medium,
    /// Has finer shadows that soften with distance, and four samples a pixel in pictures of up to 2560 × 1440.
    High,
}

impl Quality {
    /// Every quality, cheapest first.
    pub const ALL: &[Quality] = &[Quality::Low, Quality::Medium, Quality::High];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Quality::Low => "low",
            Quality::Medium => "medium",
            Quality::High => "high",
        }
    }

    /// The quality with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|quality| quality.name().eq_ignore_ascii_case(name))
    }

    /// The quality that this kind of adapter can usually keep up.
    pub fn for_adapter(adapter: &AdapterInfo) -> Self {
        match adapter.device_type {
            DeviceType::Cpu => Quality::Low,
            DeviceType::DiscreteGpu => Quality::High,
            _ => Quality::Medium,
        }
    }

    /// The quality for single pictures on this kind of adapter, where no frame rate is at stake.
    pub fn for_stills(adapter: &AdapterInfo) -> Self {
        if adapter.device_type == DeviceType::Cpu { Quality::Medium } else { Quality::High }
    }
}

/// What surrounds the voxels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    /// The direction toward the sun, of any length.
    pub sun: [f32; 3],
    /// The height of a sea that reaches the horizon.
    pub water_level: Option<f32>,
    /// Whether there is no daylight while the eye is within the world's bounds, or looks into a cut-away.
    pub underground: bool,
    /// Whether to draw the sky and the ground. A host with its own turns this off.
    #[doc(alias = "skybox")]
    pub backdrop: bool,
    /// The time of day, from 0 to 24. It takes the place of `sun`, and colours the light. The sun rises toward +X at
    /// half past five and sets at half past six, and the night has a moon.
    pub hour: Option<f32>,
    /// The box of a table that the world stands on, as a model would. Its top belongs at y = 0. The ground is drawn at its
    /// feet, and the water ends at its edges. It is a part of the backdrop.
    pub table: Option<Region>,
}

impl Default for Environment {
    fn default() -> Self {
        Environment {
            sun: [0.55, 0.46, 0.7],
            water_level: None,
            underground: false,
            backdrop: true,
            hour: None,
            table: None,
        }
    }
}
