//! The load solver's state as plain data, and the checks on data that comes back.

use std::sync::Arc;

use ejecta_octree::{Model, Region};

use super::cracks::WARNING_TICKS;
use super::{Crack, Queue};
use crate::Error;
use crate::error::check_palette;
use crate::geometry::bits::BRICK;
use crate::geometry::sites::{MOST_SITES, SiteLog};
use crate::matter::AsBuilt;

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
    /// Where there is damage or debris whose effect is not known yet.
    pub unchecked: Vec<Region>,
    /// The bonds that have failed.
    pub cracks: Vec<Crack>,
}

impl LoadState {
    pub(crate) fn of(as_built: &AsBuilt, queue: &Queue) -> Self {
        let mut unchecked = queue.in_analysis.clone();
        unchecked.extend(queue.waiting.iter());
        let unchecked = unchecked.iter().collect();
        let (rebuilt, cracks) = (as_built.rebuilt.clone(), queue.cracks.clone());
        Self { as_built: as_built.model.as_deref().cloned(), rebuilt, unchecked, cracks }
    }

    /// Refuses a state that no world at `tick` could have had.
    pub(crate) fn check(self, tick: u64) -> Result<(AsBuilt, Queue), Error> {
        let Self { as_built, rebuilt, unchecked, cracks } = self;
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
        if [(&rebuilt, MOST_SITES), (&unchecked, SiteLog::MOST)]
            .into_iter()
            .any(|(sites, most)| sites.len() > most || !sites.iter().copied().all(is_in_world))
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
        let mut queue = Queue { cracks, ..Queue::default() };
        queue.waiting.extend(unchecked);
        Ok((AsBuilt { model: as_built.map(Arc::new), rebuilt, ..AsBuilt::default() }, queue))
    }
}
