//! When a ray crosses each plane of the grid, in whole numbers.
//!
//! The two low bits of such a time name the plane's axis. So no two crossings are at once, and at an edge x goes
//! before y, and y before z.

use std::hint::select_unpredictable;

use super::line::{Line, Start};

/// The times of one ray's crossings, from its start.
#[derive(Default)]
pub(super) struct Clock {
    /// 1 where coordinates rise, else −1.
    pub(super) signs: [i32; 3],
    start: [i32; 3],
    /// When it entered the layer of voxels that it starts in, or would have.
    entered: [i64; 3],
    /// From one crossing to the next.
    strides: [i64; 3],
    /// The shortest stride.
    unit: f64,
}

impl Clock {
    /// Before any crossing.
    pub(super) const START: i64 = -1;

    /// For a ray within a node of `level`. The unit is as fine as that allows: even across the whole world, the walk
    /// strays from the line by less than a thousandth of a voxel.
    #[inline]
    pub(super) fn new(line: &Line, start: &Start, level: u8) -> Self {
        let unit = (1_i64 << (60 - 2 * level)) as f64;
        let mut clock = Self { start: start.voxel, unit, ..Self::default() };
        // The ray has left the node in half of this. Cutting strides off here keeps every time within 63 bits.
        let never = f64::from(2 << level);
        let whole = |along: f64| (along * unit + 2.0) as i64 & !3;
        for axis in 0..3 {
            let stride = line.inverse[axis].abs().min(never);
            let first = (line.exit_from(start.voxel, axis) - start.along).min(stride).max(0.0);
            clock.signs[axis] = if line.is_rising(axis) { 1 } else { -1 };
            clock.strides[axis] = whole(stride);
            clock.entered[axis] = whole(first) - whole(stride) + axis as i64;
        }
        clock
    }

    /// A time that is surely no earlier than this much of the line.
    #[inline]
    pub(super) fn time_of(&self, along: f64) -> i64 {
        ((along + 1.0) * self.unit) as i64
    }

    /// The axis of the plane that is crossed at `time`. `None` at the start.
    #[inline]
    pub(super) fn axis_of(time: i64) -> Option<usize> {
        (time != Self::START).then_some(time as usize % 4)
    }

    /// When the ray reaches the far side of the node of `level` that has this coordinate.
    #[inline(always)]
    pub(super) fn exit(&self, axis: usize, coordinate: i32, level: u8) -> i64 {
        // Inverting the bits of a falling coordinate makes it rise.
        let mirror = self.signs[axis] >> 1;
        let last = (coordinate ^ mirror) | ((1 << level) - 1);
        scalar(self.entered[axis] + i64::from(last + 1 - (self.start[axis] ^ mirror)) * self.strides[axis])
    }

    /// Finds the layer of nodes of level `to` in which the ray is at `time`, within a node of level `from`, by
    /// halving. `exit` becomes that of the layer, whose number is returned.
    #[inline(always)]
    pub(super) fn narrow(&self, axis: usize, exit: &mut i64, time: i64, from: u8, to: u8) -> i32 {
        // A ray that starts on a plane is past it, although that crossing's time is not.
        let (now, mut ahead) = (time.max(self.entered[axis]), 0);
        for level in (to..from).rev() {
            let middle = *exit - (self.strides[axis] << level);
            *exit = scalar(select_unpredictable(now < middle, middle, *exit));
            ahead = 2 * ahead + i32::from(now < middle);
        }
        (ahead ^ !(self.signs[axis] >> 1)) & ((1 << (from - to)) - 1)
    }
}

/// Returns `time`, and keeps the compiler from putting two axes into one vector. Given wide vectors it would, and as each
/// step of a walk waits for the last, the moves between registers make a ray 30% slower.
#[inline(always)]
fn scalar(time: i64) -> i64 {
    #[cfg(target_feature = "avx2")]
    let mut time = time;
    #[cfg(target_feature = "avx2")]
    // SAFETY: the assembly is only a comment.
    unsafe {
        std::arch::asm!("/* {} */", inout(reg) time, options(pure, nomem, nostack, preserves_flags));
    }
    time
}

/// The least of three times.
#[inline(always)]
pub(super) fn earliest([x, y, z]: [i64; 3]) -> i64 {
    x.min(y).min(z)
}

/// A walk through the cubes of `LEVEL` in a node `BITS` levels higher, one at a time (Amanatides and Woo, 1987).
/// Which side comes next cannot be guessed, so a step has no branch but the one that ends the walk.
pub(super) struct March<const BITS: u8, const LEVEL: u8> {
    /// When the ray reaches the current cube's far sides, and when it entered.
    pub(super) exits: [i64; 3],
    pub(super) time: i64,
    /// When it leaves the node.
    end: i64,
    strides: [i64; 3],
    index: i32,
    /// What a crossing adds to the index, by the low bits of its time.
    steps: [i32; 4],
}

impl<const BITS: u8, const LEVEL: u8> March<BITS, LEVEL> {
    /// Where each coordinate is in an index: x fastest, then z, then y.
    const SHIFTS: [u8; 3] = [0, 2 * BITS, BITS];

    /// Starts in a node that has these `exits`, at `time`.
    #[inline(always)]
    pub(super) fn new(clock: &Clock, exits: [i64; 3], time: i64) -> Self {
        let mut march = Self { exits, time, end: earliest(exits), strides: [0; 3], index: 0, steps: [0; 4] };
        for (axis, shift) in Self::SHIFTS.into_iter().enumerate() {
            march.index |= clock.narrow(axis, &mut march.exits[axis], time, LEVEL + BITS, LEVEL) << shift;
            march.strides[axis] = clock.strides[axis] << LEVEL;
            march.steps[axis] = clock.signs[axis] << shift;
        }
        march
    }

    /// The current cube's number within the node.
    #[inline(always)]
    pub(super) fn index(&self) -> usize {
        self.index as usize % (1 << (3 * BITS))
    }

    /// Its coordinates within the node.
    #[inline(always)]
    pub(super) fn place(&self) -> [i32; 3] {
        Self::SHIFTS.map(|shift| self.index >> shift & ((1 << BITS) - 1))
    }

    /// Goes to the next cube. Returns false if that leaves the node.
    #[inline(always)]
    pub(super) fn step(&mut self) -> bool {
        let ([x, y, z], [dx, dy, dz]) = (self.exits, self.strides);
        self.time = earliest(self.exits);
        // Comparing the exits with each other, and not with their least, halves the wait between two steps.
        let advance = |exit: i64, stride: i64, [first, second]: [bool; 2]| {
            scalar(select_unpredictable(
                first,
                scalar(select_unpredictable(second, exit + stride, exit)),
                exit,
            ))
        };
        self.exits = [
            advance(x, dx, [x < y, x < z]),
            advance(y, dy, [y <= x, y < z]),
            advance(z, dz, [z <= x, z <= y]),
        ];
        self.index += self.steps[self.time as usize % 4];
        self.time != self.end
    }
}
