//! Pipelines, each made when it is first needed, unless all have been asked for ahead.

use ejecta_shaders::{Stage, Switches};
use rustc_hash::FxHashMap;
use wgpu::{
    BlendComponent, BlendFactor, BlendState, ColorWrites, CompareFunction, ComputePipeline, Device,
    PipelineLayout, RenderPipeline, ShaderModule, TextureFormat, VertexBufferLayout,
};

use super::DEPTH_FORMAT;
use super::instances::{BILLBOARD_LAYOUT, BOX_LAYOUT, MESH_LAYOUT};
use super::layouts::{Layouts, SHADOW_FORMAT};
use crate::Target;

/// A shader program: its entry points, its inputs, and its blend and depth state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Program {
    stage: Stage,
    vertex: &'static str,
    fragment: Option<&'static str>,
    input: Input,
    blend: Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Input {
    Nothing,
    Quads,
    Clusters,
    Boxes,
    Billboards,
    Reflection,
    Pictures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Blend {
    Opaque,
    /// Blends with premultiplied alpha, and tests depth without writing it.
    Translucent,
    DepthOnly,
    /// Writes colour and depth, with no depth test.
    Replace,
    /// Writes colour, and neither tests nor writes depth.
    IgnoreDepth,
}

impl Program {
    pub(super) const NORMALS: Self = Self::quads(Stage::Normals, "vertex", "fragment", Blend::Opaque);
    pub(super) const WIREFRAME: Self = Self::outlined("wireframe");
    pub(super) const MESHES: Self = Self::outlined("meshes");
    pub(super) const RECOLOURED: Self = Self::outlined("recoloured");
    pub(super) const GREY: Self = Self::outlined("grey");
    pub(super) const GRAINED: Self = Self::quads(Stage::VertexLit, "near", "grained", Blend::Opaque);
    pub(super) const PLAIN: Self = Self::quads(Stage::VertexLit, "far", "plain", Blend::Opaque);
    pub(super) const PIXEL_LIT: Self = Self::quads(Stage::Surface, "vertex", "opaque", Blend::Opaque);
    pub(super) const MIRRORED: Self = Self::quads(Stage::Surface, "vertex", "mirrored", Blend::Opaque);
    pub(super) const GLASS: Self = Self::quads(Stage::Surface, "vertex", "glass", Blend::Translucent);
    pub(super) const PREVIEW: Self =
        Self::new(Stage::Preview, "vertex", "fragment", Input::Clusters, Blend::Translucent);
    pub(super) const PREVIEW_DEPTH: Self = Self { blend: Blend::DepthOnly, ..Self::PREVIEW };
    pub(super) const SHADOW: Self =
        Self { fragment: None, ..Self::quads(Stage::Shadow, "vertex", "", Blend::Opaque) };
    pub(super) const ERASE_SHADOW: Self =
        Self { vertex: "erase", input: Input::Nothing, blend: Blend::Replace, ..Self::SHADOW };
    pub(super) const PAINTED_BACKDROP: Self =
        Self::new(Stage::Backdrop, "grid", "painted", Input::Nothing, Blend::Opaque);
    pub(super) const BACKDROP_PREPASS: Self = Self { blend: Blend::IgnoreDepth, ..Self::PAINTED_BACKDROP };
    pub(super) const PAINTED_SEA: Self = Self { blend: Blend::Translucent, ..Self::PAINTED_BACKDROP };
    pub(super) const WATER_FROM_BELOW: Self =
        Self::new(Stage::Backdrop, "water_plane", "water_from_below", Input::Nothing, Blend::Translucent);
    pub(super) const BACKDROP: Self =
        Self::new(Stage::Backdrop, "far_plane", "sky_and_ground", Input::Nothing, Blend::Opaque);
    pub(super) const WATER: Self =
        Self::new(Stage::Backdrop, "water_plane", "water", Input::Reflection, Blend::Translucent);
    pub(super) const TABLE_TOP: Self =
        Self::new(Stage::Backdrop, "table_corner", "table_top", Input::Nothing, Blend::Opaque);
    pub(super) const BOXES: Self = Self::new(Stage::Block, "vertex", "fragment", Input::Boxes, Blend::Opaque);
    pub(super) const BILLBOARDS: Self =
        Self::new(Stage::Puff, "vertex", "fragment", Input::Billboards, Blend::Translucent);

    /// All that the camera's pass draws with: where it is not detailed, and where it is.
    pub(super) const OF_PLAIN_SCENES: &[Self] = &[
        Self::NORMALS,
        Self::WIREFRAME,
        Self::MESHES,
        Self::RECOLOURED,
        Self::GREY,
        Self::GRAINED,
        Self::PLAIN,
        Self::PAINTED_BACKDROP,
        Self::PAINTED_SEA,
        Self::BACKDROP_PREPASS,
    ];
    pub(super) const OF_DETAILED_SCENES: &[Self] = &[Self::MIRRORED, Self::BACKDROP];
    /// And what it draws with in both.
    pub(super) const OF_ALL_SCENES: &[Self] = &[
        Self::PIXEL_LIT,
        Self::GLASS,
        Self::PREVIEW,
        Self::PREVIEW_DEPTH,
        Self::BOXES,
        Self::BILLBOARDS,
        Self::WATER,
        Self::WATER_FROM_BELOW,
        Self::TABLE_TOP,
    ];

    /// Whether what it draws must come in order.
    pub(super) fn is_blended(&self) -> bool {
        self.blend == Blend::Translucent
    }

    /// Tells the programs of one pass apart, for sorting.
    pub(super) fn name(&self) -> (&'static str, Option<&'static str>) {
        (self.vertex, self.fragment)
    }

    /// A full-screen post-processing pass.
    pub(super) const fn post_process(stage: Stage, fragment: &'static str) -> Self {
        Self::new(stage, "vertex", fragment, Input::Pictures, Blend::Replace)
    }

    const fn new(
        stage: Stage,
        vertex: &'static str,
        fragment: &'static str,
        input: Input,
        blend: Blend,
    ) -> Self {
        Program { stage, vertex, fragment: Some(fragment), input, blend }
    }

    const fn quads(stage: Stage, vertex: &'static str, fragment: &'static str, blend: Blend) -> Self {
        Self::new(stage, vertex, fragment, Input::Quads, blend)
    }

    const fn outlined(vertex: &'static str) -> Self {
        Self::quads(Stage::Outlined, vertex, "fragment", Blend::Opaque)
    }
}

/// The attachment formats and other state of the pass that a pipeline draws in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Output {
    colour: Option<TextureFormat>,
    depth: Option<TextureFormat>,
    samples: u32,
    reversed_depth: bool,
    detailed: bool,
}

