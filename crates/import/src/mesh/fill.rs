//! Fills the volumes that walls enclose, by labelling the connected components of the gaps in each row along x.
//!
//! A sealed room is enclosed too, but its walls turn their faces to it. So a component is filled only if enough of the
//! voxels around it are the rear of a wall.

use std::collections::BTreeMap;
use std::ops::Range;

use ejecta_octree::{Block, Id, Octree, Region};

use crate::{Error, Host};

/// The component of all that is not enclosed.
const OUTSIDE: usize = 0;

/// The runs of solid voxels in a row, and the label of the gap after the first.
type Row = (Vec<Range<i32>>, usize);

/// Each gap of a row with its label, the endless ones at its ends included.
fn gaps((runs, first): &Row) -> impl Iterator<Item = (Range<i32>, usize)> {
    (0..=runs.len()).map(move |index| {
        let (start, end) =
            (index.checked_sub(1).map(|before| runs[before].end), runs.get(index).map(|run| run.start));
        (
            start.unwrap_or(i32::MIN)..end.unwrap_or(i32::MAX),
            start.and(end).map_or(OUTSIDE, |_| first + index - 1),
        )
    })
}

fn root(parents: &mut [usize], mut label: usize) -> usize {
    while parents[label] != label {
        parents[label] = parents[parents[label]];
        label = parents[label];
    }
    label
}

/// `deep` has the voxels that are the rear of a wall.
pub(super) fn closed_volumes(tree: &mut Octree, deep: &Octree, host: &dyn Host) -> Result<(), Error> {
    let (rows, labels) = rows_of(tree);
    let (mut parents, open): (Vec<_>, Row) = ((0..labels).collect(), Row::default());
    for (&[y, z], row) in rows.iter().filter(|(_, (runs, _))| runs.len() > 1) {
        crate::proceed(host, 1.0)?;
        for beside in [[y - 1, z], [y + 1, z], [y, z - 1], [y, z + 1]] {
            let (mut own, mut others) =
                (gaps(row).peekable(), gaps(rows.get(&beside).unwrap_or(&open)).peekable());
            while let Some(((a, first), (b, second))) = own.peek().cloned().zip(others.peek().cloned()) {
                if a.start < b.end && b.start < a.end {
                    let [first, second] = [first, second].map(|label| root(&mut parents, label));
                    parents[first.max(second)] = first.min(second);
                }
                _ = if a.end < b.end { own.next() } else { others.next() };
            }
        }
    }
    let mut enclosed = BTreeMap::<usize, Vec<Region>>::new();
    for (&[y, z], row) in &rows {
        for (gap, label) in gaps(row) {
            if let component @ 1.. = root(&mut parents, label) {
                enclosed
                    .entry(component)
                    .or_default()
                    .push(Region::new([gap.start, y, z], [gap.end, y + 1, z + 1]));
            }
        }
    }
    for gaps in enclosed.values() {
        let ends = || gaps.iter().flat_map(|&Region { min: [x, y, z], max }| [[x - 1, y, z], [max[0], y, z]]);
        if 4 * ends().filter(|&voxel| deep.get(voxel).is_solid()).count() >= 2 * gaps.len() {
            // One entry for all of it lets the tree merge it into large leaves.
            let mut counts = [0_usize; 256];
            ends().for_each(|voxel| counts[tree.get(voxel).index()] += 1);
            let commonest =
                (0..=u8::MAX).map(Id::new).max_by_key(|id| counts[id.index()]).unwrap_or(Id::EMPTY);
            let mut edit = tree.edit();
            gaps.iter().try_for_each(|gap| crate::proceed(host, 1.0).map(|()| edit.fill(gap, commonest)))?;
        }
    }
    Ok(())
}

/// The rows that have voxels, by y and z, and how many labels their gaps take.
fn rows_of(tree: &Octree) -> (BTreeMap<[i32; 2], Row>, usize) {
    let mut rows = BTreeMap::<_, Row>::new();
    tree.blocks(tree.bounds(), |block| {
        let (Block::Leaf(key, _) | Block::Brick(key, _)) = block;
        let Region { min, max } = key.region();
        for [_, y, z] in Region::new(min, [min[0] + 1, max[1], max[2]]).points() {
            let is_solid = |&x: &i32| {
                matches!(block, Block::Leaf(..))
                    || matches!(block, Block::Brick(_, brick) if brick.occupancy().get([x & 7, y & 7, z & 7]))
            };
            let mut solid = (min[0]..max[0]).filter(is_solid).peekable();
            if solid.peek().is_some() {
                let (runs, _) = rows.entry([y, z]).or_default();
                solid.for_each(|x| add(runs, x..x + 1));
            }
        }
    });
    let mut labels = OUTSIDE + 1;
    for (runs, first) in rows.values_mut() {
        let mut pieces = std::mem::take(runs);
        pieces.sort_unstable_by_key(|run| run.start);
        pieces.into_iter().for_each(|piece| add(runs, piece));
        (*first, labels) = (labels, labels + runs.len() - 1);
    }
    (rows, labels)
}

fn add(runs: &mut Vec<Range<i32>>, run: Range<i32>) {
    match runs.last_mut() {
        Some(last) if last.end == run.start => last.end = run.end,
        _ => runs.push(run),
    }
}
