//! Where the player is and looks, flying or on foot.

use std::f64::consts::FRAC_PI_2;

use ejecta_render::Camera;
use ejecta_sim::{Command, Walker, World};
use glam::{DVec2, DVec3, Vec3};

/// Short of straight up and down, where left and right have no meaning.
const STEEPEST_PITCH: f64 = FRAC_PI_2 - 0.01;

/// Voxels a second.
const WALKING_SPEED: f64 = 38.0;
const RUNNING_SPEED: f64 = 70.0;

/// Flight starts slowly, for small corrections, and reaches this many times the pace in `RAMP` seconds.
const TOP_SPEED: f64 = 4.0;
const RAMP: f64 = 1.5;

/// Seconds in which the eye catches up with 63% of a step that the feet have climbed.
const STEP_EASING: f64 = 0.07;

/// The eye stays within the world's bounds, so that every shot has a script line.
const LOWEST: DVec3 = DVec3::new(-32_767.0, 0.5, -32_767.0);
const HIGHEST: DVec3 = DVec3::splat(32_767.0);

/// The overhead camera's place from the player: behind and above, in voxels.
const OVERHEAD_BACK: f64 = 85.0;
const OVERHEAD_UP: f64 = 150.0;

/// How far ahead a camera's target lies. Only its direction matters.
const TARGET_DISTANCE: f64 = 100.0;

#[derive(Clone, Debug)]
pub struct Player {
    eye: DVec3,
    /// Radians to the right from -Z.
    yaw: f64,
    /// Radians above the horizon.
    pitch: f64,
    /// The body, while on foot.
    walker: Option<Walker>,
    /// Voxels a second at the start of a flight.
    pace: f64,
    seconds_in_flight: f64,
    /// The voxels in a tenth of a metre, by which all that is done on foot grows.
    pub(crate) scale: f64,
    /// Whether the camera looks down on the player, who then aims level.
    pub overhead: bool,
    /// Where a tracked hand is and points. It aims in place of the eye.
    pub(crate) hand: Option<(DVec3, DVec3)>,
}

impl Player {
    /// A player who flies at a pace that suits a scene which is `extent` voxels across.
    pub(crate) fn new(camera: Camera, extent: f64) -> Self {
        let pace = (extent / 10.0).clamp(20.0, 150.0);
        let mut player = Self {
            eye: DVec3::ZERO,
            yaw: 0.0,
            pitch: 0.0,
            walker: None,
            pace,
            seconds_in_flight: 0.0,
            scale: 1.0,
            overhead: false,
            hand: None,
        };
        player.place(camera);
        player
    }

    /// Flies to where `camera` is and looks as it does.
    pub fn place(&mut self, camera: Camera) {
        let direction = DVec3::from(camera.target) - DVec3::from(camera.eye);
        self.eye = camera.eye.into();
        self.yaw = direction.x.atan2(-direction.z);
        self.pitch = direction.y.atan2(direction.x.hypot(direction.z)).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        self.walker = None;
    }

    pub fn is_walking(&self) -> bool {
        self.walker.is_some()
    }

    pub(crate) fn set_walking(&mut self, walking: bool) {
        self.walker = walking.then(|| {
            Walker::new(self.feet().max(DVec3::new(f64::MIN, 0.0, f64::MIN)).into()).with_scale(self.scale)
        });
    }

    /// The walker's velocity, in voxels a second. A flyer has no momentum.
    pub fn velocity(&self) -> DVec3 {
        self.walker.map_or(DVec3::ZERO, |walker| walker.velocity.into())
    }

    pub(crate) fn set_velocity(&mut self, velocity: DVec3) {
        if let Some(walker) = &mut self.walker {
            walker.velocity = velocity.into();
        }
    }

    /// A flyer feels nothing.
    pub(crate) fn feel_blast(&mut self, world: &World, centre: [f32; 3], radius: f32) {
        self.walker.iter_mut().for_each(|walker| walker.feel_blast(world, centre, radius));
    }

    /// The push on what the player is walking into.
    pub(crate) fn shove(&self) -> Option<Command> {
        self.walker?.shove()
    }

    pub fn eye(&self) -> DVec3 {
        self.eye
    }

    pub(crate) fn feet(&self) -> DVec3 {
        self.walker
            .map_or(self.eye - DVec3::Y * Walker::EYE_HEIGHT * self.scale, |walker| walker.position.into())
    }

    /// Whether the player is in a headset.
    pub fn is_tracked(&self) -> bool {
        self.hand.is_some()
    }

    /// From where the player aims, and which way.
    pub(crate) fn ray(&self) -> (DVec3, DVec3) {
        self.hand.unwrap_or((self.eye, self.direction()))
    }

    /// Where the player looks, as a unit vector.
    pub fn direction(&self) -> DVec3 {
        let pitch = if self.overhead { 0.0 } else { self.pitch };
        self.heading() * pitch.cos() + DVec3::Y * pitch.sin()
    }

    /// The view from the player's eye.
    pub(crate) fn own_view(&self) -> Camera {
        Camera::new(self.eye.into(), (self.eye + self.direction() * TARGET_DISTANCE).into())
    }

    /// The view on the screen.
    pub fn camera(&self) -> Camera {
        if !self.overhead {
            return self.own_view();
        }
        Camera::new(
            (self.eye - self.heading() * OVERHEAD_BACK + DVec3::Y * OVERHEAD_UP).into(),
            self.eye.into(),
        )
    }

    /// Turns right and up, by radians.
    pub(crate) fn turn(&mut self, angles: DVec2) {
        self.yaw += angles.x;
        if !self.overhead {
            self.pitch = (self.pitch + angles.y).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        }
    }