impl Output {
    pub(super) const SHADOW: Self = Output {
        colour: None,
        depth: Some(SHADOW_FORMAT),
        samples: 1,
        reversed_depth: false,
        detailed: false,
    };

    pub(super) fn scene(target: &Target, detailed: bool) -> Self {
        let Target { colour, depth, samples, reversed_depth, .. } = *target;
        Output { colour: Some(colour), depth: Some(depth), samples, reversed_depth, detailed }
    }

    /// The depth of occluders, as `target` would hold it.
    pub(super) fn occluders(target: &Target) -> Self {
        Output { depth: Some(DEPTH_FORMAT), reversed_depth: target.reversed_depth, ..Self::SHADOW }
    }

    pub(super) fn picture(format: TextureFormat) -> Self {
        Output { colour: Some(format), depth: None, ..Self::SHADOW }
    }

    fn switches(&self) -> Switches {
        use TextureFormat::{Rg11b10Ufloat, Rg16Float, Rgba16Float, Rgba32Float};
        let shown = self
            .colour
            .filter(|format| !matches!(format, Rg11b10Ufloat | Rg16Float | Rgba16Float | Rgba32Float));
        let encode_srgb = shown.is_some_and(|format| !format.is_srgb());
        Switches { tone_map: shown.is_some(), encode_srgb, detailed: self.detailed }
    }
}

pub(crate) struct Pipelines {
    device: Device,
    plain: PipelineLayout,
    quads: PipelineLayout,
    clusters: PipelineLayout,
    reflection: PipelineLayout,
    post_process: PipelineLayout,
    reduce: PipelineLayout,
    batch: PipelineLayout,
    modules: FxHashMap<(Stage, Switches), ShaderModule>,
    made: FxHashMap<(Program, Output), RenderPipeline>,
    kernels: FxHashMap<Stage, ComputePipeline>,
}

