//! A mesh's material, and the palette entry that it gives at a point.

use ejecta_formats::MaterialSource;
use ejecta_formats::text::material_named_in;
use ejecta_octree::{Entry, Material};
use glam::{Vec2, Vec3, Vec4};

use super::texture::{Texture, to_srgb};
use crate::palette::Sourced;

/// What is less opaque than this is glass, and what is more metallic than the next is metal.
const OPAQUE: f32 = 0.9;
const METALLIC: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alpha {
    Ignored,
    /// Below this it is a hole.
    Mask(f32),
    Blend,
}

#[derive(Clone)]
pub(super) struct Surface {
    pub name: String,
    /// What its name says that it is, and what the user does.
    named: Option<Material>,
    pub ruled: Option<Material>,
    /// Each factor is linear, and is multiplied by its texture.
    pub colour: (Vec4, Option<Texture>),
    pub emission: (Vec3, Option<Texture>),
    /// The texture has it in blue.
    pub metalness: (f32, Option<Texture>),
    /// Takes the place of the alpha of the colour's texture.
    pub mask: Option<Texture>,
    pub alpha: Alpha,
    pub transmission: f32,
}

impl Surface {
    /// A white one.
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            named: material_named_in(name),
            ruled: None,
            colour: (Vec4::ONE, None),
            emission: (Vec3::ZERO, None),
            metalness: (0.0, None),
            mask: None,
            alpha: Alpha::Ignored,
            transmission: 0.0,
        }
    }

    /// Whether its texture cuts it out, as that of leaves or of a lattice does.
    pub(super) fn has_holes(&self) -> bool {
        let has_alpha = self.colour.1.as_ref().is_some_and(|texture| texture.image.has_alpha);
        self.alpha != Alpha::Ignored && (has_alpha || self.mask.is_some())
    }

    pub(super) fn has_texture(&self) -> bool {
        [&self.colour.1, &self.emission.1, &self.metalness.1, &self.mask].into_iter().any(Option::is_some)
    }

    /// `None` in a hole.
    pub(super) fn at(&self, uv: Vec2, tint: Vec4) -> Option<Sourced> {
        let painted =
            |texture: &Option<Texture>| texture.as_ref().map_or(Vec4::ONE, |texture| texture.colour(uv));
        let mut texel = painted(&self.colour.1);
        texel.w = self.mask.as_ref().map_or(texel.w, |mask| mask.opacity(uv));
        let cutoff = match self.alpha {
            Alpha::Ignored => 0.0,
            Alpha::Mask(cutoff) => cutoff,
            Alpha::Blend => 1.0 - OPAQUE,
        };
        if texel.w < cutoff.min(1.0) {
            return None;
        }
        let (colour, emission) =
            (self.colour.0 * tint * texel, self.emission.0 * painted(&self.emission.1).truncate());
        let blue = self.metalness.1.as_ref().map_or(1.0, |texture| f32::from(texture.texel(uv)[2]) / 255.0);
        let blends = |alpha: f32| self.alpha == Alpha::Blend && alpha < OPAQUE;
        // The soft rim of a leaf is no glass, so a texture's alpha counts for less than a name.
        let reasons = [
            (self.ruled, MaterialSource::Rule),
            (
                (blends(self.colour.0.w) || self.transmission > 1.0 - OPAQUE).then_some(Material::Glass),
                MaterialSource::Transparency,
            ),
            (self.named, MaterialSource::Name),
            (blends(colour.w).then_some(Material::Glass), MaterialSource::Transparency),
            ((self.metalness.0 * blue > METALLIC).then_some(Material::Metal), MaterialSource::Metalness),
        ];
        let reason = reasons.into_iter().find_map(|(material, source)| Some((material?, source)));
        let (material, source) = reason.unwrap_or((Material::Brick, MaterialSource::Default));
        let colour = colour.truncate().max(emission);
        let glow = (255.0 * emission.max_element() / colour.max_element()).round() as u8;
        Some((Entry::new(colour.to_array().map(to_srgb), material).with_glow(glow), source))
    }
}
