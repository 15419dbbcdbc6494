//! The per-frame uniforms. `frame.wgsl` explains each field.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use wgpu::{BindGroup, Buffer, BufferUsages};

use super::Context;
use super::layouts::ShadowViews;
use super::light_lists::EmissiveLight;
use crate::bounds::Bounds;
use crate::daylight::{Daylight, SkyColours};
use crate::device::create_buffer;
use crate::effects::PointLight;
use crate::projection::Projection;
use crate::{Frame, Quality, Target, View};

/// Haze is half of the picture at this many voxels, or farther where that would veil the scene.
const HAZE_DISTANCE: f32 = 4500.0;
const UNDERGROUND_HAZE_DISTANCE: f32 = 420.0;
const LAMP_REACH: f32 = 230.0;
const LAMP_COLOUR: Vec3 = Vec3::new(2.1, 1.7, 1.2);
const PENUMBRA_TAPS: u32 = 8;
/// At low quality a voxel of fewer pixels than this has no grain.
const LEAST_GRAINED_PIXELS: f32 = 3.0;
const NO_WATER: f32 = -1e6;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FrameUniforms {
    pub(super) clip_from_relative: Mat4,
    right: Vec3,
    focal: f32,
    up: Vec3,
    time: f32,
    forward: Vec3,
    haze: f32,
    middle: Vec3,
    ground: f32,
    table: Vec4,
    eye: Vec3,
    water: f32,
    sun: Vec3,
    daylight: f32,
    pub(super) half_size: Vec2,
    depth_mapping: Vec2,
    pub(super) shadow_from_relative: [Mat4; 3],
    pub(super) sky_from_relative: Mat4,
    pub(super) shadow_texel: Vec4,
    lights: [PointLight; 4],
    ambient_floor: f32,
    pub(super) cascades: u32,
    light_count: u32,
    penumbra_taps: u32,
    colours: SkyColours,
    sunward: Vec2,
    submerged: u32,
    padding: u32,
}

impl FrameUniforms {
    /// The uniforms of a frame, with the shadow fields left zero. `world` is the bounding box of the world's meshes.
    pub(crate) fn new(frame: &Frame, projection: &Projection, target: &Target, world: &Bounds) -> Self {
        let eye = projection.eye.as_vec3();
        let day = Daylight::of(&frame.environment);
        let enclosed = frame.environment.underground && frame.view == View::Shaded;
        let (daylight, ambient_floor, haze) = if enclosed && frame.cutaway.is_some() {
            (0.0, 0.55, HAZE_DISTANCE)
        } else if !frame.has_daylight(world) {
            (0.0, 0.035, UNDERGROUND_HAZE_DISTANCE)
        } else if world.is_empty() {
            (day.brightness, 0.0, HAZE_DISTANCE)
        } else {
            (day.brightness, 0.0, HAZE_DISTANCE.max(5.0 * world.centre().distance(eye)))
        };
        let water = frame.environment.water_level.filter(|_| frame.view == View::Shaded);
        let relative = |corner: [i32; 3]| projection.relative(corner.map(f64::from));
        let table = frame.table().map(|table| [table.min, table.max].map(relative));
        let depth_mapping = target.depth_mapping();
        let mut uniforms = FrameUniforms {
            clip_from_relative: projection.clip_from_relative(depth_mapping),
            right: projection.right,
            focal: projection.focal(),
            up: projection.up,
            // An f32 of more than a few hours would move the waves in jerks.
            time: frame.time.rem_euclid(8192.0) as f32,
            forward: projection.forward,
            haze: haze.recip(),
            middle: projection.middle(),
            ground: table.map_or(-eye.y, |[min, _]| min.y),
            table: table.map_or(Vec4::ZERO, |[min, max]| Vec4::new(min.x, min.z, max.x, max.z)),
            eye,
            water: water.map_or(NO_WATER, |level| level - eye.y),
            sun: day.toward,
            colours: day.colours,
            sunward: day.sunward,
            submerged: water
                .is_some_and(|level| level > eye.y && !projection.mirrored && table.is_none())
                .into(),
            daylight,
            half_size: projection.half_size(),
            depth_mapping,
            ambient_floor,
            penumbra_taps: if frame.quality == Quality::High { PENUMBRA_TAPS } else { 0 },
            ..Zeroable::zeroed()
        };
        let lamp = frame.lamp.map(|lamp| PointLight {
            position: projection.relative(lamp),
            reach: LAMP_REACH,
            colour: LAMP_COLOUR.extend(0.0),
        });
        let flashes = frame.effects.into_iter().flat_map(|effects| effects.lights(projection));
        for (slot, light) in uniforms.lights.iter_mut().zip(lamp.into_iter().chain(flashes)) {
            *slot = light;
            uniforms.light_count += 1;
        }
        uniforms
    }

