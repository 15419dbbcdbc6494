//! The bind groups that the shaders expect, and stand-ins for textures that a frame does not have.

use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, BindingType, Buffer, BufferBindingType, Device, Sampler,
    SamplerBindingType, ShaderStages, TextureFormat, TextureSampleType, TextureUsages, TextureView,
    TextureViewDimension,
};

use super::HDR_FORMAT;
use crate::device::create_texture;

pub(super) const SHADOW_FORMAT: TextureFormat = TextureFormat::Depth16Unorm;
pub(super) const PYRAMID_FORMAT: TextureFormat = TextureFormat::R32Float;

pub(crate) struct Layouts {
    device: Device,
    /// Group 0 of every stage. Each of the others is some stage's group 1.
    pub(super) frame: BindGroupLayout,
    /// The layouts for a page of quads alone, and for a page with a cluster's list of them.
    pub(crate) quads: [BindGroupLayout; 2],
    pub(super) reflection: BindGroupLayout,
    pub(super) post_process: BindGroupLayout,
    pub(super) reduce: BindGroupLayout,
    pub(super) batch: BindGroupLayout,
    shadow_sampler: Sampler,
    bilinear: Sampler,
    no_shadows: ShadowViews,
    /// A transparent black texture that fills unused bindings.
    pub(super) blank: TextureView,
}

/// Shadow maps as the shaders read them.
#[derive(Clone, PartialEq)]
pub(crate) struct ShadowViews {
    sun: TextureView,
    sky: TextureView,
}

impl ShadowViews {
    /// New maps with these numbers of texels a side.
    pub(super) fn new(device: &Device, sun_side: u32, cascades: u32, sky_side: u32) -> Self {
        let create = |label, side, layers, dimension| {
            create_texture(
                device,
                label,
                [side, side, layers],
                SHADOW_FORMAT,
                TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
            )
            .create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() })
        };
        ShadowViews {
            // OpenGL takes a texture of one layer not to be an array.
            sun: create("sun shadows", sun_side, cascades.max(2), TextureViewDimension::D2Array),
            sky: create("sky shadow", sky_side, 1, TextureViewDimension::D2),
        }
    }

    /// A cascade of the sun's map, or the sky's map, to draw into.
    pub(super) fn attachment(&self, cascade: Option<u32>) -> TextureView {
        let Some(cascade) = cascade else { return self.sky.clone() };
        self.sun.texture().create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2),
            base_array_layer: cascade,
            array_layer_count: Some(1),
            ..Default::default()
        })
    }
}

impl Layouts {
    pub(super) fn new(device: &Device) -> Self {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let picture = |filterable| texture(TextureSampleType::Float { filterable }, TextureViewDimension::D2);
        let filtering = BindingType::Sampler(SamplerBindingType::Filtering);
        let layout = |label, stages, bindings: &[BindingType]| {
            // A stage may have only four storage buffers, so compute shaders share no more than the frame's uniforms.
            let visibility = |binding| {
                if (label, binding) == ("frame", 0) { stages | ShaderStages::COMPUTE } else { stages }
            };
            let entries: Vec<_> = (0..)
                .zip(bindings)
                .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
                    binding,
                    visibility: visibility(binding),
                    ty,
                    count: None,
                })
                .collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some(label),
                entries: &entries,
            })
        };
        let sampler = |compare| {
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                compare,
                ..Default::default()
            })
        };
        let storage = buffer(BufferBindingType::Storage { read_only: true });
        let frame = [
            buffer(BufferBindingType::Uniform),
            storage,
            texture(TextureSampleType::Depth, TextureViewDimension::D2Array),
            texture(TextureSampleType::Depth, TextureViewDimension::D2),
            BindingType::Sampler(SamplerBindingType::Comparison),
            storage,
        ];
        let post_process = [picture(true), picture(true), picture(true), picture(false), filtering];
        let output = buffer(BufferBindingType::Storage { read_only: false });
        let pyramid = BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: PYRAMID_FORMAT,
            view_dimension: TextureViewDimension::D2,
        };
        Layouts {
            device: device.clone(),
            frame: layout("frame", ShaderStages::VERTEX_FRAGMENT, &frame),
            quads: [&[storage][..], &[storage; 2]]
                .map(|buffers| layout("quads", ShaderStages::VERTEX, buffers)),
            reflection: layout("reflection", ShaderStages::FRAGMENT, &[picture(true), filtering]),
            post_process: layout("post-processing", ShaderStages::FRAGMENT, &post_process),
            reduce: layout("reduce", ShaderStages::COMPUTE, &[picture(false), pyramid]),
            batch: layout(
                "batch",
                ShaderStages::COMPUTE,
                &[storage, storage, output, output, picture(false)],
            ),
            shadow_sampler: sampler(Some(wgpu::CompareFunction::LessEqual)),
            bilinear: sampler(None),
            no_shadows: ShadowViews::new(device, 1, 1, 1),
            blank: create_texture(device, "blank", [1; 3], HDR_FORMAT, TextureUsages::TEXTURE_BINDING)
                .create_view(&Default::default()),
        }
    }

    pub(super) fn bind_frame(
        &self,
        [frame, marks, glows]: [&Buffer; 3],
        shadows: Option<&ShadowViews>,
    ) -> BindGroup {
        let shadows = shadows.unwrap_or(&self.no_shadows);
        self.bind(
            &self.frame,
            [
                frame.as_entire_binding(),
                marks.as_entire_binding(),
                BindingResource::TextureView(&shadows.sun),
                BindingResource::TextureView(&shadows.sky),
                BindingResource::Sampler(&self.shadow_sampler),
                glows.as_entire_binding(),
            ],
        )
    }

    pub(super) fn bind_reflection(&self, reflection: Option<&TextureView>) -> BindGroup {
        let view = BindingResource::TextureView(reflection.unwrap_or(&self.blank));
        self.bind(&self.reflection, [view, BindingResource::Sampler(&self.bilinear)])
    }

    /// Binds three colour inputs, and then the scene's depth.
    pub(super) fn bind_post_process(&self, views: [&TextureView; 4]) -> BindGroup {
        let views = views.map(BindingResource::TextureView);
        self.bind(&self.post_process, views.into_iter().chain([BindingResource::Sampler(&self.bilinear)]))
    }

    pub(super) fn bind<'a>(
        &self,
        layout: &BindGroupLayout,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}
