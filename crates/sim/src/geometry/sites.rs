//! Short lists of boxes that say where the world has changed.

use ejecta_octree::Region;

/// Past this many places, each new one is merged with a near one. Every edit copies the lists.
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
