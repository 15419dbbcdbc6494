//! Finding IDs for palette entries, also when the palette is full.

use std::array::from_fn;

use super::Edit;
use crate::{Block, Entry, Id, Mask, NodeKey, Palette};

/// The IDs that [`Edit::intern`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interned {
    /// One for each entry, in order.
    pub ids: Vec<Id>,
    /// How many pairs of colours were merged to make room. Tell the user if it is not 0.
    pub merged: usize,
}

impl Edit<'_> {
    /// Finds or adds each entry in `palette`, which is this tree's.
    ///
    /// When the palette is full, entries that no voxel uses are dropped. After that, the two nearest colours of one
    /// material become one, and voxels are recoloured to match. No voxel changes its material.
    pub fn intern(&mut self, palette: &mut Palette, entries: &[Entry]) -> Interned {
        let mut interned = Interned { ids: Vec::with_capacity(entries.len()), merged: 0 };
        let mut census: Option<[u64; 256]> = None;
        let mut recolour: [Id; 256] = from_fn(|number| Id::new(number as u8));
        for &entry in entries {
            let id = loop {
                if let Some(id) = palette.add(entry) {
                    break id;
                }
                let Some(census) = &mut census else {
                    let counts = census.insert(self.tree.census());
                    palette.retain(|id| counts[id.index()] > 0 || interned.ids.contains(&id));
                    continue;
                };
                interned.merged += 1;
                let (a, b) = nearest_pair(palette, entry);
                let Some(b) = b else { break a };
                let (lost, kept) = if census[a.index()] < census[b.index()] { (a, b) } else { (b, a) };
                census[kept.index()] += std::mem::take(&mut census[lost.index()]);
                recolour
                    .iter_mut()
                    .chain(&mut interned.ids)
                    .filter(|id| **id == lost)
                    .for_each(|id| *id = kept);
                palette.retain(|id| id != lost);
            };
            interned.ids.push(id);
        }
        if interned.merged > 0 {
            self.recolour(&recolour);
        }
        interned
    }

    fn recolour(&mut self, ids: &[Id; 256]) {
        let mut parts: Vec<(NodeKey, Option<Mask>, Id)> = Vec::new();
        let mut note = |key: NodeKey, mask: Option<Mask>, id: Id| {
            if ids[id.index()] != id {
                parts.push((key, mask, ids[id.index()]));
            }
        };
        self.tree.blocks(self.tree.bounds, |block| match block {
            Block::Leaf(key, id) => note(key, None, id),
            Block::Brick(key, brick) => brick.for_each_id(|id, mask| note(key, Some(mask), id)),
        });
        for (key, mask, id) in parts {
            match mask {
                Some(mask) => self.fill_mask(key.origin(), &mask, id),
                None => self.fill(&key.region(), id),
            }
        }
    }
}

/// The two nearest entries of one material, among those of a full palette and `new`, which is given as `None`.
fn nearest_pair(palette: &Palette, new: Entry) -> (Id, Option<Id>) {
    let entries: Vec<(Id, Entry)> = palette.iter().collect();
    let pairs = entries.iter().enumerate().flat_map(|(index, &(a, first))| {
        let others = entries[index + 1..].iter().map(|&(b, second)| (Some(b), second));
        let alike = [(None, new)]
            .into_iter()
            .chain(others)
            .filter(move |(_, second)| second.material == first.material);
        alike.map(move |(b, second)| (first.distance_squared(second), b, a))
    });
    let (_, b, a) = pairs.min().expect("a full palette has more entries than there are materials");
    (a, b)
}
