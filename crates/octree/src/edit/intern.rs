//! Finding IDs for palette entries, also when the palette is full.

use std::array::from_fn;

use super::Edit;
use crate::{Entry, Id, Mask, NodeKey, Palette};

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
        let (mut is_pruned, mut census) = (false, None);
        let mut recolour: [Id; 256] = from_fn(|number| Id::new(number as u8));
        for &entry in entries {
            let id = loop {
                if let Some(id) = palette.add(entry) {
                    break id;
                }
                if !std::mem::replace(&mut is_pruned, true) {
                    let unused = self.tree.lacks(palette.ids());
                    unused.iter().filter(|id| !interned.ids.contains(id)).for_each(|id| palette.remove(id));
                    continue;
                }
                interned.merged += 1;
                let (a, b) = palette.nearest_pair(entry);
                let Some(b) = b else { break a };
                // One entry takes one merge at most.
                let census = census.get_or_insert_with(|| match entries {
                    [_] => self.tree.census_of(&[a, b].into_iter().collect()),
                    _ => self.tree.census(),
                });
                let (lost, kept) = if census[a.index()] < census[b.index()] { (a, b) } else { (b, a) };
                census[kept.index()] += std::mem::take(&mut census[lost.index()]);
                recolour
                    .iter_mut()
                    .chain(&mut interned.ids)
                    .filter(|id| **id == lost)
                    .for_each(|id| *id = kept);
                palette.remove(lost);
            };
            interned.ids.push(id);
        }
        if census.is_some() {
            self.recolour(&recolour);
        }
        interned
    }

    fn recolour(&mut self, ids: &[Id; 256]) {
        let mut parts: Vec<(NodeKey, Option<Mask>, Id)> = Vec::new();
        let lost = (0..=u8::MAX).map(Id::new).filter(|&id| ids[id.index()] != id).collect();
        self.tree.voxels_with(&lost, |key, mask, id| parts.push((key, mask, ids[id.index()])));
        for (key, mask, id) in parts {
            match mask {
                Some(mask) => self.fill_mask(key.origin(), &mask, id),
                None => self.fill(&key.region(), id),
            }
        }
    }
}
