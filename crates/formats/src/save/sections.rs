//! What each section holds, in postcard's encoding.
//!
//! These types are the format: files that exist depend on every field and on their order. What is new goes into a
//! new section.

use ejecta_octree::{Entry, Id, Material, Model, Octree, Palette, Region};
use ejecta_sim::{
    BodyId, BodyState, Bomb, Burden, CellCracks, Crack, LoadState, Pose, Properties, Rest, Scorch, Settings,
    ShardLoad, State,
};
use serde::{Deserialize, Serialize};

use super::list::List;
use super::tree::PackedTree;
use super::{MAX_BODIES, Player, Scenery};

/// A player's numbers stay far below this, and `f32` arithmetic on them cannot overflow.
const MAX_PLAYER_NUMBER: f64 = 1e12;
/// Far more places of damage, or cracks, than a world has.
const MAX_REGIONS: usize = 1 << 22;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedModel<'a> {
    /// An ID, its colour, its material's name and its glow. IDs are kept, as the order of later edits' work follows them.
    #[serde(borrow)]
    palette: List<(u8, [u8; 3], &'a str, u8), { Palette::CAPACITY }>,
    #[serde(borrow)]
    tree: PackedTree<'a>,
}

impl SavedModel<'_> {
    pub(crate) fn new(model: &Model, base: Option<&Octree>) -> Self {
        let entry = |(id, entry): (Id, Entry)| (id.get(), entry.colour, entry.material.name(), entry.glow);
        Self { palette: model.palette.iter().map(entry).collect(), tree: PackedTree::new(&model.tree, base) }
    }

    pub(crate) fn split_cells(&self) -> u64 {
        self.tree.split_cells()
    }

    pub(crate) fn restore(&self, base: Option<&Octree>) -> Option<Model> {
        let entries = self.palette.0.iter().map(|(id, colour, material, glow)| {
            Some((Id::new(*id), Entry::new(*colour, Material::from_name(material)?).with_glow(*glow)))
        });
        let palette = Palette::from_entries(entries.collect::<Option<Vec<_>>>()?);
        // An ID that is not solid, or that comes twice, was passed over.
        if palette.iter().count() != self.palette.0.len() {
            return None;
        }
        Some(Model::new(self.tree.unpack(&palette, base)?, palette))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedSettings<'a> {
    voxel_size: f32,
    gravity: f32,
    body_budget: u32,
    history_budget: u64,
    physics: bool,
    collapse: bool,
    #[serde(borrow)]
    materials: List<(&'a str, [f32; 6]), { Material::ALL.len() }>,
}

/// A material's properties, in the order in which they are saved.
fn numbers(properties: &mut Properties) -> [&mut f32; 6] {
    let Properties {
        density, hardness, toughness, compressive_strength, tensile_strength, stiffness, ..
    } = properties;
    [density, hardness, toughness, compressive_strength, tensile_strength, stiffness]
}

impl SavedSettings<'_> {
    pub(super) fn new(settings: &Settings) -> Self {
        let Settings { voxel_size, gravity, body_budget, history_budget, physics, collapse, .. } = *settings;
        let rows = Material::ALL.iter().map(|&material| (material, settings.materials[material]));
        let materials =
            rows.map(|(material, mut row)| (material.name(), numbers(&mut row).map(|number| *number)));
        Self {
            voxel_size,
            gravity,
            body_budget,
            history_budget,
            physics,
            collapse,
            materials: materials.collect(),
        }
    }

    pub(super) fn restore(self) -> Option<Settings> {
        let mut settings = Settings::default();
        (settings.voxel_size, settings.gravity) = (self.voxel_size, self.gravity);
        (settings.body_budget, settings.history_budget) = (self.body_budget, self.history_budget);
        (settings.physics, settings.collapse) = (self.physics, self.collapse);
        for (name, saved) in self.materials.0 {
            let row = &mut settings.materials[Material::from_name(name)?];
            numbers(row).into_iter().zip(saved).for_each(|(number, saved)| *number = saved);
        }
        Some(settings)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedClock {
    tick: u64,
    removed_voxels: u64,
    next_body: u64,
}

impl SavedClock {
    pub(super) fn new(state: &State) -> Self {
        Self { tick: state.tick, removed_voxels: state.removed_voxels, next_body: state.next_body }
    }

    pub(super) fn restore(self, state: &mut State) {
        (state.tick, state.removed_voxels, state.next_body) =
            (self.tick, self.removed_voxels, self.next_body);
    }
}

/// A pivot, its position, and the rotation about it.
pub(super) type SavedPose = ([i32; 3], [f32; 3], [f32; 4]);

pub(super) fn save_pose(Pose { pivot, position, rotation }: Pose) -> SavedPose {
    (pivot, position, rotation)
}

pub(super) fn restore_pose((pivot, position, rotation): SavedPose) -> Pose {
    Pose { pivot, position, rotation }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedBody<'a> {
    id: u64,
    #[serde(borrow)]
    pub(super) model: SavedModel<'a>,
    pose: SavedPose,
    velocity: [f32; 3],
    angular_velocity: [f32; 3],
    asleep: bool,
    /// This field and the last are written as zero, and ignored.
    unused: u16,
    still_windows: u16,
    anchor: SavedPose,
    also_unused: u8,
}

impl SavedBody<'_> {
    pub(super) fn new(body: &BodyState) -> Self {
        let BodyState { id, velocity, angular_velocity, .. } = *body;
        let Rest { asleep, still_windows, anchor, .. } = body.rest;
        Self {
            id: id.0,
            model: SavedModel::new(&body.model, None),
            pose: save_pose(body.pose),
            velocity,
            angular_velocity,
            asleep,
            unused: 0,
            still_windows,
            anchor: save_pose(anchor),
            also_unused: 0,
        }
    }

    pub(super) fn restore(self) -> Option<BodyState> {
        let mut body = BodyState::new(BodyId(self.id), self.model.restore(None)?, restore_pose(self.pose));
        (body.velocity, body.angular_velocity) = (self.velocity, self.angular_velocity);
        (body.rest.asleep, body.rest.anchor) = (self.asleep, restore_pose(self.anchor));
        body.rest.still_windows = self.still_windows;
        Some(body)
    }
}

/// A body's spacing of shards, cracks, load and last shift, and each standing voxel that it rests on with the force there.
type SavedBodyFracture =
    (Option<u16>, List<CellCracks, MAX_REGIONS>, f32, [f32; 3], List<([i32; 3], [f32; 3]), MAX_REGIONS>);

#[derive(Serialize, Deserialize)]
pub(super) struct SavedFracture {
    /// Those of the standing world.
    cracks: List<CellCracks, MAX_REGIONS>,
    /// A shard's body, its corner, its load and its capacity.
    loads: List<(Option<u64>, [i32; 3], f32, f32), MAX_REGIONS>,
    /// In the order of the bodies' own section.
    bodies: List<SavedBodyFracture, MAX_BODIES>,
}

impl SavedFracture {
    pub(super) fn new(state: &State) -> Self {
        let load = |shard: &ShardLoad| (shard.body.map(|id| id.0), shard.corner, shard.load, shard.capacity);
        let body = |body: &BodyState| {
            let burdens = body.burdens.iter().map(|burden| (burden.voxel, burden.force));
            (body.spacing, List(body.cracks.clone()), body.load, body.rest.last_shift, burdens.collect())
        };
        Self {
            cracks: List(state.cracks.clone()),
            loads: state.shard_loads.iter().map(load).collect(),
            bodies: state.bodies.iter().map(body).collect(),
        }
    }

    /// `None` unless it has a record for each body of `state`.
    pub(super) fn restore(self, state: &mut State) -> Option<()> {
        let load = |(body, corner, load, capacity): (Option<u64>, _, _, _)| ShardLoad {
            body: body.map(BodyId),
            corner,
            load,
            capacity,
        };
        (state.cracks, state.shard_loads) = (self.cracks.0, self.loads.0.into_iter().map(load).collect());
        (self.bodies.0.len() == state.bodies.len()).then(|| {
            for (body, (spacing, cracks, load, last_shift, burdens)) in
                state.bodies.iter_mut().zip(self.bodies.0)
            {
                (body.spacing, body.cracks, body.load, body.rest.last_shift) =
                    (spacing, cracks.0, load, last_shift);
                body.burdens = burdens.0.into_iter().map(|(voxel, force)| Burden { voxel, force }).collect();
            }
        })
    }
}

type SavedBomb = ([f64; 3], [f64; 3], u32);

pub(super) fn save_bomb(bomb: &Bomb) -> SavedBomb {
    (bomb.position, bomb.velocity, bomb.age)
}

pub(super) fn restore_bomb((position, velocity, age): SavedBomb) -> Bomb {
    let mut bomb = Bomb::new(position, velocity);
    bomb.age = age;
    bomb
}

/// A box's lowest corner, and the one past its highest.
type SavedRegion = [[i32; 3]; 2];

#[derive(Serialize, Deserialize)]
pub(super) struct SavedLoad<'a> {
    /// As its difference from the standing world.
    #[serde(borrow)]
    pub(super) as_built: SavedModel<'a>,
    rebuilt: List<SavedRegion, MAX_REGIONS>,
    unchecked: List<SavedRegion, MAX_REGIONS>,
    /// A seam, and the tick in which it opens.
    cracks: List<(SavedRegion, u64), MAX_REGIONS>,
}

