//! The load solver's work: places to analyse, and cracks to open.

use ejecta_octree::Region;

use crate::geometry::sites::{SITE_BYTES, SiteLog};

/// A bond that has failed and is about to open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Crack {
    /// The voxels that will go. It is at most 10 on a side.
    pub seam: Region,
    /// The tick in which they will.
    pub due: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Queue {
    /// The sites for the next analysis, which takes them all.
    pub(super) waiting: SiteLog,
    /// The sites of the analysis under way.
    pub(super) in_analysis: SiteLog,
    pub(super) cracks: Vec<Crack>,
}

impl Queue {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.in_analysis.is_empty() && self.cracks.is_empty()
    }

    /// Returns the bytes that the history will hold of what this replaces.
    pub(super) fn push(&mut self, site: Region) -> usize {
        self.waiting.push(site);
        self.waiting.own_bytes() + self.in_analysis.own_bytes() + self.cracks.len() * SITE_BYTES
    }

    pub(super) fn begin_analysis(&mut self) -> Vec<Region> {
        self.in_analysis.extend(std::mem::take(&mut self.waiting).iter());
        self.in_analysis.iter().collect()
    }

    /// The sites of the structures that have cracked wait again: those cracks may yet be called off, and if they open,
    /// the structure is to be judged once more anyway.
    pub(super) fn end_analysis(&mut self, cracked: Vec<Region>) {
        self.in_analysis = SiteLog::default();
        if !self.cracks.is_empty() {
            self.waiting.extend(cracked);
        }
    }

    /// Whether an analysis or a crack that is under way concerns something in `region`.
    pub(super) fn is_judging(&self, region: Region) -> bool {
        let judged = self.waiting.iter().filter(|_| !self.cracks.is_empty());
        let seams = self.cracks.iter().map(|crack| crack.seam);
        self.in_analysis.iter().chain(judged).chain(seams).any(|site| site.intersects(region))
    }

    /// Calls off the cracks that have not opened. The next analysis finds again those that are still due.
    pub(super) fn restart(&mut self) {
        self.cracks.clear();
    }
}
