//! 6 × 6 matrices, which act on a translation followed by a rotation, or a force followed by a moment.

use std::array::from_fn;

use glam::DMat3;

pub(super) type Vector = [f64; 6];

/// A block of the stiffness matrix, stored by rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Block(pub(super) [Vector; 6]);

impl Block {
    pub(super) fn from_quarters(quarters: [[DMat3; 2]; 2]) -> Self {
        let rows = quarters.map(|half| half.map(|quarter| quarter.transpose().to_cols_array_2d()));
        Block(from_fn(|i| from_fn(|j| rows[i / 3][j / 3][i % 3][j % 3])))
    }

    pub(super) fn transposed(&self) -> Self {
        Block(from_fn(|i| from_fn(|j| self.0[j][i])))
    }

    /// Adds `factor` times another block.
    pub(super) fn add(&mut self, factor: f64, other: &Block) {
        for (value, other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *value += factor * other;
        }
    }

    /// Subtracts the product of two blocks.
    #[inline]
    pub(super) fn subtract_product(&mut self, left: &Block, right: &Block) {
        for (row, factors) in self.0.iter_mut().zip(&left.0) {
            right.subtract_rows(row, factors);
        }
    }

    /// Subtracts from `target` each row times its factor, which is the transpose times `factors`.
    #[inline]
    pub(super) fn subtract_rows(&self, target: &mut Vector, factors: &Vector) {
        let mut sum = *target;
        for (row, factor) in self.0.iter().zip(factors) {
            for j in 0..6 {
                sum[j] -= factor * row[j];
            }
        }
        *target = sum;
    }

    /// Minus the inverse of a symmetric, positive definite block, by the sweep operator. A pivot that rounding
    /// has left at or below zero is raised, which holds a mechanism still where it would have no answer.
    pub(super) fn negated_inverse(&self) -> Self {
        let mut m = self.0;
        for k in 0..6 {
            let scale = 1.0 / m[k][k].max(1e-12 * self.0[k][k].abs()).max(f64::MIN_POSITIVE);
            let row = m[k];
            m = from_fn(|i| {
                from_fn(|j| match (i == k, j == k) {
                    (true, true) => -scale,
                    (true, false) => row[j] * scale,
                    (false, true) => row[i] * scale,
                    (false, false) => m[i][j] - row[i] * row[j] * scale,
                })
            });
        }
        Block(m)
    }
}
