//! The renderer on a real adapter, by the software path. These tests fail where there is none.

mod culling;
mod device;
mod distance;
mod effects;
mod exact;
mod eyes;
mod hosting;
mod looks;
mod memory;
mod stage;
mod views;
mod volumes;

const DRAW_PATH: ejecta_render::DrawPath = ejecta_render::DrawPath::Software;
