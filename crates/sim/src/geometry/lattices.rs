//! Searching a sorted map of things that lie on several lattices, such as nodes by level.

use std::collections::BTreeMap;
use std::ops::Bound;

use ejecta_octree::Region;

/// The keys of `map` whose points lie in the region that `wanted` gives for their lattice, in order. It reads only the
/// slab of each lattice that has the right x.
pub(crate) fn keys_within<L: Copy + Ord, V>(
    map: &BTreeMap<(L, [i32; 3]), V>,
    wanted: impl Fn(L) -> Region,
) -> Vec<(L, [i32; 3])> {
    let (mut found, mut next) = (Vec::new(), map.first_key_value());
    while let Some((&(lattice, _), _)) = next {
        let region = wanted(lattice);
        let slab = map.range((lattice, [region.min[0], i32::MIN, i32::MIN])..).map(|(key, _)| *key);
        let slab = slab.take_while(|&(same, [x, ..])| same == lattice && x < region.max[0]);
        found.extend(slab.filter(|&(_, point)| region.contains(point)));
        next = map.range((Bound::Excluded((lattice, [i32::MAX; 3])), Bound::Unbounded)).next();
    }
    found
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn it_finds_the_keys_that_a_scan_of_all_finds() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut point = || [(); 3].map(|()| random.random_range(-9..9));
        let map: BTreeMap<_, _> = (0..600).map(|number| ((number % 3 * 2, point()), ())).collect();
        for region in (0..50).map(|_| Region::between(point(), point())) {
            let scanned = map.keys().filter(|&&(lattice, point)| region.grown(lattice).contains(point));
            assert!(keys_within(&map, |lattice| region.grown(lattice)).iter().eq(scanned));
        }
    }
}