    /// Whether some of a box that is measured from the eye is near enough to show grain at low quality.
    pub(super) fn shows_grain(&self, bounds: &Bounds) -> bool {
        (bounds.centre().dot(self.forward) - bounds.reach_along(self.forward)) * LEAST_GRAINED_PIXELS
            < self.focal
    }
}

/// Bind group 0 of one pass, and the buffers behind it.
pub(super) struct FrameBinding {
    uniforms: Buffer,
    /// The scorch marks and the glows.
    lists: [Buffer; 2],
    shadows: Option<ShadowViews>,
    pub(super) group: BindGroup,
}

impl FrameBinding {
    pub(super) fn new(context: &Context) -> Self {
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let uniforms = create_buffer(&context.device, "frame", size_of::<FrameUniforms>() as u64, usage);
        let lists = [(); 2].map(|()| Self::room_for_lists(context, size_of::<EmissiveLight>()));
        let group = context.layouts.bind_frame([&uniforms, &lists[0], &lists[1]], None);
        FrameBinding { group, uniforms, lists, shadows: None }
    }

    pub(super) fn write(
        &mut self,
        context: &Context,
        uniforms: &FrameUniforms,
        shadows: Option<&ShadowViews>,
    ) {
        context.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(uniforms));
        if self.shadows.as_ref() != shadows {
            self.shadows = shadows.cloned();
            self.bind(context);
        }
    }

    pub(super) fn write_lists(&mut self, context: &Context, marks: &[Vec4], glows: &[EmissiveLight]) {
        for (index, bytes) in
            [bytemuck::cast_slice::<_, u8>(marks), bytemuck::cast_slice(glows)].into_iter().enumerate()
        {
            if self.lists[index].size() < bytes.len() as u64 {
                self.lists[index] = Self::room_for_lists(context, bytes.len());
                self.bind(context);
            }
            if !bytes.is_empty() {
                context.queue.write_buffer(&self.lists[index], 0, bytes);
            }
        }
    }

    fn room_for_lists(context: &Context, bytes: usize) -> Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        create_buffer(&context.device, "lists", bytes.next_power_of_two() as u64, usage)
    }

    fn bind(&mut self, context: &Context) {
        self.group = context
            .layouts
            .bind_frame([&self.uniforms, &self.lists[0], &self.lists[1]], self.shadows.as_ref());
    }
}

#[cfg(test)]
mod tests {
    use ejecta_shaders::Stage;

    use super::*;
    use crate::draw::layout_check::assert_layout;

    #[test]
    fn the_shaders_lay_the_frame_out_as_rust_does() {
        #[rustfmt::skip]
        assert_layout!(Stage::Normals, "FrameUniforms", FrameUniforms {
            clip_from_relative, right, focal, up, time, forward, haze, middle, ground, table, eye, water, sun, daylight, half_size,
            depth_mapping, shadow_from_relative, sky_from_relative, shadow_texel, lights, ambient_floor, cascades,
            light_count, penumbra_taps, colours, sunward, submerged, padding
        });
    }
}
