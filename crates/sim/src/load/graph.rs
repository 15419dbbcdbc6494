//! The structure round some damage, as the connected pieces of its bricks and the bonds between them.

use std::collections::VecDeque;
use std::ops::Range;

use ejecta_octree::{Direction, Mask, Material, Model, Region};
use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use super::bond::{Bond, Substance};
use super::budget::Budget;
use super::necks::Neck;
use crate::Settings;
use crate::geometry::bits::{BRICK, across, add, components, dilate, spill};
use crate::support::Land;

/// The work of joining a piece to its neighbours, and of first looking into a brick.
const PIECE_COST: usize = 14;
const BRICK_COST: usize = 5;
/// The piece that stands for the ground.
const GROUND: usize = 0;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Not reached so far. If it never is, it is a support too.
    Beyond,
    Queued,
    Free,
    Support,
}

/// Voxels of one brick that are joined within it.
pub(super) struct Piece {
    /// The brick's lowest corner.
    pub(super) brick: [i32; 3],
    pub(super) centre: DVec3,
    pub(super) weight: f64,
    pub(super) substance: Substance,
    voxels: Mask,
    role: Role,
}

impl Piece {
    /// Whether it can move, and has all its bonds in the graph. Any other piece is a fixed support.
    pub(super) fn is_free(&self) -> bool {
        self.role == Role::Free
    }

    /// Whether it is a part of the land's skin.
    pub(super) fn is_seated(&self, land: &mut Land<'_>) -> bool {
        land.is_seated(self.brick) || land.bedding(self.brick, &self.voxels).is_some()
    }
}

pub(super) struct Graph {
    pub(super) pieces: Vec<Piece>,
    pub(super) bonds: Vec<Bond>,
    /// The pieces of each brick that has been looked into, and the neck that parts them.
    bricks: FxHashMap<[i32; 3], (Range<u32>, Option<Neck>)>,
}

/// Where a graph starts and how far it may grow.
pub(super) struct Extent<'a> {
    /// Bricks, by their lowest corners.
    pub(super) seeds: &'a [[i32; 3]],
    /// The most free pieces.
    pub(super) limit: usize,
    /// Whether it may grow into a piece. Without this it grows wherever load can pass.
    pub(super) admits: Option<&'a mut (dyn FnMut(&Piece) -> bool + Send)>,
    /// The neck in a brick, if damage has left one.
    pub(super) neck: &'a (dyn Fn([i32; 3]) -> Option<Neck> + Sync),
}

impl Graph {
    /// Spreads from the seeds, nearest pieces first.
    ///
    /// The land takes up what disturbs it, so from a piece that is bedded in it the graph spreads up, and to what is not
    /// bedded, but never along the ground or a cliff. By Saint-Venant's principle it goes further in only as far as it
    /// has come through free pieces: that is its lever, in bricks.
    pub(super) async fn gather(
        model: &Model,
        settings: &Settings,
        land: &mut Land<'_>,
        mut extent: Extent<'_>,
        budget: &mut Budget,
    ) -> Graph {
        let mut search = Search::new(model, settings, land, extent.neck);
        for &seed in extent.seeds {
            search.pieces_of(seed).for_each(|piece| search.enqueue(piece, 0));
            budget.spend(1 + std::mem::take(&mut search.cost)).await;
        }
        for _ in 0..extent.limit {
            let Some((piece, lever)) = search.queue.pop_front() else { break };
            let first_bond = search.graph.bonds.len();
            search.bond(piece);
            let Piece { brick, voxels, .. } = search.graph.pieces[piece];
            let depth = if extent.admits.is_some() { None } else { search.depth_in_land(brick, &voxels) };
            let lever = if depth.is_some() { lever.saturating_sub(1) } else { lever.saturating_add(1) };
            for index in first_bond..search.graph.bonds.len() {
                let Bond { pieces: [_, other], step, .. } = search.graph.bonds[index];
                let is_admitted =
                    extent.admits.as_mut().is_none_or(|admits| admits(&search.graph.pieces[other]));
                if is_admitted
                    && depth.is_none_or(|depth| step.y > 0 || !search.stays_a_support(other, depth, lever))
                {
                    search.enqueue(other, lever);
                }
            }
            budget.spend(PIECE_COST + std::mem::take(&mut search.cost)).await;
        }
        search.graph
    }

    pub(super) fn free_pieces(&self) -> impl Iterator<Item = (usize, &Piece)> {
        self.pieces.iter().enumerate().filter(|(_, piece)| piece.is_free())
    }

