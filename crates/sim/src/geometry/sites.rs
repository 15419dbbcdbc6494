//! Lists of boxes that say where the world has changed.

use std::sync::Arc;

use ejecta_octree::Region;

/// Past this many places, a short list merges each new one with a near one. Every edit copies the list.
pub(crate) const MOST_SITES: usize = 32;
/// What a site or a crack takes in memory.
pub(crate) const SITE_BYTES: usize = 32;

/// Adds a site, or merges it with the one whose box that enlarges least, if it adds nothing or the list is full.
pub(crate) fn add_site(sites: &mut Vec<Region>, site: Region) {
    let site = site.intersection(Region::WORLD);
    if site.is_empty() {
        return;
    }
    let is_full = sites.len() >= MOST_SITES;
    match sites.iter_mut().min_by_key(|other| growth(**other, site)) {
        Some(other) if is_full || other.encloses(site) => *other = other.union(site),
        _ => sites.push(site),
    }
}

fn growth(site: Region, addition: Region) -> u64 {
    site.union(addition).volume() - site.volume()
}

/// A long list, which is cheap to copy all the same: it is made of short ones, and copies share those that are full.
#[derive(Clone, Default)]
pub(crate) struct SiteLog {
    full: Vec<Arc<[Region]>>,
    open: Vec<Region>,
}

impl SiteLog {
    /// Past this many sites, it merges them as a short list does.
    pub(crate) const MOST: usize = 256 * MOST_SITES;

    pub(crate) fn push(&mut self, site: Region) {
        if self.open.len() == MOST_SITES && (self.full.len() + 1) * MOST_SITES < Self::MOST {
            self.full.push(std::mem::take(&mut self.open).into());
        }
        add_site(&mut self.open, site);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Region> {
        self.full.iter().flat_map(|sites| sites.iter()).chain(&self.open).copied()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.full.is_empty() && self.open.is_empty()
    }

    /// The memory that a copy takes.
    pub(crate) fn own_bytes(&self) -> usize {
        (self.full.len() + self.open.len()) * SITE_BYTES
    }
}

impl Extend<Region> for SiteLog {
    fn extend<I: IntoIterator<Item = Region>>(&mut self, sites: I) {
        sites.into_iter().for_each(|site| self.push(site));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_keeps_each_site_as_it_is_until_it_is_full_and_then_still_covers_them() {
        let site = |number: usize| Region::new([0; 3], [1; 3]).translated([2 * number as i32, 0, 0]);
        let mut log = SiteLog::default();
        log.extend((0..SiteLog::MOST).map(site));
        assert!(log.iter().eq((0..SiteLog::MOST).map(site)));
        log.extend((SiteLog::MOST..SiteLog::MOST + 100).map(site));
        assert_eq!(log.iter().count(), SiteLog::MOST);
        assert!(
            (SiteLog::MOST - 100..SiteLog::MOST + 100)
                .all(|number| log.iter().any(|kept| kept.encloses(site(number))))
        );
    }
}
