//! The rigid-body-spring model: a structure as rigid nodes held by elastic bonds, and the loads on those.
//!
//! A bond is a bed of equal springs. Plane sections stay plane, as in the theory of beams.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::block::{Block, Vector};
use super::bond::{Bond, Slip};
use super::budget::Budget;
use super::coarsening::Coarsening;
use super::graph::Graph;
use super::ldlt::System;
use crate::geometry::{DisjointSets, voxel_centre};

/// The node that stands for every support.
const FIXED: usize = 0;

#[derive(Clone, Copy, Default)]
struct Node {
    centre: DVec3,
    weight: f64,
    /// The force and the moment of the debris on it.
    burden: [DVec3; 2],
}

/// A bond between two nodes.
pub(super) struct Spring {
    pub(super) bond: Bond,
    /// The stress that one voxel of slip causes.
    stiffness: f64,
    pub(super) is_broken: bool,
    /// Its greatest stress as a share of its materials' strength, as last solved.
    pub(super) usage: f32,
}

/// All the springs between two nodes.
pub(super) struct Joint {
    /// The lower first.
    nodes: [usize; 2],
    pub(super) springs: Range<usize>,
    /// Names all that moves with it, as last solved.
    pub(super) structure: usize,
}

pub(super) struct SpringModel {
    pub(super) graph: Graph,
    /// The rigid node that each piece belongs to.
    pub(super) node_of: Vec<usize>,
    nodes: Vec<Node>,
    pub(super) springs: Vec<Spring>,
    pub(super) joints: Vec<Joint>,
}

impl Spring {
    /// The force that one voxel of slip causes.
    pub(super) fn rate(&self) -> f64 {
        self.stiffness * f64::from(self.bond.area)
    }
}

impl SpringModel {
    pub(super) async fn new(graph: Graph, coarsening: &Coarsening, budget: &mut Budget) -> SpringModel {
        let mut clusters = coarsening.nodes(&graph, budget).await;
        let (mut node_of, mut nodes) = (vec![FIXED; graph.pieces.len()], vec![Node::default()]);
        for (index, piece) in graph.free_pieces() {
            let first = clusters.find(index);
            if first == index {
                node_of[first] = nodes.len();
                nodes.push(Node { centre: piece.centre, ..Node::default() });
            }
            node_of[index] = node_of[first];
            let node = &mut nodes[node_of[index]];
            node.weight += piece.weight;
            node.centre = node.centre.lerp(piece.centre, piece.weight / node.weight.max(f64::MIN_POSITIVE));
        }
        budget.spend(graph.pieces.len() / 2).await;

        let ends = |bond: &Bond| {
            let [a, b] = bond.pieces.map(|piece| node_of[piece]);
            [a.min(b) as u64, a.max(b) as u64]
        };
        let between_nodes = graph.bonds.iter().map(ends).zip(0..).filter(|([a, b], _)| a != b);
        let mut crossing: Vec<_> = between_nodes.map(|([a, b], index)| (a << 32 | b, index)).collect();
        budget.spend(graph.bonds.len() / 8 + crossing.len() / 2).await;
        crossing.sort_by_key(|&(ends, _)| ends);
        let (mut springs, mut joints) = (Vec::with_capacity(crossing.len()), Vec::new());
        for group in crossing.chunk_by(|a, b| a.0 == b.0) {
            joints.push(Joint {
                nodes: [group[0].0 >> 32, group[0].0].map(|node| node as u32 as usize),
                springs: springs.len()..springs.len() + group.len(),
                structure: 0,
            });
            springs.extend(group.iter().map(|&(_, index): &(_, usize)| {
                let bond = graph.bonds[index];
                // Each side is a bar of its own material, from its centre to the contact.
                let compliance = bond.pieces.into_iter().map(|index| {
                    let piece = &graph.pieces[index];
                    let centre = if piece.is_free() { nodes[node_of[index]].centre } else { piece.centre };
                    (centre - bond.centre()).dot(bond.normal()).abs().max(1.0)
                        / f64::from(piece.substance.stiffness)
                });
                Spring { bond, stiffness: 1.0 / compliance.sum::<f64>(), is_broken: false, usage: 0.0 }
            }));
            budget.spend(group.len()).await;
        }
        SpringModel { graph, node_of, nodes, springs, joints }
    }

