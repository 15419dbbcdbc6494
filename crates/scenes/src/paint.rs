//! The colours and materials that scenes are made of.

use ejecta_octree::Material::{Brick, Dirt, Foliage, Glass, Metal, Stone, Wood};
use ejecta_octree::{Entry, Id, Material, Palette};

/// What a voxel is set to: a palette entry, or air.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Paint {
    rgb: u32,
    material: Option<Material>,
    glow: u8,
}

impl Paint {
    pub(crate) const fn new(rgb: u32, material: Material) -> Self {
        Self { rgb, material: Some(material), glow: 0 }
    }

    pub(crate) const fn glowing(self, glow: u8) -> Self {
        Self { glow, ..self }
    }

    /// The same material at `percent` of the brightness.
    pub(crate) fn shaded(self, percent: u32) -> Self {
        let bytes = self.rgb.to_be_bytes().map(|channel| (u32::from(channel) * percent / 100).min(255) as u8);
        Self { rgb: u32::from_be_bytes(bytes), ..self }
    }

    pub(crate) fn id_in(self, palette: &mut Palette) -> Id {
        let [_, colour @ ..] = self.rgb.to_be_bytes();
        self.material.map_or(Id::EMPTY, |material| {
            let entry = Entry::new(colour, material).with_glow(self.glow);
            palette.add(entry).expect("no built-in scene has more paints than a palette holds")
        })
    }
}

pub(crate) const AIR: Paint = Paint { rgb: 0, material: None, glow: 0 };

pub(crate) const GRASS: Paint = Paint::new(0x6b9a45, Dirt);
pub(crate) const SOIL: Paint = Paint::new(0x7a5638, Dirt);
pub(crate) const LEAVES: Paint = Paint::new(0x4f8a3c, Foliage);

pub(crate) const SANDSTONE: Paint = Paint::new(0xc4a67c, Stone);
pub(crate) const LIMESTONE: Paint = Paint::new(0xb9b0a0, Stone);
pub(crate) const DRESSED_STONE: Paint = Paint::new(0xdad2c0, Stone);
pub(crate) const GRANITE: Paint = Paint::new(0x7f7d7a, Stone);
pub(crate) const RUBBLE: Paint = Paint::new(0x8a6f55, Stone);

pub(crate) const RED_BRICK: Paint = Paint::new(0xa5523a, Brick);
pub(crate) const WHITEWASH: Paint = Paint::new(0xeee6d5, Brick);
pub(crate) const CLAY_TILE: Paint = Paint::new(0xb85a38, Brick);
pub(crate) const SLATE: Paint = Paint::new(0x4c5f7c, Brick);

pub(crate) const OAK: Paint = Paint::new(0x57391f, Wood);
pub(crate) const PINE: Paint = Paint::new(0xb08850, Wood);
pub(crate) const WHITE_WOOD: Paint = Paint::new(0xf0ece2, Wood);
pub(crate) const RED_WOOD: Paint = Paint::new(0xb2332b, Wood);
pub(crate) const GREEN_WOOD: Paint = Paint::new(0x2f6b55, Wood);
pub(crate) const YELLOW_WOOD: Paint = Paint::new(0xe5b53a, Wood);

pub(crate) const IRON: Paint = Paint::new(0x34373d, Metal);
pub(crate) const PANE: Paint = Paint::new(0xa9d2e4, Glass);
pub(crate) const LAMPLIGHT: Paint = Paint::new(0xffcf7a, Glass).glowing(220);
pub(crate) const FLAME: Paint = Paint::new(0xff8f2e, Wood).glowing(255);
