//! Balls, boxes and stamps.

use ejecta_octree::{Edit, Entry, Id, IdSet, Model, Orientation, Region, Shape};

use crate::cut::Cut;
use crate::damage::Cause;
use crate::{Warning, World};

/// The voxel of a blueprint that a stamp puts on its target: the middle of the bottom of its
/// bounding box. Voxel `v` lands on `orientation.apply(v − anchor) + at`.
pub fn stamp_anchor(model: &Model) -> [i32; 3] {
    model.tree.bounding_box().map_or([0; 3], anchor_of)
}

fn anchor_of(bounds: Region) -> [i32; 3] {
    let [width, _, depth] = bounds.size();
    [bounds.min[0] + width / 2, bounds.min[1], bounds.min[2] + depth / 2]
}

impl World {
    pub(crate) fn fill(&mut self, shape: &impl Shape, fill: Option<Entry>) {
        match fill {
            Some(entry) => self.build(shape.bounds(), &[entry], |edit, ids| edit.fill(shape, ids[0])),
            None => self.cut_world(&Cut::of_shape(&self.model.tree, shape, &IdSet::new()), Cause::Edit),
        }
    }

    pub(crate) fn stamp(&mut self, model: &Model, at: [i32; 3], orientation: Orientation) {
        let Some(bounds) = model.tree.bounding_box() else { return };
        let census = model.tree.census();
        let (used, entries): (Vec<_>, Vec<_>) =
            model.palette.iter().filter(|(id, _)| census[id.index()] > 0).unzip();
        let anchor = orientation.apply(anchor_of(bounds));
        let offset = std::array::from_fn(|axis| at[axis] - anchor[axis]);
        self.build(orientation.apply_to_region(bounds).translated(offset), &entries, |edit, ids| {
            let mut table = [Id::EMPTY; 256];
            used.iter().zip(ids).for_each(|(theirs, &ours)| table[theirs.index()] = ours);
            edit.paste(&model.tree, offset, orientation, &table);
        });
    }

    /// The one way to add voxels. `place` gets the IDs of `entries`, and stays within `bounds`.
    fn build(&mut self, bounds: Region, entries: &[Entry], place: impl FnOnce(&mut Edit<'_>, &[Id])) {
        if !bounds.intersects(Region::WORLD) {
            return;
        }
        let (old_palette, mut merged) = (self.model.palette.clone(), 0);
        self.edit_tree(|edit, palette| {
            let interned = edit.intern(palette, entries);
            merged = interned.merged;
            place(edit, &interned.ids);
        });
        self.note_building(bounds);
        self.pending.palette_changed |= self.model.palette != old_palette;
        self.outcome.warning = (merged > 0).then_some(Warning::MergedColours(merged));
        if let Some(physics) = &mut self.physics {
            physics.world_built();
        }
    }
}
