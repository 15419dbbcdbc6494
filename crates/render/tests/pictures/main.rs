//! The renderer on a real adapter. These tests fail where there is none.

mod culling;
mod device;
mod distance;
mod effects;
mod exact;
mod hosting;
mod looks;
mod memory;
mod stage;
mod views;
mod volumes;
