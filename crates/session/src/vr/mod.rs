//! Playing with a tracked head and hands. It knows no headset: a front end gives it poses and buttons.
//!
//! The head becomes the player's camera and the right hand their aim, so the game below, and its recording, are as ever.

mod rig;
mod tracking;

use std::f64::consts::FRAC_PI_6;
use std::time::Duration;

use ejecta_render::{Bar, Camera, Frustum};
use glam::{DQuat, DVec2, DVec3, IVec2};

use self::rig::{Rig, floor_below};
pub use self::tracking::{Hand, Pose, Tracking};
use crate::app::App;
use crate::controls::{Action, Grip};
use crate::engine::FrameParams;
use crate::game::Game;

/// The width and height of the panel on the left wrist, in metres.
pub const PANEL_SIZE: DVec2 = DVec2::new(0.24, 0.18);
/// It stands above the wrist, and leans back by so many radians.
const PANEL_PLACE: DVec3 = DVec3::new(0.0, 0.09, 0.02);
const PANEL_LEAN: f64 = 0.8;

const SNAP_TURN: f64 = FRAC_PI_6;
/// A stick counts as pushed past the first of these, until it is back within the second.
const STICK_THRESHOLDS: [f32; 2] = [0.7, 0.3];
/// A teleport ends this many metres short of a wall.
const ELBOW_ROOM: f64 = 0.4;
/// The strength of the pulse with which the tool answers, from 0 to 1.
const RECOIL: f32 = 0.35;

const CONTROLLER: [u8; 3] = [52, 56, 66];
const AIMING_BEAM: [u8; 3] = [255, 176, 66];
const TELEPORT_BEAM: [u8; 3] = [90, 200, 255];

#[derive(Default)]
pub struct Vr {
    /// `None` until the player has a place in the scene.
    rig: Option<Rig>,
    /// Where the feet were before the player became a giant.
    left_at: DVec3,
    tracking: Tracking,
    /// The last pose that the right hand was known to have.
    aiming: Option<Pose>,
    /// Which way the left and the right stick are pushed.
    sticks: [IVec2; 2],
    /// Where a teleport would end.
    landing: Option<DVec3>,
    /// Whether the trigger went down on the panel, and is still down.
    presses_panel: bool,
    /// Whether the world is paused because the headset is off.
    has_paused: bool,
    revision: u64,
    /// The panel sets these.
    pub rewinds: bool,
    pub wants_other_scale: bool,
}

impl Vr {
    /// Acts on one frame's poses and buttons, ahead of [`App::update`]. There are none while the headset is not worn.
    pub fn steer(&mut self, app: &mut App, tracking: Option<Tracking>) {
        let paused = &mut app.game.clock.paused;
        let Some(tracking) = tracking else {
            self.has_paused |= !std::mem::replace(paused, true);
            return app.controls.set_grip(Grip::default());
        };
        *paused &= !std::mem::take(&mut self.has_paused);
        if !app.has_scene() {
            return;
        }
        let before = std::mem::replace(&mut self.tracking, tracking);
        let Tracking { head, left, right } = tracking;
        self.wants_other_scale |= left.button && !before.left.button;
        let rig = self.travel(app);
        // A hand that the headset loses sight of stays where it was, with what it carries, and cannot fire.
        self.aiming = right.pose.or(self.aiming);
        let (eye, hand) = (rig.in_world(head), rig.in_world(self.aiming.unwrap_or(head)));
        let player = &mut app.game.player;
        player.place(Camera::new(eye.position.into(), (eye.position + eye.forward()).into()));
        (self.rig, player.hand, player.overhead) = (Some(rig), Some((hand.position, hand.forward())), false);
        app.playback.iter_mut().for_each(|playback| playback.follows_camera = false);

        self.presses_panel = right.trigger
            && if before.right.trigger { self.presses_panel } else { self.on_panel().is_some() };
        app.controls.set_grip(Grip {
            trigger: right.trigger && right.pose.is_some() && !self.presses_panel,
            grabbing: right.grip,
            rewinding: left.trigger || self.rewinds,
        });
        if right.button && !before.right.button {
            app.controls.act(Action::Detonate);
        }
    }

