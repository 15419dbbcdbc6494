//! The hull, compared with a plain mesher.

mod coarse;
mod exact;
mod live;
mod occlusion;
mod plain;
mod workers;
