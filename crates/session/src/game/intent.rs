//! What the player asks of one frame.

use glam::{Vec2, Vec3};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Intent {
    /// Mouse motion in the device's counts: right and down are positive.
    pub look: Vec2,
    /// Turning by keys: right and up, each from -1 to 1.
    pub turning: Vec2,
    /// Right, up and forward, each from -1 to 1.
    pub movement: Vec3,
    pub rewinding: bool,
    /// The way along the timeline: -1, 0 or 1.
    pub scrubbing: i32,
    pub button_down: bool,
    /// Whether the button that holds a body is down.
    pub grabbing: bool,
}