impl SavedLoad<'_> {
    /// `None` for a world that has never been damaged.
    pub(super) fn new(State { model, load, .. }: &State) -> Option<Self> {
        let region = |region: &Region| [region.min, region.max];
        Some(Self {
            as_built: SavedModel::new(load.as_built.as_ref()?, Some(&model.tree)),
            rebuilt: load.rebuilt.iter().map(region).collect(),
            unchecked: load.unchecked.iter().map(region).collect(),
            cracks: load.cracks.iter().map(|crack| (region(&crack.seam), crack.due)).collect(),
        })
    }

    pub(super) fn restore(self, world: &Octree) -> Option<LoadState> {
        let region = |[min, max]: SavedRegion| Region::new(min, max);
        let mut load = LoadState::default();
        load.as_built = Some(self.as_built.restore(Some(world))?);
        load.rebuilt = self.rebuilt.0.into_iter().map(region).collect();
        load.unchecked = self.unchecked.0.into_iter().map(region).collect();
        load.cracks =
            self.cracks.0.into_iter().map(|(seam, due)| Crack { seam: region(seam), due }).collect();
        Some(load)
    }
}

/// Centres and radii.
type SavedScorches = Vec<([f32; 3], f32)>;

pub(super) fn save_scorches(scorches: &[Scorch]) -> SavedScorches {
    scorches.iter().map(|scorch| (scorch.centre, scorch.radius)).collect()
}

