//! Per-instance vertex data: that of a mesh, and the vertex buffer layout of each kind of instance.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::{VertexAttribute, VertexBufferLayout, vertex_attr_array};

use crate::effects::{Billboard, BoxInstance};
use crate::visibility::{Candidate, VisibleCluster};

pub(super) const MESH_LAYOUT: VertexBufferLayout<'static> = per_instance::<MeshInstance>(
    &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x3, 3 => Float32x3, 4 => Uint32x3, 5 => Uint32x2],
);
pub(super) const BOX_LAYOUT: VertexBufferLayout<'static> = per_instance::<BoxInstance>(
    &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4],
);
pub(super) const BILLBOARD_LAYOUT: VertexBufferLayout<'static> =
    per_instance::<Billboard>(&vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x2]);

const fn per_instance<T>(attributes: &'static [VertexAttribute]) -> VertexBufferLayout<'static> {
    VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes,
    }
}

/// The transform and other instance data of one mesh. `quad.wgsl` explains each field.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MeshInstance {
    origin: Vec3,
    ceiling: f32,
    x_axis: Vec3,
    flash: f32,
    y_axis: Vec3,
    z_axis: Vec3,
    seed: u32,
    marks: u32,
    glows: u32,
    span: [u32; 2],
    padding: u32,
}

/// What a frame adds to the look of a mesh.
#[derive(Clone, Copy, Default)]
pub(super) struct Tags {
    pub(super) flash: f32,
    pub(super) marks: u32,
    pub(super) glows: u32,
}

/// The span of an instance whose draw call says which quads it has.
const ANY_QUADS: [u32; 2] = [0, u32::MAX];

impl MeshInstance {
    /// `in_mirror` is whether the picture itself is mirrored.
    pub(super) fn new(
        mesh: &Candidate,
        origin: Vec3,
        Tags { flash, marks, glows }: Tags,
        in_mirror: bool,
    ) -> Self {
        let axes = mesh.packed.place.axes;
        MeshInstance {
            origin,
            ceiling: mesh.ceiling,
            x_axis: axes.x_axis,
            flash,
            y_axis: axes.y_axis,
            z_axis: axes.z_axis,
            seed: mesh.packed.seed | u32::from((axes.determinant() < 0.0) != in_mirror),
            marks,
            glows,
            span: ANY_QUADS,
            padding: 0,
        }
    }

    pub(super) fn of_cluster(cluster: &VisibleCluster) -> Self {
        MeshInstance {
            origin: cluster.origin,
            ceiling: Candidate::NO_CEILING,
            x_axis: cluster.axes.x_axis,
            y_axis: cluster.axes.y_axis,
            z_axis: cluster.axes.z_axis,
            seed: u32::from(cluster.axes.determinant() < 0.0),
            span: ANY_QUADS,
            ..Zeroable::zeroed()
        }
    }
}
