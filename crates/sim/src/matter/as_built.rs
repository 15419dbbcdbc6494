//! The world without its damage, from which the ratings of bonds and the sizes of shards are derived.

use std::sync::Arc;

use ejecta_octree::{Block, Entry, Material, Model, Region, Shape};

use super::structures::Structures;
use crate::geometry::sites::{SITE_BYTES, add_site};
use crate::shard::Pattern;

/// Only its shape and materials matter.
#[derive(Clone, Default)]
pub(crate) struct AsBuilt {
    /// `None` until the first damage.
    pub(crate) model: Option<Arc<Model>>,
    /// Where there has been building that `model` does not show yet.
    pub(crate) rebuilt: Vec<Region>,
    /// The structures of `model`.
    pub(crate) structures: Arc<Structures>,
}

impl AsBuilt {
    pub(crate) fn has_damage(&self) -> bool {
        self.model.is_some()
    }

    /// The pattern along which the structure that holds a voxel breaks.
    pub(crate) fn pattern_at(&self, voxel: [i32; 3]) -> Pattern {
        self.model.as_ref().map_or(Pattern::FINEST, |model| self.structures.pattern_at(&model.tree, voxel))
    }

    pub(crate) fn is_up_to_date(&self) -> bool {
        self.model.is_some() && self.rebuilt.is_empty()
    }

    /// Returns the bytes that the history will hold of what this replaces, as [`update`](Self::update) does.
    pub(crate) fn note_building(&mut self, bounds: Region) -> usize {
        // The margin keeps what is new from leaning, as built, on something that is gone.
        add_site(&mut self.rebuilt, bounds.grown(1));
        self.rebuilt.len() * SITE_BYTES
    }

    /// Makes it equal to `model` wherever there has been building, and at first everywhere.
    pub(crate) fn update(&mut self, model: &Model) -> usize {
        let as_built = self.model.get_or_insert_with(|| Arc::new(model.clone()));
        if self.rebuilt.is_empty() {
            return 0;
        }
        self.structures = Arc::default();
        let Model { tree, palette, .. } = Arc::make_mut(as_built);
        let mut edit = tree.recorded_edit();
        let entries: Vec<_> =
            Material::ALL.iter().map(|&material| Entry::new(material.default_colour(), material)).collect();
        let plain = edit.intern(palette, &entries);
        let plain_id = |id| model.palette.get(id).map_or(id, |entry| plain.ids[entry.material.index()]);
        for region in self.rebuilt.drain(..) {
            edit.fill(&region, ejecta_octree::Id::EMPTY);
            model.tree.blocks(region, |block| match block {
                Block::Leaf(key, id) => edit.fill(&key.region().intersection(region), plain_id(id)),
                Block::Brick(key, brick) => {
                    let within = region.mask(key.origin());
                    brick.for_each_id(|id, voxels| {
                        edit.fill_mask(key.origin(), &(voxels & within), plain_id(id))
                    });
                }
            });
        }
        edit.finish_with_patch().1.nominal_bytes() as usize
    }
}
