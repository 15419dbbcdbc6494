//! How things break: one model for bodies and for the standing world.
//!
//! 1. A [`Pattern`] of convex regions lies over each model. A [`Shard`] is a connected part of the voxels in one
//!    region, shards that touch are bonded, and a body is a connected set of shards. Breaking removes bonds, not voxels.
//! 2. A shard's *load* is the sum of the normal impulses on it, decaying over a quarter of a second, so one number
//!    covers a blow and a resting weight. Past its [capacity](strength) the shard loses all its bonds.
//! 3. Only a hard blow breaks a sound shard. If a great weight is behind the blow, its neighbours then break at any
//!    speed, so weight carries on what a blow began. That is the *crush front*, which [`Cracks`] keeps.
//! 4. What breaks does not stop the body: the impulse beyond the capacity is [given back](mod@overload).
//! 5. A heavy body does not come to rest on cracked shards: they [creep](mod@creep).

mod blows;
mod cracks;
mod creep;
mod overload;
mod pattern;
mod shards;
mod sizing;
mod split;
mod standing;
mod strength;

pub(crate) use cracks::{Condition, CrackJournal, Cracks};
pub(crate) use creep::creep;
pub use overload::ShardLoad;
pub(crate) use overload::{Break, Loads, overload};
pub(crate) use pattern::{Pattern, Site};
pub(crate) use shards::{Shard, Shards};
pub(crate) use sizing::{Structures, pattern_of, patterns_for};
pub(crate) use split::{break_off, carve_body};
pub(crate) use standing::{StandingShards, solid_voxel_near, unbreakable};
pub(crate) use strength::{LOAD_SECONDS, is_ductile, thickness};
