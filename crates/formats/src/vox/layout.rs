//! Which index of a file's palette each entry has. The editor shows them in rows of eight, whose labels carry materials.

use ejecta_octree::{Entry, Id, Model, Octree};

use super::palette::{FilePalette, ROWS};

/// The palette of a `.vox` file as its maker arranged it. Teardown takes its materials from the indices, so
/// [`write_like`](super::write_like) keeps them.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) palette: FilePalette,
    /// The entry that the voxels of each index in use became.
    pub(crate) entries: Vec<(u8, Entry)>,
    /// Where several indices became one entry, the voxels of all but the first. ID 3 is the first of `twins`.
    pub(crate) twin_voxels: Octree,
    pub(crate) twins: Vec<u8>,
}

pub(super) fn twin_id(number: usize) -> Id {
    Id::new(3 + number as u8)
}

/// The palette that is written.
pub(super) struct Arrangement<'a> {
    pub palette: FilePalette,
    /// The entry at each index.
    pub slots: [Option<Entry>; 256],
    /// By ID.
    indices: [u8; 256],
    original: Option<&'a Layout>,
}

impl<'a> Arrangement<'a> {
    /// An entry keeps the index that it had. A new one goes to a row that has its label, or else starts a row of its
    /// own while there is one to spare.
    pub(super) fn of(model: &Model, original: Option<&'a Layout>) -> Self {
        let census = model.tree.census();
        let mut used: Vec<_> = model.palette.iter().filter(|(id, _)| census[id.index()] > 0).collect();
        // By content, not by ID, so that equal scenes give equal files.
        used.sort_by_key(|(_, entry)| (entry.material.index(), entry.colour, entry.glow));
        let blank = || {
            let mut palette = FilePalette::default();
            palette.colours = [[0; 3]; 256];
            palette
        };
        let palette = original.map_or_else(blank, |layout| layout.palette.clone());
        let mut this = Self { palette, slots: [None; 256], indices: [0; 256], original };

        let had = |entry: Entry| {
            original.into_iter().flat_map(|it| &it.entries).filter(move |(_, old)| *old == entry)
        };
        let mut spare = 255 - used.len();
        for &(id, entry) in &used {
            for (&(index, _), is_twin) in had(entry).zip([false].into_iter().chain(std::iter::repeat(true))) {
                if !is_twin {
                    this.indices[id.index()] = index;
                } else if spare == 0 {
                    break;
                }
                (this.slots[usize::from(index)], spare) = (Some(entry), spare - usize::from(is_twin));
            }
        }
        for &(id, entry) in used.iter().filter(|&&(_, entry)| had(entry).next().is_none()) {
            this.indices[id.index()] = this.add(entry);
        }
        (0..ROWS).for_each(|row| this.correct_label(row));
        this
    }

    fn entries_in(&self, row: usize) -> impl Iterator<Item = Entry> {
        self.palette.order[8 * row..][..8].iter().filter_map(|&index| self.slots[usize::from(index)])
    }

    fn add(&mut self, entry: Entry) -> u8 {
        let cost = |row: usize| match self.palette.label(row) {
            Some(material) if material == entry.material => 0,
            None if self.palette.labels[row].is_empty() && self.entries_in(row).next().is_none() => 1,
            None => 2,
            Some(_) => 3,
        };
        let costs: [u8; ROWS] = std::array::from_fn(cost);
        let positions =
            self.palette.order.iter().copied().zip(0..).map(|(index, position)| (costs[position / 8], index));
        // A damaged order may lack some indices.
        let free = positions
            .chain((1..=255).map(|index| (4, index)))
            .filter(|&(_, index)| index > 0 && self.slots[usize::from(index)].is_none());
        let (cost, index) =
            free.min_by_key(|&(cost, _)| cost).expect("a file has more indices than a palette has entries");
        if let Some(row) = self.palette.row(index).filter(|_| cost == 1) {
            self.palette.labels[row] = entry.material.name().into();
        }
        (self.slots[usize::from(index)], self.palette.colours[usize::from(index)]) =
            (Some(entry), entry.colour);
        self.palette.render_materials[usize::from(index)] = None;
        index
    }

    /// A label that names another material than one in its row would override that. It gives way to the row's one
    /// material, or to nothing.
    fn correct_label(&mut self, row: usize) {
        let materials: Vec<_> = self.entries_in(row).map(|entry| entry.material).collect();
        if self.palette.label(row).is_some_and(|named| materials.iter().any(|&material| material != named)) {
            let is_pure = materials.iter().all(|&material| material == materials[0]);
            self.palette.labels[row] = if is_pure { materials[0].name().into() } else { Vec::new() };
        }
    }

    pub(super) fn index(&self, id: Id, voxel: [i32; 3]) -> u8 {
        let index = self.indices[id.index()];
        let twin = self.original.filter(|layout| !layout.twins.is_empty()).and_then(|layout| {
            layout.twins.get(layout.twin_voxels.get(voxel).index().checked_sub(twin_id(0).index())?).copied()
        });
        twin.filter(|&twin| self.slots[usize::from(twin)] == self.slots[usize::from(index)]).unwrap_or(index)
    }
}
