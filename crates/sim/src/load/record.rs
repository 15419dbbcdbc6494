//! What the load solver must remember through undo and saves.

use std::sync::Arc;

use ejecta_octree::{Block, Entry, Material, Model, Region, Shape};

use super::cracks::WARNING_TICKS;
use super::sites::{Backlog, MOST_SITES, add_site};
use crate::Error;
use crate::bits::BRICK;
use crate::state::check_palette;

const OVERTAKING_RATIO: u64 = 3;

/// A bond that has failed and is about to open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Crack {
    /// The voxels that will go. It is at most 10 on a side.
    pub seam: Region,
    /// The tick in which they will.
    pub due: u64,
}

/// The load solver's part of a [`State`](crate::State). The default is that of an undamaged world.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct LoadState {
    /// The world without its damage, from which the ratings of bonds are derived. Only its shape and materials
    /// matter. It is `None` until the first damage.
    pub as_built: Option<Model>,
    /// Where there has been building that `as_built` does not show yet.
    pub rebuilt: Vec<Region>,
    /// Where there is damage whose effect is not known yet.
    pub unchecked: Vec<Region>,
    /// The bonds that have failed.
    pub cracks: Vec<Crack>,
}

#[derive(Clone, Default)]
pub(crate) struct Record {
    as_built: Option<Arc<Model>>,
    rebuilt: Vec<Region>,
    pub(super) unchecked: Backlog,
    /// The sites of the study under way.
    under_study: Vec<Region>,
    heat_under_study: u64,
    pub(super) cracks: Vec<Crack>,
}

impl Record {
    /// Refuses a state that no world at `tick` could have had.
    pub(crate) fn from_state(state: LoadState, tick: u64) -> Result<Self, Error> {
        let LoadState { as_built, rebuilt, unchecked, cracks } = state;
        let damaged = |what: &str| Err(Error::Damaged(what.to_owned()));
        let is_in_world = |region: Region| !region.is_empty() && Region::WORLD.grown(BRICK).encloses(region);
        match &as_built {
            Some(model) if model.tree.bounds() != Region::WORLD => {
                return damaged("the world as built has other bounds");
            }
            Some(model) => check_palette(model, "the world as built")?,
            None if rebuilt.len() + unchecked.len() + cracks.len() > 0 => {
                return damaged("it has damage but no world as built");
            }
            None => {}
        }
        if [&rebuilt, &unchecked]
            .iter()
            .any(|sites| sites.len() > MOST_SITES || !sites.iter().copied().all(is_in_world))
        {
            return damaged("its places of damage are too many, or not in the world");
        }
        let is_possible = |crack: &Crack| {
            is_in_world(crack.seam)
                && crack.seam.size().iter().all(|&side| side <= BRICK + 2)
                && crack.due <= tick + WARNING_TICKS
        };
        if !cracks.iter().all(is_possible) {
            return damaged("a crack has an impossible place, size or time");
        }
        let unchecked = Backlog::new(unchecked);
        Ok(Self { as_built: as_built.map(Arc::new), rebuilt, unchecked, cracks, ..Self::default() })
    }

    pub(crate) fn to_state(&self) -> LoadState {
        let mut unchecked = self.under_study.clone();
        self.unchecked.sites().for_each(|site| add_site(&mut unchecked, site));
        let as_built = self.as_built.as_deref().cloned();
        LoadState { as_built, rebuilt: self.rebuilt.clone(), unchecked, cracks: self.cracks.clone() }
    }

    pub(super) fn has_damage(&self) -> bool {
        self.as_built.is_some()
    }

    pub(super) fn has_work(&self) -> bool {
        self.unchecked.sites().len() + self.under_study.len() + self.cracks.len() > 0
    }

    /// A study that began before the last cracks had opened would only find them again.
    pub(super) fn is_due_for_study(&self) -> bool {
        self.has_work() && self.cracks.is_empty()
    }

    /// Valid after [`catch_up`](Self::catch_up).
    pub(super) fn as_built(&self) -> Arc<Model> {
        self.as_built.clone().unwrap_or_default()
    }

    /// Gives the bytes that this record holds by itself, as the other changes do, for the history's budget.
    pub(super) fn note_damage(&mut self, bounds: Region) -> usize {
        self.unchecked.add(bounds);
        self.bytes()
    }

    pub(super) fn note_building(&mut self, bounds: Region) -> usize {
        // The margin keeps what is new from leaning, as built, on something that is gone.
        add_site(&mut self.rebuilt, bounds.grown(1));
        self.bytes()
    }

    /// Takes all the damage, or if `is_urgent` only that which is likeliest to matter.
    pub(super) fn begin_study(&mut self, is_urgent: bool) -> Vec<Region> {
        self.heat_under_study = self.unchecked.heat();
        let sites = if is_urgent { self.unchecked.take_hottest() } else { self.unchecked.take_all() };
        sites.into_iter().for_each(|site| add_site(&mut self.under_study, site));
        self.under_study.clone()
    }

    /// Whether other damage has become so much more pressing that the study under way should wait for it.
    pub(super) fn is_study_overtaken(&self) -> bool {
        self.unchecked.heat() > OVERTAKING_RATIO * self.heat_under_study
    }

    pub(super) fn put_off_study(&mut self) {
        self.under_study.drain(..).for_each(|site| self.unchecked.add_cold(site));
    }

    pub(super) fn end_study(&mut self) {
        self.under_study.clear();
    }

    /// Makes the world as built equal to `model` wherever there has been building, and at first everywhere.
    pub(super) fn catch_up(&mut self, model: &Model) -> usize {
        let as_built = self.as_built.get_or_insert_with(|| Arc::new(model.clone()));
        if self.rebuilt.is_empty() {
            return 0;
        }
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
        edit.finish_with_patch().1.heap_bytes()
    }

    fn bytes(&self) -> usize {
        let sites = self.rebuilt.capacity() + self.under_study.capacity();
        size_of::<Self>()
            + sites * size_of::<Region>()
            + self.unchecked.heap_bytes()
            + size_of_val(&*self.cracks)
    }
}
