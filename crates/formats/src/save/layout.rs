//! The section that keeps the palette of the `.vox` file that a world came from.
//!
//! As in [`sections`](super::sections), this type is the format.

use ejecta_octree::{Entry, Id, Material, Palette};
use serde::{Deserialize, Serialize};

use super::MAX_MESHES;
use super::list::List;
use super::tree::PackedTree;
use crate::vox::{self, Layout};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedLayout<'a> {
    /// A `.vox` file with no model.
    palette: Vec<u8>,
    /// An index, and the colour, material and glow that it became.
    #[serde(borrow)]
    entries: List<(u8, [u8; 3], &'a str, u8), 255>,
    twins: Vec<u8>,
    twin_voxels: PackedTree<'a>,
}

impl SavedLayout<'_> {
    pub(super) fn new(layout: &Layout) -> Self {
        let entries = layout
            .entries
            .iter()
            .map(|&(index, it)| (index, it.colour, it.material.name(), it.glow))
            .collect();
        let twin_voxels = PackedTree::new(&layout.twin_voxels, None);
        Self { palette: vox::write_palette(layout), entries, twins: layout.twins.clone(), twin_voxels }
    }

    pub(super) fn restore(self) -> Option<Layout> {
        let mut layout =
            vox::read_palette(&self.palette).filter(|_| self.twin_voxels.split_cells() <= MAX_MESHES)?;
        let is_in_order =
            self.entries.0.iter().try_fold(0, |last, &(index, ..)| (index > last).then_some(index)).is_some();
        let entry = |(index, colour, name, glow)| {
            Some((index, Entry::new(colour, Material::from_name(name)?).with_glow(glow)))
        };
        layout.entries =
            self.entries.0.into_iter().map(entry).collect::<Option<_>>().filter(|_| is_in_order)?;
        let any_id =
            Palette::from_entries((0..=u8::MAX).map(|id| (Id::new(id), Entry::new([0; 3], Material::Brick))));
        (layout.twin_voxels, layout.twins) = (self.twin_voxels.unpack(&any_id, None)?, self.twins);
        Some(layout)
    }
}
