//! The one value that a world is made from.

use std::ops::{Index, IndexMut};

use ejecta_octree::Material;

use crate::error::{Error, check_range};

/// The rate of [`Command::Step`](crate::Command::Step).
pub const TICKS_PER_SECOND: u32 = 60;
/// The length of a tick, in seconds.
pub(crate) const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// In m/s².
const EARTH_GRAVITY: f32 = 9.81;
/// The gravity, in voxels/s², that one step a tick resolves well: it moves a body about 1/70 of a voxel.
const RESOLVED_GRAVITY: f32 = 100.0;
const MAX_STEPS: f32 = 32.0;
/// That of every material, unless it is changed. Voxels make any surface rough.
pub(crate) const FRICTION: f32 = 0.7;

/// How a material behaves. A density is from 1 to 100,000, and a toughness, strength or stiffness from 1 to 10¹⁵.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Properties {
    /// Its density, in kg/m³.
    pub density: f32,
    /// The share of a blast's radius that the material withstands, from 0 to 1.
    pub hardness: f32,
    /// The energy that an impact spends on crushing it, in J/m³. That is also the stress, in Pa, at which a wall
    /// about 0.55 m thick crumbles. From 10⁹ up the material is ductile, and no impact breaks it.
    pub toughness: f32,
    /// The stress that crushes it under load, in Pa.
    pub compressive_strength: f32,
    /// The stress that pulls it apart under load, in Pa.
    pub tensile_strength: f32,
    /// Young's modulus, in Pa.
    pub stiffness: f32,
    /// The coefficient of friction, from 0 to 10. Of two materials that touch, the lower counts.
    pub friction: f32,
    /// The share of its speed with which it rebounds, from 0 to 1. Of two materials that touch, the higher counts.
    #[doc(alias = "restitution")]
    pub bounce: f32,
}

impl Properties {
    /// Hardness and toughness are chosen for how the damage looks; the rest is about real.
    fn of(material: Material) -> Self {
        let [density, hardness, toughness, compressive_strength, tensile_strength, stiffness] = match material
        {
            Material::Foliage => [80.0, 0.0, 4.0e3, 0.05e6, 0.05e6, 0.01e9],
            Material::Glass => [2500.0, 0.0, 1.5e4, 100e6, 10e6, 70e9],
            Material::Dirt => [1500.0, 0.05, 1.2e5, 0.5e6, 0.05e6, 0.1e9],
            Material::Wood => [600.0, 0.15, 2.0e5, 30e6, 25e6, 11e9],
            Material::Brick => [1900.0, 0.3, 1.5e5, 12e6, 1e6, 5e9],
            Material::Concrete => [2400.0, 0.5, 4.0e5, 35e6, 4e6, 30e9],
            Material::Metal => [7800.0, 0.75, 1e11, 250e6, 250e6, 200e9],
            Material::Bedrock => [3000.0, 1.0, 1e12, 1e12, 1e12, 100e9],
            // Stone.
            _ => [2600.0, 0.4, 2.5e5, 60e6, 8e6, 40e9],
        };
        Self {
            density,
            hardness,
            toughness,
            compressive_strength,
            tensile_strength,
            stiffness,
            friction: FRICTION,
            bounce: 0.0,
        }
    }
}

/// The [`Properties`] of every material. Index it with a [`Material`].
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialTable([Properties; Material::ALL.len()]);

impl Default for MaterialTable {
    fn default() -> Self {
        Self(std::array::from_fn(|index| Properties::of(Material::ALL[index])))
    }
}

impl Index<Material> for MaterialTable {
    type Output = Properties;

    fn index(&self, material: Material) -> &Properties {
        &self.0[material.index()]
    }
}

impl IndexMut<Material> for MaterialTable {
    fn index_mut(&mut self, material: Material) -> &mut Properties {
        &mut self.0[material.index()]
    }
}

/// The constants of a world, its two switches and its water. Start from the default and assign.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The edge of a voxel, in metres, from 0.001 to 100.
    pub voxel_size: f32,
    /// The downward acceleration, from 0 to 1,000 m/s².
    pub gravity: f32,
    /// The most bodies there can be. Past it the smallest are retired, sleeping ones first.
    pub body_budget: u32,
    /// The bytes that undo and rewind may hold. Past it the oldest edits are forgotten.
    pub history_budget: u64,
    /// Whether pieces come loose and bodies move.
    pub physics: bool,
    /// Whether damaged structures break under their own weight. It needs `physics`.
    pub collapse: bool,
    /// No weapon or impact harms bedrock, whatever its row says.
    pub materials: MaterialTable,
    /// Still water fills everything below this height, in voxels, from 0 to 32,768.
    pub water_level: Option<f32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            voxel_size: 0.1,
            gravity: EARTH_GRAVITY,
            body_budget: 10_000,
            history_budget: 256 << 20,
            physics: true,
            collapse: true,
            materials: MaterialTable::default(),
            water_level: None,
        }
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("the voxel size", &[self.voxel_size], 0.001, 100.0)?;
        check_range("gravity", &[self.gravity], 0.0, 1000.0)?;
        for material in &self.materials.0 {
            check_range("a material's density", &[material.density], 1.0, 1e5)?;
            check_range("a material's hardness", &[material.hardness], 0.0, 1.0)?;
            check_range("a material's toughness", &[material.toughness], 1.0, 1e15)?;
            check_range(
                "a material's strength",
                &[material.compressive_strength, material.tensile_strength],
                1.0,
                1e15,
            )?;
            check_range("a material's stiffness", &[material.stiffness], 1.0, 1e15)?;
            check_range("a material's friction", &[material.friction], 0.0, 10.0)?;
            check_range("a material's bounce", &[material.bounce], 0.0, 1.0)?;
        }
        check_water_level(self.water_level)
    }

    /// Gravity in voxels/s².
    pub(crate) fn gravity_in_voxels(&self) -> f32 {
        self.gravity / self.voxel_size
    }

    /// Gravity in voxels/s², but no less than the Earth's: things are thrown and blown up as hard under any gravity.
    pub(crate) fn reference_gravity(&self) -> f32 {
        self.gravity.max(EARTH_GRAVITY) / self.voxel_size
    }

    /// How many steps of the dynamics make a tick. Small voxels and strong gravity need shorter steps, so that a
    /// fall crosses as many voxels in a step as it does by default (Froude scaling).
    pub(crate) fn steps_per_tick(&self) -> u32 {
        (self.reference_gravity() / RESOLVED_GRAVITY).sqrt().round().clamp(1.0, MAX_STEPS) as u32
    }

    /// The length of one step of the dynamics, in seconds.
    pub(crate) fn step(&self) -> f32 {
        TICK / self.steps_per_tick() as f32
    }

    /// The volume of a voxel, in m³.
    pub(crate) fn voxel_volume(&self) -> f64 {
        let edge = f64::from(self.voxel_size);
        edge * edge * edge
    }

    /// The mass of a voxel of water, in kg. It is rapier's unit, which keeps its numbers in range for any size of voxel.
    pub(crate) fn water_voxel_mass(&self) -> f64 {
        1000.0 * self.voxel_volume()
    }

    /// The weight of so many voxels of water under the reference gravity, in kg · voxels/s².
    pub(crate) fn weight_of_water(&self, voxels: f64) -> f64 {
        voxels * self.water_voxel_mass() * f64::from(self.reference_gravity())
    }
}

pub(crate) fn check_water_level(level: Option<f32>) -> Result<(), Error> {
    check_range("the water's level", level.as_slice(), 0.0, 32_768.0)
}
