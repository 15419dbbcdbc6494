//! Arranging a palette in the editor's rows of eight, so that labels can carry its materials.

use ejecta_octree::{Entry, Id, Material, Model};

/// Which entry stands at each position of the editor's palette. Position p is index p + 1.
pub(super) struct Layout {
    slots: Vec<Option<Entry>>,
    indices: [u8; 256],
}

impl Layout {
    /// Lays out the entries in use. Each material starts a row of its own while there is room to spare.
    pub(super) fn of(model: &Model) -> Self {
        let census = model.tree.census();
        let mut used: Vec<_> = model.palette.iter().filter(|(id, _)| census[id.index()] > 0).collect();
        // By content, not by ID, so that equal scenes give equal files.
        used.sort_by_key(|(_, entry)| (entry.material.index(), entry.colour, entry.glow));
        let mut spare = 255 - used.len();
        let mut layout = Self { slots: Vec::new(), indices: [0; 256] };
        for group in used.chunk_by(|(_, a), (_, b)| a.material == b.material) {
            let gap = layout.slots.len().next_multiple_of(8) - layout.slots.len();
            if gap <= spare {
                spare -= gap;
                layout.slots.resize(layout.slots.len() + gap, None);
            }
            for &(id, entry) in group {
                layout.slots.push(Some(entry));
                layout.indices[id.index()] = layout.slots.len() as u8;
            }
        }
        layout.slots.resize(256, None);
        layout
    }

    pub(super) fn index(&self, id: Id) -> u8 {
        self.indices[id.index()]
    }

    /// All 256 positions.
    pub(super) fn slots(&self) -> &[Option<Entry>] {
        &self.slots
    }

    /// The one material of a row's entries, unless it is empty or mixed.
    pub(super) fn label(&self, row: usize) -> Option<Material> {
        let mut materials = self.slots[8 * row..][..8].iter().flatten().map(|entry| entry.material);
        materials.next().filter(|&first| materials.all(|material| material == first))
    }
}
