//! The WGSL shaders of `ejecta-render`. They follow its buffer layouts, and are of no use without it.
//! Depend on that crate, not on this one: any release may change what is here.
//!
//! WGSL has no includes, so [`Stage::source`] joins a stage's file to the shared files that it needs. It puts the
//! [`Switches`] in front as constants: a software driver pays for both sides of a branch unless it is constant.
//!
//! ```
//! use ejecta_shaders::{Stage, Switches};
//!
//! assert!(Stage::Normals.source(Switches::default()).contains("@fragment"));
//! ```

/// What varies between the compiled forms of one stage.
#[doc(alias("defines", "permutation"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Switches {
    /// Light is tone mapped as it is written, for a target that cannot hold values above 1.
    pub tone_map: bool,
    /// Colours are written in sRGB, for a target that does not encode them itself.
    pub encode_srgb: bool,
    /// Shadows, highlights and see-through water are drawn.
    pub detailed: bool,
}

/// One shader module. Each is the file of the same name in `wgsl/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A colour for each direction.
    Normals,
    /// Plain faces with dark edges.
    Outlined,
    /// Faces lit at their vertices.
    VertexLit,
    /// Faces lit at each pixel.
    Surface,
    /// The translucent faces of a blueprint.
    Preview,
    /// The depth-only pass of a shadow map.
    Shadow,
    /// Sky, ground and water.
    #[doc(alias = "skybox")]
    Backdrop,
    /// Chips and other small boxes.
    #[doc(alias = "BoxInstance")]
    Block,
    /// Billboards of smoke and fire.
    #[doc(alias("Billboard", "particle"))]
    Puff,
    /// Ambient occlusion.
    #[doc(alias = "SSAO")]
    Occlusion,
    /// Bloom, the halo around bright things.
    Bloom,
    /// Tone mapping and anti-aliasing.
    #[doc(alias("composite", "FXAA"))]
    Compose,
    /// The depth pyramid, for occlusion culling on the GPU.
    #[doc(alias = "HiZ")]
    Reduce,
    /// Occlusion culling on the GPU, and the instances that draw many meshes in one call.
    Batch,
}

macro_rules! files {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("../wgsl/", $name, ".wgsl"))),*)
    };
}

impl Stage {
    /// Every stage.
    pub const ALL: [Stage; 14] = [
        Stage::Normals,
        Stage::Outlined,
        Stage::VertexLit,
        Stage::Surface,
        Stage::Preview,
        Stage::Shadow,
        Stage::Backdrop,
        Stage::Block,
        Stage::Puff,
        Stage::Occlusion,
        Stage::Bloom,
        Stage::Compose,
        Stage::Reduce,
        Stage::Batch,
    ];

    /// The whole text of the module.
    pub fn source(self, switches: Switches) -> String {
        let Switches { tone_map, encode_srgb, detailed } = switches;
        let shared = files!("frame", "colour");
        let own = match self {
            Stage::Normals => files!("quad", "normals"),
            Stage::Outlined => files!("quad", "outlined"),
            Stage::VertexLit => files!("quad", "light", "vertex_lit"),
            Stage::Surface => files!("quad", "light", "glow", "surface"),
            Stage::Preview => files!("quad", "preview"),
            Stage::Shadow => files!("quad", "shadow"),
            Stage::Backdrop => files!("light", "backdrop"),
            Stage::Block => files!("light", "block"),
            Stage::Puff => files!("light", "puff"),
            Stage::Occlusion => files!("post_process", "occlusion"),
            Stage::Bloom => files!("post_process", "bloom"),
            Stage::Compose => files!("post_process", "compose"),
            Stage::Reduce => files!("pyramid", "reduce"),
            Stage::Batch => files!("pyramid", "batch"),
        };
        format!(
            "const TONE_MAP = {tone_map};\nconst ENCODE_SRGB = {encode_srgb};\nconst DETAILED = {detailed};\n{shared}{own}"
        )
    }
}
