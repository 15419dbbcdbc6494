//! The flags that several commands share.

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use ejecta_formats::vox::MaterialRule;
use ejecta_hull::Mode;
use ejecta_import::Up;
use ejecta_render::{DrawPath, Quality, View};
use ejecta_session::engine::Options;

use crate::BadUsage;

const MAX_WORKERS: u64 = 256;
/// The largest texture that every adapter supports, in pixels.
const MAX_PICTURE_SIDE: u32 = 8192;

const DRAW_PATHS: &[Option<DrawPath>] = &[None, Some(DrawPath::Gpu), Some(DrawPath::Software)];

/// The help for every SCENE argument.
pub(crate) const SCENE_HELP: &str =
    "A model, a Minecraft build, a save, or a built-in scene (`ejecta --help` lists them)";

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct CommonFlags {
    /// Print results as JSON, one object a line
    #[arg(long)]
    pub json: bool,
    /// Threads that build meshes [default: by the number of cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_WORKERS))]
    pub workers: Option<usize>,
    /// Nothing falls
    #[arg(long)]
    no_physics: bool,
    /// Loose pieces fall, but nothing breaks under load
    #[arg(long)]
    no_collapse: bool,
    /// Pictures have full detail at every distance, as reports and files always do
    #[arg(long)]
    no_lod: bool,
    /// How faces become quads
    #[arg(long, default_value = "greedy", ignore_case = true, value_parser = one_of(&Mode::ALL, Mode::name))]
    mode: Mode,
    #[command(flatten)]
    model: ModelFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Model options")]
struct ModelFlags {
    /// The material of a colour (8b5a2b=wood), palette indices (57-72=wood), or a mesh's material or a block by name; repeatable
    #[arg(long, value_name = "WHICH=MATERIAL")]
    material: Vec<MaterialRule>,
    /// What one voxel measures [default: 0.1, and for a Minecraft build what makes a block a metre]
    #[arg(long, value_name = "METRES", value_parser = metres(0.001, 100.0))]
    voxel_size: Option<f32>,
    /// Scale a mesh to this height [default: its units are metres]
    #[arg(long, value_name = "METRES", value_parser = metres(0.001, 100_000.0))]
    height: Option<f32>,
    /// A mesh's upward axis
    #[arg(long, default_value = "y", ignore_case = true, value_parser = one_of(&[Up::Y, Up::Z], |up| if up == Up::Y { "y" } else { "z" }))]
    up: Up,
    /// Fill a mesh's closed volumes
    #[arg(long)]
    solid: bool,
    /// Make a Minecraft block N x N x N voxels, from 1 to 16 [default: 8, or fewer for a large build]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=16))]
    block: Option<u8>,
}

impl ModelFlags {
    fn options(&self) -> ejecta_import::Options {
        let mut import = ejecta_import::Options::default();
        (import.voxel_size, import.height, import.up) = (self.voxel_size, self.height, self.up);
        (import.solid, import.block, import.rules) = (self.solid, self.block, self.material.clone());
        import
    }
}

fn metres(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let metres = text.parse().ok().filter(|metres| (least..=most).contains(metres));
        metres.ok_or(format!("give a number of metres from {least} to {most}, with a point and no unit"))
    }
}

impl CommonFlags {
    pub(crate) fn options(&self) -> Options {
        let defaults = crate::host::options();
        Options {
            workers: self.workers.unwrap_or(defaults.workers),
            mode: self.mode,
            physics: !self.no_physics,
            collapse: !self.no_collapse,
            import: self.model.options(),
            lod: !self.no_lod,
            ..defaults
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Picture options")]
pub(crate) struct PictureFlags {
    /// Size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<[u32; 2]>,
    /// What the colours show
    #[arg(long, default_value = "shaded", ignore_case = true, value_parser = one_of(View::ALL, View::name))]
    view: View,
    /// Shadows, ambient occlusion and smooth edges [default: by the adapter]
    #[arg(long, ignore_case = true, value_parser = one_of(Quality::ALL, Quality::name))]
    quality: Option<Quality>,
    /// Part of a GPU's name, its back end, both, or `list` [default: the fastest]
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Which way of culling and drawing to use; `auto` goes by the adapter
    #[arg(long, value_name = "PATH", default_value = "auto", ignore_case = true, value_parser = one_of(DRAW_PATHS, draw_path_name))]
    // The full path keeps clap from taking the option for one that may be left out.
    draw_path: std::option::Option<DrawPath>,
    /// Draw every mesh and every face direction
    #[arg(long)]
    no_cull: bool,
}

impl PictureFlags {
    pub(crate) fn options(&self, common: &CommonFlags) -> Options {
        let options = common.options();
        Options {
            size: self.size.unwrap_or(options.size),
            view: self.view,
            quality: self.quality,
            adapter: self.adapter.clone(),
            draw_path: self.draw_path,
            cull: !self.no_cull,
            ..options
        }
    }

    pub(crate) fn asks_for_adapters(&self) -> bool {
        self.adapter.as_ref().is_some_and(|name| name.eq_ignore_ascii_case("list"))
    }
}

#[derive(Args)]
pub(crate) struct IsolateFlag {
    /// Mesh each aligned block of N x N x N voxels as if all outside it were empty
    #[arg(long, value_name = "N", value_parser = parse_block_side)]
    pub isolate: Option<u32>,
}

/// Refuses the options with which nothing can be drawn.
pub(crate) fn check_drawable(options: &Options) -> Result<()> {
    if options.mode == Mode::Textured {
        bail!(BadUsage::new(
            "--mode textured is for `mesh` and .glb files; draw with greedy, culled or naive"
        ));
    }
    Ok(())
}

/// A flag's value that is one of `all`, by name.
pub(crate) fn one_of<T>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).map(move |text| {
        *all.iter()
            .find(|&&value| name(value).eq_ignore_ascii_case(&text))
            .expect("clap has checked the name")
    })
}

fn draw_path_name(path: Option<DrawPath>) -> &'static str {
    path.map_or("auto", DrawPath::name)
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_PICTURE_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or(format!("give a width and a height from 1 to {MAX_PICTURE_SIDE}, as in 1280x720"))
}

fn parse_block_side(text: &str) -> Result<u32, &'static str> {
    let side = text.parse::<u32>().ok().filter(|side| side.is_power_of_two() && (16..=256).contains(side));
    side.ok_or("give a power of two from 16 to 256")
}
