//! How much a shard can bear.
//!
//! | The shard is | In a slow contact it bears | In a hard one |
//! |---|---|---|
//! | sound | anything | its crumbling stress |
//! | cracked | a quarter of its compressive strength, but see [`creep`](fn@crate::fracture::creep) | its crumbling stress |
//! | crushed | half its crumbling stress | the same |
//! | a whole body | its compressive strength, and then it is dust | the same |

use ejecta_octree::{Direction, Mask, Material, Octree, Place, Region};

use super::{Condition, Pattern, Shard};
use crate::Settings;
use crate::geometry::bits::{BRICK, across, bricks_of, plane};

/// The time constant with which a load decays, in seconds. A steady force makes a load of this times itself.
pub(crate) const LOAD_SECONDS: f32 = 0.25;
/// The crumbling stress of the thinnest wall, over its material's toughness.
const THIN_WALL_STRESS: f32 = 0.6;
/// From this thickness on, in metres, a wall holds itself together and is far harder to crumble.
const MASSIVE_THICKNESS: f32 = 0.7;
/// Thickness is measured this many voxels around a shard's point of contact.
const THICKNESS_REACH: i32 = 16;
/// The share of its compressive strength at which a cracked shard splits in a slow contact.
const CRACKED_STRENGTH: f32 = 0.25;
/// The share of its crumbling stress that is left to a shard at the crush front.
const CRUSHED_STRENGTH: f32 = 0.5;
/// A crush front needs a weight behind it that could crumble this share of a region's face. Less only makes a hole.
const FRONT_SECTION: f32 = 0.75;
/// A material with this toughness, in J/m³, bends and does not break.
const DUCTILE_TOUGHNESS: f32 = 1e9;

pub(crate) fn is_ductile(material: Material, settings: &Settings) -> bool {
    material == Material::Bedrock || settings.materials[material].toughness >= DUCTILE_TOUGHNESS
}

/// The closing speed, in m/s, above which a contact is hard. It is that at which the stress wave reaches the
/// compressive strength, or at which the material's own motion has the energy to crush it.
pub(crate) fn impact_speed(material: Material, condition: Condition, settings: &Settings) -> f32 {
    let material = &settings.materials[material];
    let by_stress = material.compressive_strength / (material.stiffness * material.density).sqrt();
    match condition {
        Condition::Sound | Condition::Cracked => {
            by_stress.min((2.0 * material.toughness / material.density).sqrt())
        }
        Condition::Crushed => f32::NEG_INFINITY,
    }
}

/// What the impulse of a hard contact counts for, at a closing speed in m/s. A shard resists only until it has been
/// crushed through, so a blow with that much energy breaks it however small its impulse is.
pub(crate) fn severity(speed: f32, pattern: Pattern, settings: &Settings) -> f32 {
    (speed / 2.0 * LOAD_SECONDS / (pattern.spacing() as f32 * settings.voxel_size)).max(1.0)
}

/// The load, in N·s, at which a shard with this crumbling capacity loses its bonds: the table above.
pub(crate) fn breaking_load(
    shard: &Shard,
    crumbling_capacity: f32,
    condition: Condition,
    is_hard: bool,
    settings: &Settings,
) -> f32 {
    match condition {
        Condition::Crushed => CRUSHED_STRENGTH * crumbling_capacity,
        _ if is_hard => crumbling_capacity,
        Condition::Cracked => capacity(
            shard,
            CRACKED_STRENGTH * settings.materials[shard.material].compressive_strength,
            settings,
        ),
        Condition::Sound => f32::INFINITY,
    }
}

/// The load of a body of one shard that turns it to dust. It is squeezed from two sides, and the load counts both.
pub(crate) fn crushing_load(shard: &Shard, settings: &Settings) -> f32 {
    capacity(shard, 2.0 * settings.materials[shard.material].compressive_strength, settings)
}

/// The load, in N·s, at which a shard of `tree` crumbles when it is pressed at the voxel `near`. Walls of any
/// usual thickness crumble at about one stress, which is above their own weight, so a small blow stays local. Past
/// that the stress rises with the fourth power of the thickness, so a wall gives way long before a block.
pub(crate) fn crumbling_capacity(shard: &Shard, tree: &Octree, near: [i32; 3], settings: &Settings) -> f32 {
    let metres = thickness(tree, Region::between(near, near).grown(THICKNESS_REACH)) * settings.voxel_size;
    let (material, ratio) = (&settings.materials[shard.material], metres / MASSIVE_THICKNESS);
    let stress = material.toughness * (THIN_WALL_STRESS + (ratio * ratio) * (ratio * ratio));
    capacity(shard, stress.min(material.tensile_strength), settings)
}

/// The weight, in newtons, that drives a crush front on from a shard with this crumbling capacity. It goes by the
/// size of a region and not of the shard, or any lump that broke a splinter would start one.
pub(crate) fn front_weight(shard: &Shard, crumbling_capacity: f32, pattern: Pattern) -> f32 {
    let front = FRONT_SECTION * pattern.spacing() as f32 * pattern.spacing() as f32;
    crumbling_capacity / LOAD_SECONDS * front / section(shard)
}

fn capacity(shard: &Shard, stress: f32, settings: &Settings) -> f32 {
    stress * section(shard) * settings.voxel_size * settings.voxel_size * LOAD_SECONDS
}

/// The mean area across its longest side, in voxels.
fn section(shard: &Shard) -> f32 {
    shard.voxels.voxel_count() as f32 / shard.bounds.size().into_iter().fold(1, i32::max) as f32
}

/// Twice the voxels over their exposed faces, in the bricks that reach into `region`. For a wall that is its thickness.
pub(crate) fn thickness(tree: &Octree, region: Region) -> f32 {
    let (mut cursor, mut voxels, mut faces) = (tree.cursor(), 0, 0);
    let mut occupancy = |brick| match cursor.locate(brick) {
        Place::Empty => None,
        Place::Solid(_) => Some(Mask::FULL),
        Place::Mixed(solid) => Some(solid),
    };
    for brick in bricks_of(region) {
        let Some(solid) = occupancy(brick) else { continue };
        voxels += solid.count();
        for side in Direction::ALL {
            let mut exposed = solid & !solid.shifted(side.opposite().offset());
            if !(exposed & plane(side.axis(), if side.is_positive() { BRICK - 1 } else { 0 })).is_empty() {
                exposed &= !across(&occupancy(side.step(brick, BRICK)).unwrap_or_default(), side.opposite());
            }
            faces += if exposed.is_empty() { 0 } else { exposed.count() };
        }
    }
    2.0 * voxels as f32 / faces.max(1) as f32
}

#[cfg(test)]
mod tests {
    use ejecta_octree::Id;

    use super::*;

    #[test]
    fn the_thickness_of_a_wall_is_the_same_along_any_axis_and_at_any_offset() {
        for (axis, offset, expected) in [(0, 0, 1), (1, 6, 4), (2, -3, 7), (0, 7, 2)] {
            let (mut tree, mut wall) = (Octree::world(), Region::new([0; 3], [100; 3]));
            (wall.min[axis], wall.max[axis]) = (48 + offset, 48 + offset + expected);
            tree.fill(&wall, Id::new(3));
            assert_eq!(thickness(&tree, Region::new([35; 3], [65; 3])), expected as f32);
        }
    }
}