    /// Changes scale, turns and teleports.
    fn travel(&mut self, app: &mut App) -> Rig {
        let (game, Tracking { head, left, right }) = (&app.game, self.tracking);
        let (world, scene) = (game.engine.world(), || game.engine.extent());
        // A scene that has just opened has a player of its own.
        let mut rig = self.rig.filter(|_| game.player.is_tracked()).unwrap_or_else(|| {
            self.left_at = floor_below(game.player.eye(), world);
            self.wants_other_scale ^= self.is_giant();
            Rig::standing(head, self.left_at, game.player.heading(), world)
        });
        match (std::mem::take(&mut self.wants_other_scale), rig.table) {
            (true, None) => {
                (self.left_at, rig) = (rig.feet(head), Rig::at_table(head, scene(), rig.heading(head)))
            }
            (true, Some(_)) => rig = Rig::standing(head, self.left_at, rig.heading(head), world),
            (false, _) => {}
        }

        let before = self.sticks;
        self.sticks = [pushed(left, before[0]), pushed(right, before[1])];
        let [resizing, moving] =
            [0, 1].map(|side| if before[side] == IVec2::ZERO { self.sticks[side] } else { IVec2::ZERO });
        if moving.x != 0 {
            rig = rig.turned(head, -f64::from(moving.x) * SNAP_TURN);
        }
        if self.sticks[1].y > 0 {
            self.landing = landing(game).filter(|_| right.pose.is_some());
        } else if let Some(feet) = self.landing.take() {
            rig = Rig::standing(head, feet, rig.heading(head), world);
        }
        if resizing.y != 0 {
            app.controls.act(Action::Resize(resizing.y));
        }
        rig
    }

    /// The room's origin has moved, and the head is now at `head`. The player stays where they are in the world.
    pub fn recentre(&mut self, head: Pose) {
        self.rig = self.rig.map(|rig| rig.recentred(self.tracking.head, head));
    }

    /// Hands the player back to the mouse and the keys, with the world paused.
    pub fn leave(&mut self, app: &mut App) {
        self.steer(app, None);
        app.game.player.hand = None;
    }

    pub fn is_giant(&self) -> bool {
        self.rig.is_some_and(|rig| rig.table.is_some())
    }

    /// The middle of the panel, in the room. It faces its own +Z.
    pub fn panel(&self) -> Option<Pose> {
        let pose = Pose { position: PANEL_PLACE, rotation: DQuat::from_rotation_x(-PANEL_LEAN) };
        self.tracking.left.pose.map(|wrist| wrist.carrying(pose))
    }

    /// Where the right hand points on the panel, from (0, 0) at its top left to (1, 1), and from how many metres.
    fn on_panel(&self) -> Option<(DVec2, f64)> {
        let (panel, hand) = (self.panel()?, self.tracking.right.pose?);
        let [from, way] =
            [hand.position - panel.position, hand.forward()].map(|it| panel.rotation.inverse() * it);
        let distance = -from.z / way.z;
        let place = (from + way * distance).truncate() / PANEL_SIZE * DVec2::new(1.0, -1.0);
        (from.z > 0.0 && distance > 0.0 && place.abs().max_element() <= 0.5)
            .then_some((place + 0.5, distance))
    }

    /// That place, and whether the trigger is pressing it.
    pub fn panel_pointer(&self) -> (Option<DVec2>, bool) {
        (self.on_panel().map(|(place, _)| place), self.presses_panel)
    }

    /// The camera of an eye at `pose` in the room.
    pub fn camera(&self, pose: Pose, frustum: Frustum) -> Option<Camera> {
        let Pose { position, rotation } = self.rig?.in_world(pose);
        let mut camera = Camera::posed(position.into(), rotation.into());
        camera.frustum = Some(frustum);
        Some(camera)
    }

