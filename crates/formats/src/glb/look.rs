//! Materials. glTF's colour factors are linear, and its colour textures are sRGB.

use ejecta_octree::{Entry, Material};
use gltf_json::material::{AlphaMode, EmissiveFactor, PbrBaseColorFactor, StrengthFactor};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Texture, texture};

use crate::text::colour_text;

const GLASS_OPACITY: f32 = 0.4;

/// What becomes one glTF material.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    Plain(Entry),
    Textured { page: usize, is_glass: bool },
}

/// The textures of one page of the atlas.
#[derive(Clone, Copy)]
pub(super) struct PageTextures {
    pub(super) colour: Index<Texture>,
    pub(super) glow: Option<Index<Texture>>,
}

impl Look {
    pub(super) fn material(self, pages: &[PageTextures]) -> gltf_json::Material {
        let mut material = gltf_json::Material::default();
        let surface = &mut material.pbr_metallic_roughness;
        let ([r, g, b], kind) = match self {
            Self::Plain(entry) => {
                let colour = entry.colour.map(to_linear);
                material.name = Some(format!("{} {}", entry.material, colour_text(entry.colour)));
                material.emissive_factor = EmissiveFactor(emission(entry));
                (colour, Some(entry.material))
            }
            Self::Textured { page, is_glass } => {
                let info = |index| texture::Info {
                    index,
                    tex_coord: 0,
                    extensions: None,
                    extras: Default::default(),
                };
                material.name = Some(format!("atlas {page}{}", if is_glass { " glass" } else { "" }));
                surface.base_color_texture = Some(info(pages[page].colour));
                material.emissive_texture = pages[page].glow.map(info);
                material.emissive_factor = EmissiveFactor([f32::from(pages[page].glow.is_some()); 3]);
                ([1.0; 3], is_glass.then_some(Material::Glass))
            }
        };
        let (opacity, metallic, roughness) = match kind {
            Some(Material::Glass) => (GLASS_OPACITY, 0.0, 0.1),
            Some(Material::Metal) => (1.0, 0.8, 0.4),
            _ => (1.0, 0.0, 0.9),
        };
        surface.base_color_factor = PbrBaseColorFactor([r, g, b, opacity]);
        surface.metallic_factor = StrengthFactor(metallic);
        surface.roughness_factor = StrengthFactor(roughness);
        material.alpha_mode = Valid(if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque });
        material
    }
}

/// The light that an entry gives off, linear.
pub(super) fn emission(entry: Entry) -> [f32; 3] {
    entry.colour.map(|channel| to_linear(channel) * (f32::from(entry.glow) / 255.0))
}

/// The sRGB transfer function of IEC 61966-2-1.
fn to_linear(channel: u8) -> f32 {
    let c = f64::from(channel) / 255.0;
    (if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) }) as f32
}

pub(super) fn to_srgb(linear: f32) -> u8 {
    let c = if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (255.0 * c).round() as u8
}