    /// The pieces of a brick, if it is in the graph.
    pub(super) fn pieces_in(&self, brick: [i32; 3]) -> Range<usize> {
        self.bricks.get(&brick).map_or(0..0, |(pieces, _)| pieces.start as usize..pieces.end as usize)
    }

    /// The piece that holds a voxel, if it is in the graph.
    pub(super) fn piece_at(&self, voxel: [i32; 3]) -> Option<usize> {
        self.pieces_in(voxel.map(|c| c & !7)).find(|&piece| self.pieces[piece].voxels.get(voxel))
    }

    /// Names the two bricks that a bond joins, or the one whose neck it is. That is the same from either side and in
    /// any state of damage.
    pub(super) fn face(&self, bond: &Bond) -> [i32; 3] {
        let step = if bond.is_neck { IVec3::ZERO } else { bond.step };
        (IVec3::from(self.pieces[bond.pieces[0]].brick) + step * (BRICK / 2)).into()
    }
}

struct Search<'a, 'tree> {
    model: &'a Model,
    settings: &'a Settings,
    land: &'a mut Land<'tree>,
    neck: &'a (dyn Fn([i32; 3]) -> Option<Neck> + Sync),
    graph: Graph,
    /// Each piece comes with the lever of the way to it.
    queue: VecDeque<(usize, u8)>,
    /// Work that the budget has not been told of.
    cost: usize,
}

impl<'a, 'tree> Search<'a, 'tree> {
    fn new(
        model: &'a Model,
        settings: &'a Settings,
        land: &'a mut Land<'tree>,
        neck: &'a (dyn Fn([i32; 3]) -> Option<Neck> + Sync),
    ) -> Self {
        let unbreakable = f32::MAX;
        let ground = Piece {
            brick: [0, -BRICK, 0],
            centre: DVec3::ZERO,
            weight: 0.0,
            substance: Substance {
                compressive_strength: unbreakable,
                tensile_strength: unbreakable,
                stiffness: unbreakable,
                is_anchored: false,
            },
            voxels: Mask::FULL,
            role: Role::Support,
        };
        let graph = Graph { pieces: vec![ground], bonds: Vec::new(), bricks: FxHashMap::default() };
        Self { model, settings, land, graph, neck, queue: VecDeque::new(), cost: 0 }
    }

    fn enqueue(&mut self, index: usize, lever: u8) {
        let piece = &mut self.graph.pieces[index];
        if piece.role == Role::Beyond {
            piece.role = Role::Queued;
            self.queue.push_back((index, lever));
        }
    }

    /// How many bricks a piece's load passes through on its way into the land. `None` if that way is long or thin.
    fn depth_in_land(&mut self, brick: [i32; 3], voxels: &Mask) -> Option<u8> {
        if self.land.is_seated(brick) { Some(0) } else { self.land.bedding(brick, voxels) }
    }

    /// Whether a piece that has not been reached can stay a support beside one at `depth`: it is land too, and no
    /// lever reaches it on that one's way in. The stub of a severed pillar is not land.
    fn stays_a_support(&mut self, index: usize, depth: u8, lever: u8) -> bool {
        let Piece { brick, voxels, role, .. } = self.graph.pieces[index];
        self.cost += 1;
        role != Role::Beyond
            || (depth == 0 && self.land.rests_on_land(brick, &voxels))
            || self.land.bedding(brick, &voxels).is_some_and(|other| lever == 0 || other >= depth)
    }

    fn pieces_of(&mut self, min: [i32; 3]) -> Range<usize> {
        if min[1] < 0 {
            return GROUND..GROUND + 1;
        }
        if let Some((known, _)) = self.graph.bricks.get(&min) {
            return known.start as usize..known.end as usize;
        }
        let first = self.graph.pieces.len();
        let occupancy = self.model.tree.brick(min).occupancy();
        let neck = (!occupancy.is_empty()).then(|| (self.neck)(min)).flatten();
        let below = neck.map_or(Mask::FULL, Neck::below);
        for voxels in components(occupancy & below).chain(components(occupancy & !below)) {
            let mut piece = self.weigh(min, voxels);
            if occupancy.is_full() && self.land.is_buried(min) {
                piece.role = Role::Support;
            }
            self.graph.pieces.push(piece);
            self.cost += BRICK_COST;
        }
        self.cost += 1;
        self.graph.bricks.insert(min, (first as u32..self.graph.pieces.len() as u32, neck));
        first..self.graph.pieces.len()
    }