impl Pipelines {
    pub(super) fn new(device: &Device, layouts: &Layouts) -> Self {
        let create = |bind_group_layouts: &[_]| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts,
                ..Default::default()
            })
        };
        let frame = Some(&layouts.frame);
        Pipelines {
            device: device.clone(),
            plain: create(&[frame]),
            quads: create(&[frame, Some(&layouts.quads[0])]),
            clusters: create(&[frame, Some(&layouts.quads[1])]),
            reflection: create(&[frame, Some(&layouts.reflection)]),
            post_process: create(&[frame, Some(&layouts.post_process)]),
            reduce: create(&[frame, Some(&layouts.reduce)]),
            batch: create(&[frame, Some(&layouts.batch)]),
            kernels: FxHashMap::default(),
            modules: FxHashMap::default(),
            made: FxHashMap::default(),
        }
    }

    pub(super) fn get(&mut self, program: Program, output: Output) -> RenderPipeline {
        if let Some(pipeline) = self.made.get(&(program, output)) {
            return pipeline.clone();
        }
        let pipeline = self.create(program, output);
        self.made.insert((program, output), pipeline.clone());
        pipeline
    }

    /// The compute pipeline of [`Stage::Reduce`] or [`Stage::Batch`].
    pub(super) fn kernel(&mut self, stage: Stage) -> ComputePipeline {
        let create = || {
            let source = wgpu::ShaderSource::Wgsl(stage.source(Switches::default()).into());
            let label = format!("{stage:?}");
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&label),
                layout: Some(if stage == Stage::Reduce { &self.reduce } else { &self.batch }),
                module: &self
                    .device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source }),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        };
        self.kernels.entry(stage).or_insert_with(create).clone()
    }

    #[cfg(test)]
    pub(crate) fn count(&self) -> usize {
        self.made.len() + self.kernels.len()
    }

    fn create(&mut self, program: Program, output: Output) -> RenderPipeline {
        let label = format!("{:?} {}", program.stage, program.fragment.unwrap_or(program.vertex));
        let module = self.modules.entry((program.stage, output.switches())).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(program.stage.source(output.switches()).into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source })
        });
        let (layout, instances): (_, &[Option<VertexBufferLayout>]) = match program.input {
            Input::Nothing => (&self.plain, &[]),
            Input::Quads => (&self.quads, &[Some(MESH_LAYOUT)]),
            Input::Clusters => (&self.clusters, &[Some(MESH_LAYOUT)]),
            Input::Boxes => (&self.plain, &[Some(BOX_LAYOUT)]),
            Input::Billboards => (&self.plain, &[Some(BILLBOARD_LAYOUT)]),
            Input::Reflection => (&self.reflection, &[]),
            Input::Pictures => (&self.post_process, &[]),
        };
        let targets = [output.colour.map(|format| wgpu::ColorTargetState {
            format,
            blend: (program.blend == Blend::Translucent).then(|| translucent(output.switches().tone_map)),
            write_mask: if program.blend == Blend::DepthOnly {
                ColorWrites::empty()
            } else {
                ColorWrites::ALL
            },
        })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(program.vertex),
                compilation_options: Default::default(),
                buffers: instances,
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: matches!(program.input, Input::Quads | Input::Clusters)
                    .then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: output.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(!matches!(program.blend, Blend::Translucent | Blend::IgnoreDepth)),
                depth_compare: Some(match (program.blend, output.reversed_depth) {
                    (Blend::Replace | Blend::IgnoreDepth, _) => CompareFunction::Always,
                    (_, true) => CompareFunction::GreaterEqual,
                    (_, false) => CompareFunction::LessEqual,
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: output.samples, ..Default::default() },
            fragment: program.fragment.map(|entry_point| wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Before tone mapping, alpha is the share of ambient light, and what is drawn over a surface brings none.
fn translucent(tone_mapped: bool) -> BlendState {
    let src_factor = if tone_mapped { BlendFactor::One } else { BlendFactor::Zero };
    BlendState { color: BlendComponent::OVER, alpha: BlendComponent { src_factor, ..BlendComponent::OVER } }
}
