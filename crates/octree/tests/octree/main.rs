//! The octree's behaviour. `neighbours` and `merging` are meant to be read as its manual.

mod against_dense;
mod dense;
mod memory;
mod merging;
mod neighbours;
mod palettes;
mod rays;
