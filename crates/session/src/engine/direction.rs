//! How a script wants to be shown: its camera, its hour and its speed. No hash depends on any of them.

use ejecta_render::Camera;
use ejecta_sim::TICKS_PER_SECOND;
use glam::DVec3;

/// An eye and its target, or their velocities.
type Pair = [DVec3; 2];

#[derive(Clone, Copy)]
pub struct Direction {
    /// `None` until a line has placed the camera.
    glide: Option<Glide>,
    /// The field of view and the time of day. Each is `None` until a line has set it.
    pub(crate) fov: Option<f32>,
    pub hour: Option<f32>,
    /// The seconds of the world that a second of film shows.
    pub speed: f64,
}

impl Default for Direction {
    fn default() -> Self {
        Self { glide: None, fov: None, hour: None, speed: 1.0 }
    }
}

impl Direction {
    pub(crate) fn camera(&self) -> Option<Camera> {
        let [eye, target] = self.glide?.state().0;
        Some(self.with_lens(Camera::new(eye.into(), target.into())))
    }

    pub(crate) fn with_lens(&self, mut camera: Camera) -> Camera {
        camera.fov_y = self.fov.unwrap_or(camera.fov_y);
        camera
    }

    pub(super) fn cut_to(&mut self, to: [[f64; 3]; 2]) {
        let to = to.map(DVec3::from);
        self.glide = Some(Glide { from: to, velocity: Pair::default(), to, seconds: 0.0, elapsed: 0.0 });
    }

    /// Starts from where the camera is and as fast as it moves, so that one glide flows into the next.
    pub(super) fn glide_to(&mut self, to: [[f64; 3]; 2], seconds: f64) {
        let to = to.map(DVec3::from);
        let (from, velocity) = self.glide.map_or((to, Pair::default()), |glide| glide.state());
        self.glide = Some(Glide { from, velocity, to, seconds, elapsed: 0.0 });
    }

    pub fn is_gliding(&self) -> bool {
        self.glide.is_some_and(|glide| glide.elapsed < glide.seconds)
    }

    /// Lets seconds of film pass.
    pub fn pass(&mut self, seconds: f64) {
        self.glide.iter_mut().for_each(|glide| glide.elapsed += seconds);
    }

    /// The seconds of film that some ticks take.
    pub fn seconds_of(&self, ticks: u32) -> f64 {
        f64::from(ticks) / f64::from(TICKS_PER_SECOND) / self.speed
    }
}

/// A cubic Hermite curve that ends at rest.
#[derive(Clone, Copy)]
struct Glide {
    from: Pair,
    velocity: Pair,
    to: Pair,
    seconds: f64,
    elapsed: f64,
}

impl Glide {
    /// The places and their velocities.
    fn state(&self) -> (Pair, Pair) {
        if self.elapsed >= self.seconds {
            return (self.to, Pair::default());
        }
        let t = self.elapsed / self.seconds;
        let blend = |way: f64, momentum: f64| {
            [0, 1].map(|end| (self.to[end] - self.from[end]) * way + self.velocity[end] * momentum)
        };
        let [eye, target] = blend(t * t * (3.0 - 2.0 * t), self.elapsed * (1.0 - t) * (1.0 - t));
        let velocity = blend(6.0 * t * (1.0 - t) / self.seconds, (1.0 - t) * (1.0 - 3.0 * t));
        ([self.from[0] + eye, self.from[1] + target], velocity)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glide_that_interrupts_another_has_no_jolt_and_ends_where_it_was_sent() {
        let (mut direction, mut eyes) = (Direction::default(), Vec::new());
        direction.cut_to([[0.0; 3], [0.0, 0.0, -1.0]]);
        for (eye, milliseconds) in [([100.0, 0.0, 0.0], 1000), ([30.0, 70.0, 0.0], 2100)] {
            direction.glide_to([eye, [0.0, 0.0, -1.0]], 2.0);
            for _ in 0..milliseconds {
                eyes.push(DVec3::from(direction.camera().unwrap().eye));
                direction.pass(0.001);
            }
        }
        assert!(eyes[1000].abs_diff_eq(DVec3::X * 50.0, 1e-6));
        assert_eq!(eyes.last().unwrap().to_array(), [30.0, 70.0, 0.0]);
        let accelerations = eyes.windows(3).map(|eyes| (eyes[0] + eyes[2] - 2.0 * eyes[1]).length() * 1e6);
        assert!(accelerations.fold(0.0, f64::max) < 250.0);
    }
}
