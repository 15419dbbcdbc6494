//! Solves a sparse, symmetric, positive definite system of 6 × 6 blocks by LDLᵀ factorisation.
//!
//! A slender beam takes an iterative method thousands of rounds, and a half-converged answer would crack the
//! wrong bonds. Elimination in minimum-degree order is exact, and costs a beam only its length.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::block::{Block, Vector};
use super::budget::Budget;

/// The equations K · x = `loads`.
pub(super) struct System {
    pub(super) diagonal: Vec<Block>,
    /// The blocks of K off its diagonal, each at `[row, column]`. The transpose is implied.
    pub(super) couplings: Vec<([usize; 2], Block)>,
    pub(super) loads: Vec<Vector>,
}

impl System {
    pub(super) async fn solve(self, budget: &mut Budget) -> Vec<Vector> {
        let System { mut diagonal, couplings, mut loads } = self;
        let (order, mut rows) = elimination_order(diagonal.len(), &couplings, budget).await;
        let mut turn = vec![0; order.len()];
        order.iter().enumerate().for_each(|(index, &node)| turn[node] = index);

        // Each node's column holds a block for each of its rows: those that are eliminated after it, in that order.
        let mut columns = Vec::with_capacity(rows.len());
        for rows in &mut rows {
            rows.sort_unstable_by_key(|&row| turn[row]);
            // Fresh memory for a block costs more than a product of two.
            budget.spend(1 + 3 * rows.len()).await;
            columns.push(vec![Block::default(); rows.len()]);
        }
        for ([a, b], block) in couplings {
            let (row, column, block) =
                if turn[a] > turn[b] { (a, b, block) } else { (b, a, block.transposed()) };
            let slot = rows[column].partition_point(|&other| turn[other] < turn[row]);
            columns[column][slot].add(1.0, &block);
            budget.spend(3).await;
        }

        let mut unknowns = vec![[0.0; 6]; order.len()];
        for &node in &order {
            let mut column = std::mem::take(&mut columns[node]);
            let (inverse, load) = (diagonal[node].negated_inverse(), loads[node]);
            inverse.subtract_rows(&mut unknowns[node], &load);
            for (index, &row) in rows[node].iter().enumerate() {
                let mut multiplier = Block::default();
                multiplier.subtract_product(&inverse, &column[index].transposed());
                diagonal[row].subtract_product(&column[index], &multiplier);
                multiplier.subtract_rows(&mut loads[row], &load);
                let mut targets = rows[row].iter().zip(&mut columns[row]);
                for (later, block) in rows[node].iter().zip(&column).skip(index + 1) {
                    let (_, target) =
                        targets.find(|(other, _)| *other == later).expect("the order made room for fill");
                    target.subtract_product(block, &multiplier);
                }
                column[index] = multiplier.transposed();
                budget.spend(3 + column.len() - index).await;
            }
            columns[node] = column;
            budget.spend(8).await;
        }
        for &node in order.iter().rev() {
            for (&row, multiplier) in rows[node].iter().zip(&columns[node]) {
                let known = unknowns[row];
                multiplier.subtract_rows(&mut unknowns[node], &known);
            }
            budget.spend(1 + columns[node].len()).await;
        }
        unknowns
    }
}

/// The nodes in the order of elimination, and for each the neighbours that it has when its turn comes.
async fn elimination_order(
    count: usize,
    couplings: &[([usize; 2], Block)],
    budget: &mut Budget,
) -> (Vec<usize>, Vec<Vec<usize>>) {
    let mut neighbours = vec![Vec::new(); count];
    for &([a, b], _) in couplings {
        if !neighbours[a].contains(&b) {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
    }
    budget.spend(count + couplings.len()).await;
    let mut queue: BinaryHeap<_> = (0..count).map(|node| Reverse((neighbours[node].len(), node))).collect();
    let (mut order, mut is_eliminated) = (Vec::with_capacity(count), vec![false; count]);
    let mut last_seen_by = vec![usize::MAX; count];
    while let Some(Reverse((degree, node))) = queue.pop() {
        if is_eliminated[node] || degree != neighbours[node].len() {
            continue;
        }
        is_eliminated[node] = true;
        order.push(node);
        let clique = std::mem::take(&mut neighbours[node]);
        for &member in &clique {
            let list = &mut neighbours[member];
            list.retain(|&other| other != node);
            list.iter().for_each(|&other| last_seen_by[other] = member);
            list.extend(clique.iter().filter(|&&other| other != member && last_seen_by[other] != member));
            queue.push(Reverse((list.len(), member)));
        }
        budget.spend(2 + degree * (32 + degree) / 16).await;
        neighbours[node] = clique;
    }
    (order, neighbours)
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::budget::finish;
    use super::*;

    #[test]
    fn the_answer_satisfies_the_equations() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for count in 2..40 {
            let mut vector = || -> Vector { from_fn(|_| random.random_range(-1.0..1.0)) };
            let expected: Vec<_> = (0..count).map(|_| vector()).collect();
            let mut couplings: Vec<_> = (0..2 * count)
                .map(|_| {
                    let ends = vector().map(|v| (v.abs() * count as f64) as usize);
                    ([ends[0], ends[1]], Block(from_fn(|_| vector())))
                })
                .collect();
            couplings.retain(|([a, b], _)| a != b);
            let dominant = Block(from_fn(|i| from_fn(|j| if i == j { 100.0 } else { (i + j) as f64 / 5.0 })));

            let mut loads = vec![[0.0; 6]; count];
            let entries =
                couplings.iter().flat_map(|&([a, b], block)| [(a, b, block), (b, a, block.transposed())]);
            for (row, column, block) in entries.chain((0..count).map(|i| (i, i, dominant))) {
                for (load, factors) in loads[row].iter_mut().zip(block.0) {
                    *load += factors.iter().zip(expected[column]).map(|(a, b)| a * b).sum::<f64>();
                }
            }
            let system = System { diagonal: vec![dominant; count], couplings, loads };
            let found = finish(async |budget| system.solve(budget).await);
            assert!(
                found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-9)
            );
        }
    }
}
