//! What happened, for sounds, particles and game rules.

use ejecta_octree::{Entry, Material};

use crate::{BodyId, JointId};

/// Something that happened in an edit or a tick. Undo, redo and rewind make no events.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A piece of the standing world came loose, or a body was spawned.
    #[non_exhaustive]
    BodyMade {
        /// The new body.
        body: BodyId,
    },
    /// A piece broke off a body.
    #[non_exhaustive]
    BodySplit {
        /// The body that it was part of.
        body: BodyId,
        /// The new body.
        piece: BodyId,
    },
    /// A body is gone: destroyed, crumbled, removed, or over the budget.
    #[non_exhaustive]
    BodyRetired {
        /// The body.
        body: BodyId,
    },
    /// A body struck something.
    #[non_exhaustive]
    Impact {
        /// The body.
        body: BodyId,
        /// What it struck: `None` is the standing world or the ground.
        other: Option<BodyId>,
        /// Where, in the world.
        point: [f32; 3],
        /// How fast the two were closing, in voxels a second.
        speed: f32,
        /// The joules that the impact took from their motion.
        energy: f32,
        /// The unit vector along which `body` was pushed.
        normal: [f32; 3],
        /// What `body` is made of there, and what it struck. The ground counts as dirt.
        materials: [Material; 2],
    },
    /// A blow or a weight broke a shard out of a body or out of the standing world.
    #[non_exhaustive]
    Fracture {
        /// Where it was struck, in the world.
        point: [f32; 3],
        /// About how far the shard reaches.
        radius: f32,
        /// What most of it is.
        entry: Entry,
    },
    /// A blast, a bomb, or the hit of a rifle or a rocket.
    #[non_exhaustive]
    Explosion {
        /// Where, in the world.
        centre: [f32; 3],
        /// How far it reached.
        radius: f32,
    },
    /// An overloaded part of the standing world sheds dust. It cracks a fifth of a second later.
    #[non_exhaustive]
    Strain {
        /// The middle of the crack.
        centre: [f32; 3],
        /// About how far it reaches.
        radius: f32,
        /// What it runs through.
        entry: Entry,
    },
    /// Voxels of one palette entry were destroyed.
    #[non_exhaustive]
    Chips {
        /// The middle of the damage, in the world.
        centre: [f32; 3],
        /// About how far it spread.
        radius: f32,
        /// How the voxels were moving, in voxels a second.
        velocity: [f32; 3],
        /// What they were.
        entry: Entry,
        /// How many there were.
        voxels: u64,
    },
    /// A body plunged into the water, which a large one does for several ticks, or a blast threw water up.
    #[non_exhaustive]
    Splash {
        /// Where, on the surface.
        point: [f32; 3],
        /// About how wide it is.
        radius: f32,
        /// How fast the water was struck, in voxels a second.
        speed: f32,
    },
    /// A joint was overloaded or cut, or lost one of its voxels.
    #[non_exhaustive]
    JointBroke {
        /// The joint.
        joint: JointId,
        /// Where, in the world.
        point: [f32; 3],
    },
    /// A body is sliding over something. It comes ten times a second, for as long as that lasts.
    #[non_exhaustive]
    Slide {
        /// The body.
        body: BodyId,
        /// Where it rubs hardest, in the world.
        point: [f32; 3],
        /// About how many watts friction takes from its motion.
        power: f32,
        /// What it is made of there.
        material: Material,
    },
    /// After damage, the load solver has found a part of the standing world that holds, but is near its limit.
    #[non_exhaustive]
    Creak {
        /// The middle of the bond that is loaded most.
        centre: [f32; 3],
        /// About how far it reaches.
        radius: f32,
        /// What it runs through.
        entry: Entry,
        /// Its load over its rating, from 0.6 to 1.
        load: f32,
    },
}