pub(super) fn restore_scorches(saved: SavedScorches) -> Vec<Scorch> {
    saved.into_iter().map(|(centre, radius)| Scorch::new(centre, radius)).collect()
}

type SavedPlayer = ([f64; 3], [f64; 3], [f64; 3], bool);

pub(super) fn save_player(player: &Player) -> SavedPlayer {
    (player.eye, player.target, player.velocity, player.walking)
}

pub(super) fn restore_player((eye, target, velocity, walking): SavedPlayer) -> Option<Player> {
    let is_sane = [eye, target, velocity].as_flattened().iter().all(|c| c.abs() <= MAX_PLAYER_NUMBER);
    is_sane.then_some(Player { eye, target, velocity, walking })
}

type SavedScenery<'a> = (Option<f32>, Option<&'a str>, Option<[i64; 3]>);

pub(super) fn save_scenery(scenery: &Scenery) -> SavedScenery<'_> {
    (scenery.water_level, scenery.cave_code.as_deref(), scenery.origin)
}

pub(super) fn restore_scenery((water_level, cave_code, origin): SavedScenery<'_>) -> Option<Scenery> {
    let is_hex = |code: &str| code.bytes().all(|digit| digit.is_ascii_hexdigit());
    let is_sane = water_level.is_none_or(f32::is_finite) && cave_code.is_none_or(is_hex);
    is_sane.then(|| Scenery { water_level, cave_code: cave_code.map(str::to_owned), origin })
}