    /// Moves for `seconds`. `movement` is right, up and forward; on foot, up jumps and down runs.
    pub(crate) fn travel(&mut self, world: &World, movement: Vec3, seconds: f64) {
        let movement = movement.as_dvec3();
        let level =
            (self.heading().cross(DVec3::Y) * movement.x + self.heading() * movement.z).normalize_or_zero();
        let Some(walker) = &mut self.walker else { return self.fly(movement, seconds) };
        let run = level * self.scale * if movement.y < 0.0 { RUNNING_SPEED } else { WALKING_SPEED };
        walker.advance(world, [run.x, run.z], movement.y > 0.0, seconds);
        let eye = DVec3::from(walker.eye());
        let lag = if walker.on_ground {
            (eye.y - self.eye.y).max(0.0) * (-seconds / STEP_EASING).exp()
        } else {
            0.0
        };
        self.eye = (eye - DVec3::Y * lag).clamp(LOWEST, HIGHEST);
    }

    fn fly(&mut self, movement: DVec3, seconds: f64) {
        let way = self.heading().cross(DVec3::Y) * movement.x
            + DVec3::Y * movement.y
            + self.direction() * movement.z;
        let Some(way) = way.try_normalize() else {
            self.seconds_in_flight = 0.0;
            return;
        };
        let before = flown(self.seconds_in_flight);
        self.seconds_in_flight += seconds;
        self.eye =
            (self.eye + way * self.pace * (flown(self.seconds_in_flight) - before)).clamp(LOWEST, HIGHEST);
    }

    pub(crate) fn heading(&self) -> DVec3 {
        DVec3::new(self.yaw.sin(), 0.0, -self.yaw.cos())
    }
}

/// The distance covered in the first `seconds` of a flight at a pace of 1. It is the exact integral of the
/// rising speed, so that the frame rate makes no difference.
fn flown(seconds: f64) -> f64 {
    let rising = seconds.min(RAMP);
    rising + (TOP_SPEED - 1.0) * rising * rising / (2.0 * RAMP) + TOP_SPEED * (seconds - rising)
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Entry, Material, Model};
    use ejecta_sim::{Command, Settings};

    use super::*;

    fn empty_world() -> World {
        World::new(Model::default(), Settings::default()).unwrap()
    }

    /// A player at the origin who looks along +X.
    fn player(walking: bool) -> Player {
        let mut player = Player::new(Camera::new([0.0, 16.0, 0.0], [9.0, 16.0, 0.0]), 300.0);
        player.set_walking(walking);
        player
    }

    fn travel(player: &mut Player, world: &World, movement: Vec3, rate: u32, seconds: u32) -> DVec3 {
        (0..rate * seconds).for_each(|_| player.travel(world, movement, 1.0 / f64::from(rate)));
        player.eye()
    }

    #[test]
    fn flying_and_walking_cover_the_same_ground_at_any_frame_rate() {
        for walking in [false, true] {
            let [slow, usual, fast] =
                [30, 60, 144].map(|rate| travel(&mut player(walking), &empty_world(), Vec3::Z, rate, 3));
            assert!(usual.x > 100.0 && usual.z.abs() < 1e-6, "{usual}");
            assert!(slow.distance(usual) < 1.0 && fast.distance(usual) < 1.0, "{slow} {usual} {fast}");
        }
    }

    #[test]
    fn moving_diagonally_is_no_faster_and_right_is_right() {
        let straight = travel(&mut player(false), &empty_world(), Vec3::Z, 60, 1);
        let diagonal = travel(&mut player(false), &empty_world(), Vec3::new(1.0, 0.0, 1.0), 60, 1);
        assert!((diagonal.x.hypot(diagonal.z) - straight.x).abs() < 1e-6);
        assert!(diagonal.z > 0.0, "facing +X with +Y up, +Z is on the right");
    }

    #[test]
    fn a_wall_stops_a_walker_but_not_a_flyer() {
        let mut world = empty_world();
        let fill = Some(Entry::new([9; 3], Material::Stone));
        world.apply(&Command::Box { corners: [[30, 0, -50], [33, 40, 50]], fill }).unwrap();
        assert!(travel(&mut player(true), &world, Vec3::Z, 60, 2).x < 30.0);
        assert!(travel(&mut player(false), &world, Vec3::Z, 60, 2).x > 34.0);
    }

    #[test]
    fn a_flyer_who_starts_to_walk_falls_to_the_ground() {
        let mut player = player(false);
        assert!(travel(&mut player, &empty_world(), Vec3::Y, 60, 1).y > 50.0);
        player.set_walking(true);
        assert!((travel(&mut player, &empty_world(), Vec3::ZERO, 60, 3).y - Walker::EYE_HEIGHT).abs() < 0.1);
    }

    #[test]
    fn the_camera_never_sinks_into_the_ground_or_turns_over() {
        let mut player = player(false);
        assert!(travel(&mut player, &empty_world(), Vec3::NEG_Y, 60, 2).y > 0.0);
        player.turn(DVec2::new(0.0, 50.0));
        assert!(player.direction().y > 0.99 && player.direction().x > 0.0);
    }

    #[test]
    fn a_placed_player_looks_at_the_cameras_target() {
        let player = Player::new(Camera::new([5.0, 40.0, 70.0], [-20.0, 3.0, 1.0]), 100.0);
        assert!(player.direction().distance(DVec3::new(-25.0, -37.0, -69.0).normalize()) < 1e-12);
    }
}