    /// What the eyes share. Nothing shakes them, as that makes people sick.
    pub fn frame(&self, app: &App, size: [u32; 2], elapsed: Duration) -> FrameParams {
        FrameParams { size, table: self.rig.and_then(|rig| rig.table), shake: false, ..app.frame(elapsed) }
    }

    /// The controllers, the beam from the right one to what it points at, and a ring where a teleport would end.
    pub fn hands(&self, game: &Game) -> Vec<Bar> {
        let (Some(rig), Tracking { left, right, .. }) = (self.rig, self.tracking) else { return Vec::new() };
        let rod = |pose: Pose, ends: [DVec3; 2], radius: f64, colour| {
            let ends = ends.map(|position| {
                rig.in_world(pose.carrying(Pose { position, ..Pose::default() })).position.into()
            });
            Bar::new(ends, (radius * rig.scale) as f32, colour)
        };
        let mut bars = Vec::new();
        for pose in [left.pose, right.pose].into_iter().flatten() {
            bars.push(rod(pose, [DVec3::Z * 0.01, DVec3::Z * 0.08], 0.012, CONTROLLER));
            bars.push(rod(pose, [DVec3::Z * 0.08, DVec3::new(0.0, -0.07, 0.11)], 0.014, CONTROLLER));
        }
        if let Some(pose) = right.pose {
            let struck = game.aim.target.map(|target| target.point.distance(game.aim.origin) / rig.scale);
            let reach = self.on_panel().map(|(_, distance)| distance).or(struck).unwrap_or(2.0);
            let colour = if self.sticks[1].y > 0 { TELEPORT_BEAM } else { AIMING_BEAM };
            // The beam is too thin to see at its far end, so that has a dot of constant apparent size.
            for (from, radius) in [(0.0, 0.001), (reach, 0.004 * reach)] {
                let mut bar = rod(pose, [DVec3::NEG_Z * from, DVec3::NEG_Z * reach], radius, colour);
                bar.glow = 1.0;
                bars.push(bar);
            }
        }
        let radius = ELBOW_ROOM / f64::from(game.engine.world().settings().voxel_size);
        for (centre, side) in
            self.landing.into_iter().flat_map(|centre| (0..12).map(move |side| (centre, side)))
        {
            let corner = |index: i32| {
                centre + DQuat::from_rotation_y(f64::from(index) * FRAC_PI_6) * DVec3::X * radius
            };
            let mut bar = Bar::new(
                [side, side + 1].map(|index| corner(index).into()),
                radius as f32 / 12.0,
                TELEPORT_BEAM,
            );
            bar.glow = 1.0;
            bars.push(bar);
        }
        bars
    }

    /// How hard the left and the right controller should buzz for what has happened since the last call, from 0 to 1.
    pub fn take_pulses(&mut self, game: &mut Game) -> [f32; 2] {
        let has_acted = std::mem::replace(&mut self.revision, game.revision()) < game.revision();
        let tremor = std::mem::take(&mut game.tremor);
        [tremor, if has_acted && !game.is_scrubbing { tremor.max(RECOIL) } else { tremor }]
    }
}

/// Which way a stick is pushed, given which way it was. It must come back to the middle before it can point another way.
fn pushed(hand: Hand, before: IVec2) -> IVec2 {
    let ([far, near], stick) = (STICK_THRESHOLDS, hand.stick);
    match stick.length() {
        length if before != IVec2::ZERO && length > near => before,
        length if length < far => IVec2::ZERO,
        _ if stick.x.abs() > stick.y.abs() => IVec2::X * stick.x.signum() as i32,
        _ => IVec2::Y * stick.y.signum() as i32,
    }
}

fn landing(game: &Game) -> Option<DVec3> {
    let (target, world) = (game.aim.target?, game.engine.world());
    let room = ELBOW_ROOM / f64::from(world.settings().voxel_size);
    Some(floor_below(target.point + target.normal.as_dvec3() * room, world))
}
