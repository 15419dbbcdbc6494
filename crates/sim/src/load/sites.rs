//! Short lists of boxes that say where the world has changed.

use ejecta_octree::Region;

/// Past this many places, each new one is merged with a near one. Every edit copies the lists.
pub(super) const MOST_SITES: usize = 32;
/// Damage this near is likely to be in the same building.
const NEIGHBOURHOOD: i32 = 64;
/// That of a cut 100 voxels across.
const CRACK_HEAT: u64 = 10_000;

/// Adds a site, or merges it with the one whose box that enlarges least, if it adds nothing or the list is full.
pub(super) fn add_site(sites: &mut Vec<Region>, site: Region) {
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

#[derive(Clone, Copy)]
struct Damage {
    site: Region,
    /// The volume of the cuts that touch each other there.
    cut: u64,
}

impl Damage {
    fn side(&self) -> i32 {
        self.site.size().into_iter().max().unwrap_or(1)
    }

    fn heat(&self) -> u64 {
        self.cut / self.side() as u64
    }
}

/// Damage that waits for a study, oldest first.
#[derive(Clone, Default)]
pub(super) struct Backlog(Vec<Damage>);

impl Backlog {
    pub(super) fn new(sites: Vec<Region>) -> Self {
        Self(sites.into_iter().map(|site| Damage { site, cut: 0 }).collect())
    }

    pub(super) fn sites(&self) -> impl ExactSizeIterator<Item = Region> {
        self.0.iter().map(|damage| damage.site)
    }

    pub(super) fn add(&mut self, cut: Region) {
        let site = cut.intersection(Region::WORLD);
        if site.is_empty() {
            return;
        }
        let touches = |old: &&mut Damage| old.side() <= NEIGHBOURHOOD && old.site.grown(1).intersects(site);
        match self.0.iter_mut().rfind(touches) {
            Some(old) => *old = Damage { site: old.site.union(site), cut: old.cut + site.volume() },
            None => self.0.push(Damage { site, cut: site.volume() }),
        }
        self.keep_short();
    }

    /// Adds a site that comes after all others.
    pub(super) fn add_cold(&mut self, site: Region) {
        self.0.insert(0, Damage { site, cut: 0 });
        self.keep_short();
    }

    /// Merges the oldest site with a near one if there is one too many. The hottest is left alone, and so is the
    /// newest, which more shots may follow.
    fn keep_short(&mut self) {
        if self.0.len() <= MOST_SITES {
            return;
        }
        let hottest = self.hottest().map(|damage| damage.site);
        let oldest = self.0.remove(usize::from(Some(self.0[0].site) == hottest)).site;
        let others = self.0.iter_mut().rev().skip(1).filter(|other| Some(other.site) != hottest);
        match others.min_by_key(|other| growth(other.site, oldest)) {
            Some(nearest) => nearest.site = nearest.site.union(oldest),
            None => self.0[0].site = self.0[0].site.union(oldest),
        }
    }

    fn hottest(&self) -> Option<&Damage> {
        self.0.iter().rev().max_by_key(|damage| damage.heat())
    }

    /// That of the site which has been hit hardest for its size.
    pub(super) fn heat(&self) -> u64 {
        self.hottest().map_or(0, Damage::heat)
    }

    /// Puts the sites round some cracks first: what has begun to fail is likely to go on.
    pub(super) fn urge(&mut self, cracks: Region) {
        let cracked = self.0.iter_mut().filter(|damage| damage.site.encloses(cracks));
        if let Some(damage) = cracked.min_by_key(|damage| damage.side()) {
            damage.cut += CRACK_HEAT * damage.side() as u64;
        }
    }

    pub(super) fn take_all(&mut self) -> Vec<Region> {
        std::mem::take(self).sites().collect()
    }

    /// The site that is the likeliest to fail, and those near it.
    pub(super) fn take_hottest(&mut self) -> Vec<Region> {
        let Some(hottest) = self.hottest() else { return Vec::new() };
        let near = hottest.site.grown(NEIGHBOURHOOD);
        self.0.extract_if(.., |damage| near.encloses(damage.site)).map(|damage| damage.site).collect()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.0.capacity() * size_of::<Damage>()
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn no_damage_is_forgotten_and_a_burst_at_one_place_comes_first() {
        let (mut random, mut backlog) = (Xoshiro256PlusPlus::seed_from_u64(1), Backlog::default());
        let hole = |place: [i32; 3]| Region::between(place, place).grown(4);
        let mut holes: Vec<_> =
            (0..200).map(|_| hole([0; 3].map(|_| random.random_range(10..900)))).collect();
        holes.splice(90..90, (0..6).map(|i| hole([400 + 3 * i, 400, 400])));
        holes.iter().for_each(|&hole| backlog.add(hole));
        assert_eq!(backlog.sites().len(), MOST_SITES);

        let mut sites = backlog.take_hottest();
        assert_eq!(sites, [holes[90].union(holes[95])]);
        sites.extend(backlog.take_all());
        assert!(holes.iter().all(|&hole| sites.iter().any(|site| site.encloses(hole))));
    }
}
