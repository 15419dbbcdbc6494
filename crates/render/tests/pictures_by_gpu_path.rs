//! The tests of `pictures` again, by the path that a GPU gets.

#[path = "pictures/culling.rs"]
mod culling;
#[path = "pictures/distance.rs"]
mod distance;
#[path = "pictures/effects.rs"]
mod effects;
#[path = "pictures/exact.rs"]
mod exact;
#[path = "pictures/eyes.rs"]
mod eyes;
#[path = "pictures/hosting.rs"]
mod hosting;
#[path = "pictures/looks.rs"]
mod looks;
#[path = "pictures/memory.rs"]
mod memory;
#[path = "pictures/stage.rs"]
mod stage;
#[path = "pictures/views.rs"]
mod views;
#[path = "pictures/volumes.rs"]
mod volumes;

const DRAW_PATH: ejecta_render::DrawPath = ejecta_render::DrawPath::Gpu;