    /// Adds a force at a voxel, if that is in the model.
    pub(super) fn add_burden(&mut self, voxel: [i32; 3], force: DVec3) {
        if let Some(piece) = self.graph.piece_at(voxel) {
            let node = &mut self.nodes[self.node_of[piece]];
            node.burden[0] += force;
            node.burden[1] += (voxel_centre(voxel) - node.centre).cross(force);
        }
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Those of `bricks` that are in a structure with a spring past its strength, as last solved.
    pub(super) fn bricks_in_strained_structures(&self, bricks: &[[i32; 3]]) -> Vec<[i32; 3]> {
        let (mut is_strained, mut structure_of) =
            (vec![false; self.nodes.len()], vec![FIXED; self.nodes.len()]);
        for joint in &self.joints {
            is_strained[joint.structure] |=
                self.springs[joint.springs.clone()].iter().any(|spring| spring.usage > 1.0);
            joint
                .nodes
                .into_iter()
                .filter(|&node| node != FIXED)
                .for_each(|node| structure_of[node] = joint.structure);
        }
        let holds_strain = |piece: usize| is_strained[structure_of[self.node_of[piece]]];
        bricks.iter().copied().filter(|&brick| self.graph.pieces_in(brick).any(holds_strain)).collect()
    }

    /// Finds the usage of every spring. That of a part with no way to a support is zero, as it is falling.
    pub(super) async fn solve(&mut self, budget: &mut Budget) {
        let rows = self.supported_nodes();
        budget.spend(self.joints.len() / 2 + self.nodes.len()).await;
        let motions = self.equations(&rows, budget).await.solve(budget).await;
        for springs in self.springs.chunks_mut(64) {
            for spring in springs.iter_mut() {
                let [first, second] = spring.bond.pieces.map(|piece| {
                    let node = self.node_of[piece];
                    let motion = rows[node].map_or([0.0; 6], |row| motions[row]);
                    let turn = DVec3::from_slice(&motion[3..]);
                    (
                        DVec3::from_slice(&motion)
                            + turn.cross(spring.bond.centre() - self.nodes[node].centre),
                        turn,
                    )
                });
                let slip = Slip { shift: second.0 - first.0, turn: second.1 - first.1 };
                let substances = spring.bond.pieces.map(|piece| self.graph.pieces[piece].substance);
                spring.usage = if spring.is_broken {
                    0.0
                } else {
                    spring.bond.usage(&slip, spring.stiffness, substances)
                };
            }
            budget.spend(springs.len()).await;
        }
    }

    /// Numbers the nodes that unbroken springs join to a support, and names each joint's structure.
    fn supported_nodes(&mut self) -> Vec<Option<usize>> {
        let holds =
            |joint: &&Joint| self.springs[joint.springs.clone()].iter().any(|spring| !spring.is_broken);
        let (footings, inner): (Vec<_>, Vec<_>) =
            self.joints.iter().filter(holds).map(|joint| joint.nodes).partition(|nodes| nodes[0] == FIXED);
        let mut structures = DisjointSets::new(self.nodes.len());
        inner.into_iter().for_each(|[a, b]| structures.join(a, b));
        self.joints.iter_mut().for_each(|joint| joint.structure = structures.find(joint.nodes[1]));
        footings.into_iter().for_each(|[a, b]| structures.join(a, b));
        let mut rows = 0..;
        (0..self.nodes.len())
            .map(|node| (node != FIXED && structures.find(node) == FIXED).then(|| rows.next())?)
            .collect()
    }

    async fn equations(&self, rows: &[Option<usize>], budget: &mut Budget) -> System {
        let supported = self.nodes.iter().zip(rows).filter(|(_, row)| row.is_some());
        let load = |&Node { weight, burden: [force, moment], .. }: &Node| {
            [force.x, force.y - weight, force.z, moment.x, moment.y, moment.z]
        };
        let loads: Vec<Vector> = supported.map(|(node, _)| load(node)).collect();
        let mut system =
            System { diagonal: vec![Block::default(); loads.len()], couplings: Vec::new(), loads };
        for joint in &self.joints {
            let springs = &self.springs[joint.springs.clone()];
            budget.spend(4 + springs.len()).await;
            let Some(bed) = Bed::of(springs.iter().filter(|spring| !spring.is_broken)) else { continue };
            let ends =
                joint.nodes.map(|node| rows[node].map(|row| (row, bed.origin - self.nodes[node].centre)));
            for (row, arm) in ends.into_iter().flatten() {
                system.diagonal[row].add(1.0, &bed.coupling(arm, arm));
            }
            if let [Some((a, arm_a)), Some((b, arm_b))] = ends {
                let mut coupling = Block::default();
                coupling.add(-1.0, &bed.coupling(arm_a, arm_b));
                system.couplings.push(([a, b], coupling));
            }
        }
        system
    }
}

/// The spring rate of a joint, with its first and second moments about a point within it.
struct Bed {
    origin: DVec3,
    rate: f64,
    first: DVec3,
    second: DMat3,
}

impl Bed {
    fn of<'a>(springs: impl Iterator<Item = &'a Spring>) -> Option<Bed> {
        let mut bed = None;
        for spring in springs {
            let (centre, size, rate) = (spring.bond.centre(), spring.bond.size(), spring.rate());
            let bed =
                bed.get_or_insert(Bed { origin: centre, rate: 0.0, first: DVec3::ZERO, second: DMat3::ZERO });
            let offset = centre - bed.origin;
            bed.rate += rate;
            bed.first += rate * offset;
            bed.second += (outer(offset, offset) + DMat3::from_diagonal(size * size / 12.0)) * rate;
        }
        bed
    }

    /// The force and moment on one node for a motion of another. `a` and `b` lead from their centres to the origin.
    fn coupling(&self, a: DVec3, b: DVec3) -> Block {
        let moments = outer(b, a) * self.rate + outer(b, self.first) + outer(self.first, a) + self.second;
        let trace = moments.x_axis.x + moments.y_axis.y + moments.z_axis.z;
        Block::from_quarters([
            [DMat3::IDENTITY * self.rate, -crossing(b * self.rate + self.first)],
            [crossing(a * self.rate + self.first), DMat3::IDENTITY * trace - moments],
        ])
    }
}

/// a · bᵀ
fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// The matrix that takes v to a × v.
fn crossing(a: DVec3) -> DMat3 {
    DMat3::from_cols(a.cross(DVec3::X), a.cross(DVec3::Y), a.cross(DVec3::Z))
}
