//! Necks that damage has left within a brick. A piece is rigid, so it is parted there, and the neck becomes a bond.

use ejecta_octree::{Direction, Mask, Region, Shape};

use crate::geometry::bits::{BRICK, plane};

/// A neck has at most this share of the section of the widest layer on either side of it, and of what it had as built.
const NARROWING: u32 = 3;

/// A plane through a brick: the lower side of the layer `index` along an axis.
#[derive(Clone, Copy)]
pub(super) struct Neck {
    axis: usize,
    index: i32,
}

impl Neck {
    /// The narrowest one of a brick that has these voxels, and had those.
    pub(super) fn of(voxels: &Mask, as_built: &Mask) -> Option<Self> {
        if (*as_built & !*voxels).is_empty() {
            return None;
        }
        let necks = (0..3).flat_map(|axis| {
            let layers: [u32; 8] = std::array::from_fn(|index| (*voxels & plane(axis, index as i32)).count());
            (1..BRICK).filter_map(move |index| {
                let neck = Self { axis, index };
                let (below, above) = layers.split_at(index as usize);
                let section = below[below.len() - 1].min(above[0]);
                let built = (*as_built & plane(axis, index - 1))
                    .count()
                    .min((*as_built & plane(axis, index)).count());
                let widest = below.iter().max().min(above.iter().max())?;
                (section > 0 && section * NARROWING <= built.min(*widest)).then_some((section, neck))
            })
        });
        necks.min_by_key(|&(section, _)| section).map(|(_, neck)| neck)
    }

    /// The voxels of a brick that are on its lower side.
    pub(super) fn below(self) -> Mask {
        let mut side = Region::new([0; 3], [BRICK; 3]);
        side.max[self.axis] = self.index;
        side.mask([0; 3])
    }

    /// The way across it from these voxels, which are all on one side.
    pub(super) fn direction_from(self, voxels: &Mask) -> Direction {
        Direction::along(self.axis, !(*voxels & self.below()).is_empty())
    }
}
