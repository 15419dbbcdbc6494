//! Principal axes of inertia. Rapier would find them with the platform's trigonometry, which differs in the last bit.

use glam::{DMat3, DQuat, DVec3};

/// Jacobi's method converges quadratically, so this many sweeps reach the last bit.
const SWEEPS: usize = 6;

/// The eigenvalues of a symmetric matrix, and the rotation that takes the coordinate axes to its eigenvectors.
pub(super) fn principal_axes(mut inertia: DMat3) -> (DVec3, DQuat) {
    let mut axes = DMat3::IDENTITY;
    for [p, q] in [[0, 1], [0, 2], [1, 2]].repeat(SWEEPS) {
        let (pp, qq, pq) = (inertia.col(p)[p], inertia.col(q)[q], inertia.col(q)[p]);
        if pq.abs() <= f64::EPSILON * (pp + qq) {
            continue;
        }
        // The Givens rotation in the plane of p and q that clears the element between them.
        let cotangent = (qq - pp) / (2.0 * pq);
        let tangent = cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
        let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
        let mut turn = DMat3::IDENTITY;
        (turn.col_mut(p)[p], turn.col_mut(q)[q]) = (cosine, cosine);
        (turn.col_mut(q)[p], turn.col_mut(p)[q]) = (tangent * cosine, -tangent * cosine);
        (inertia, axes) = (turn.transpose() * inertia * turn, axes * turn);
    }
    (DVec3::new(inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z), DQuat::from_mat3(&axes))
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_axes_and_moments_give_the_matrix_back_even_if_some_moments_are_equal() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let compose = |moments, turn| {
            DMat3::from_quat(turn) * DMat3::from_diagonal(moments) * DMat3::from_quat(turn).transpose()
        };
        for _ in 0..200 {
            let moments = DVec3::from([0; 3].map(|_| [0.2, 7.0, 5000.0][random.random_range(0..3)]));
            let turn = DQuat::from_array([0; 4].map(|_| random.random_range(-1.0..1.0))).normalize();
            let (found, axes) = principal_axes(compose(moments, turn));
            assert!(compose(found, axes).abs_diff_eq(compose(moments, turn), 1e-8));
        }
    }
}
