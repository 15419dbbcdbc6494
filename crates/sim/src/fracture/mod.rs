//! How things break: one model for bodies and for the standing world.
//!
//! 1. A body is a connected set of [shards](crate::shard), and those that touch are bonded. Breaking removes bonds, not
//!    voxels.
//! 2. A shard's *load* is the sum of the normal impulses on it, decaying over a quarter of a second, so one number
//!    covers a blow and a resting weight. Past its [capacity](crate::shard::strength) the shard loses all its bonds.
//! 3. Only a hard blow breaks a sound shard. If a great weight is behind the blow, its neighbours then break at any
//!    speed, so weight carries on what a blow began. That is the *crush front*, which [`Cracks`](crate::shard::Cracks) keeps.
//! 4. What breaks does not stop the body: the impulse beyond the capacity is [given back](mod@overload).
//! 5. A heavy body does not come to rest on cracked shards: they [creep](mod@creep).

mod blows;
mod creep;
mod overload;
mod split;
mod standing;

pub(crate) use creep::creep;
pub use overload::ShardLoad;
pub(crate) use overload::{Break, Loads, overload};
pub(crate) use split::break_off;
pub(crate) use standing::{StandingShards, unbreakable};