    fn weigh(&self, brick: [i32; 3], voxels: Mask) -> Piece {
        let (mut count, mut mass, mut sum, mut role) = (0.0, 0.0, Substance::default(), Role::Beyond);
        let mut metal = 0.0;
        self.model.tree.brick(brick).for_each_id(|id, mask| {
            let share = (mask & voxels).count() as f32;
            let Some(entry) = self.model.palette.get(id).filter(|_| share > 0.0) else { return };
            let material = &self.settings.materials[entry.material];
            count += share;
            mass += share * material.density;
            sum.compressive_strength += share * material.compressive_strength;
            sum.tensile_strength += share * material.tensile_strength;
            sum.stiffness += share * material.stiffness;
            match entry.material {
                Material::Metal => metal += share,
                Material::Bedrock => role = Role::Support,
                _ => {}
            }
        });
        let bounds = voxels.bounding_box().unwrap_or(Region::new([0; 3], [0; 3])).translated(brick);
        Piece {
            brick,
            centre: (IVec3::from(bounds.min) + IVec3::from(bounds.max)).as_dvec3() / 2.0,
            weight: f64::from(mass * self.settings.gravity * self.settings.voxel_size),
            substance: Substance {
                compressive_strength: sum.compressive_strength / count,
                tensile_strength: sum.tensile_strength / count,
                stiffness: sum.stiffness / count,
                is_anchored: metal > count / 2.0 && role != Role::Support,
            },
            voxels,
            role,
        }
    }

    /// Frees a piece and adds its bonds to all that is not yet free.
    ///
    /// A voxel that meets another by a face across the brick's side reaches through that one whatever else it
    /// touches there. Only the others make contacts by edges and corners, which keeps the graph sparse.
    fn bond(&mut self, index: usize) {
        let Piece { brick, voxels, .. } = self.graph.pieces[index];
        self.graph.pieces[index].role = Role::Free;
        if let Some(&(_, Some(neck))) = self.graph.bricks.get(&brick) {
            let step = neck.direction_from(&voxels).offset();
            self.add_bonds(index, brick, step, &voxels.shifted(step), &dilate(&voxels));
        }
        let mut lone = Mask::EMPTY;
        let mut facing = [Mask::EMPTY; 6];
        let mut unmet = [Mask::EMPTY; 6];
        for side in Direction::ALL {
            facing[side.index()] = across(&voxels, side);
            if !facing[side.index()].is_empty() {
                let others = self.pieces_of(side.step(brick, BRICK));
                let beyond = others.fold(Mask::EMPTY, |all, other| all | self.graph.pieces[other].voxels);
                unmet[side.index()] = across(&(facing[side.index()] & !beyond), side.opposite());
                lone |= unmet[side.index()];
            }
        }
        for side in Direction::ALL.into_iter().filter(|side| !facing[side.index()].is_empty()) {
            let glancing = reach(&unmet[side.index()], side.offset());
            self.add_bonds(index, side.step(brick, BRICK), side.offset(), &facing[side.index()], &glancing);
        }
        if lone.is_empty() {
            return;
        }
        for step in
            Region::between([-1; 3], [1; 3]).points().filter(|step| IVec3::from(*step).length_squared() > 1)
        {
            let sides =
                (0..3).filter(|&axis| step[axis] != 0).map(|axis| Direction::along(axis, step[axis] > 0));
            let exposed = sides.fold(lone, |exposed, side| exposed & unmet[side.index()]);
            if !exposed.is_empty() {
                self.add_bonds(
                    index,
                    add(brick, step.map(|c| c * BRICK)),
                    step,
                    &Mask::EMPTY,
                    &reach(&exposed, step),
                );
            }
        }
    }

    /// Bonds a piece to those of `brick`, which lie in the direction `step`.
    fn add_bonds(&mut self, index: usize, brick: [i32; 3], step: [i32; 3], by_face: &Mask, glancing: &Mask) {
        let is_neck = brick == self.graph.pieces[index].brick;
        for other in self.pieces_of(brick) {
            let piece = &self.graph.pieces[other];
            if piece.is_free() {
                continue;
            }
            let (faces, touched) = (*by_face & piece.voxels, (*by_face | *glancing) & piece.voxels);
            let Some(patch) = touched.bounding_box() else { continue };
            let area = (3 * faces.count() + touched.count()) as f32 / 4.0;
            self.graph.bonds.push(Bond {
                pieces: [index, other],
                step: step.into(),
                patch: patch.translated(brick),
                area,
                is_neck,
            });
        }
    }
}

/// The voxels of the brick one `step` away that touch those of `mask` at all.
fn reach(mask: &Mask, step: [i32; 3]) -> Mask {
    let mut touched = Mask::EMPTY;
    if !mask.is_empty() {
        spill(mask, |offset, part| {
            if offset == step.map(|c| c * BRICK) {
                touched = *part;
            }
        });
    }
    touched
}
