//! What effects are drawn as: boxes, billboards and point lights, laid out as the shaders read them.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec4};

/// A point light. `frame.wgsl` explains each field.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PointLight {
    pub(crate) position: Vec3,
    pub(crate) reach: f32,
    pub(crate) colour: Vec4,
}

/// A small box. `block.wgsl` explains each field.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BoxInstance {
    centre: Vec3,
    half_size: Vec3,
    rotation: [f32; 4],
    colour: [f32; 4],
}

impl BoxInstance {
    pub(crate) fn new(centre: Vec3, half_size: Vec3, rotation: Quat, colour: [u8; 3], glow: f32) -> Self {
        BoxInstance { centre, half_size, rotation: rotation.into(), colour: unit_colour(colour, glow).into() }
    }
}

/// A camera-facing disc of smoke or fire. `puff.wgsl` explains each field.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Billboard {
    pub(crate) centre: Vec3,
    radius: f32,
    colour: [f32; 4],
    heat: f32,
    seed: f32,
}

impl Billboard {
    pub(crate) fn new(
        centre: Vec3,
        radius: f32,
        colour: [u8; 3],
        opacity: f32,
        heat: f32,
        seed: f32,
    ) -> Self {
        Billboard { centre, radius, colour: unit_colour(colour, opacity).into(), heat, seed }
    }
}

fn unit_colour(colour: [u8; 3], fourth: f32) -> Vec4 {
    (Vec3::from(colour.map(f32::from)) / 255.0).extend(fourth)
}
