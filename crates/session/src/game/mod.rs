//! One scene being played: turns the player's intent and the passing time into script lines for the engine.

mod aim;
mod ballistics;
pub mod blueprints;
mod clock;
pub mod guess;
mod hands;
mod intent;
pub mod playback;
mod player;
mod timeline;
pub mod tools;
mod trigger;

use std::time::Duration;

use anyhow::Result;
use ejecta_formats::save;
use ejecta_formats::script::Line;
use ejecta_octree::Material;
use ejecta_render::{Camera, View};
use ejecta_scenes::CaveCode;
use ejecta_sim::{Command, State};
use ejecta_sound::Soundscape;
use glam::{DVec2, DVec3, IVec3};

use self::aim::Aim;
use self::ballistics::Storm;
use self::blueprints::Blueprints;
use self::clock::Clock;
pub use self::intent::Intent;
use self::player::Player;
pub use self::timeline::TIMELINE_TICKS;
use self::tools::{Tool, Toolbox};
use self::trigger::Trigger;
use crate::engine::{Engine, Export, FrameParams, Loaded};
use crate::notices::Notices;

/// After a stall the player moves no farther than in this time.
const LONGEST_STRIDE: Duration = Duration::from_millis(250);

/// The way from one footstep to the next, in voxels.
const FOOTSTEP: f64 = 15.0;

/// A blast is felt half as hard from this many times its radius.
const FELT_RADII: f32 = 5.0;

/// In the overhead view, a roof this near above the eye is cut away, in voxels.
const HIGHEST_ROOF: f64 = 140.0;

pub struct Game {
    pub engine: Engine,
    pub player: Player,
    pub clock: Clock,
    pub toolbox: Toolbox,
    pub blueprints: Blueprints,
    /// What was under the crosshair at the end of the last frame.
    pub aim: Aim,
    /// Whether the player is holding a key that moves along the timeline.
    pub is_scrubbing: bool,
    /// How hard the blasts since this was last taken have struck the player, from 0 to 1.
    pub(crate) tremor: f32,
    has_timeline: bool,
    opening_state: State,
    start: Player,
    trigger: Trigger,
    /// How far from the eye the player carries what they hold.
    reach: Option<f64>,
    /// Whether the current press has yet to make an edit.
    fresh_press: bool,
    /// The world's time in the last frame as a share of real time, before pause and slow motion.
    pace: f64,
    /// The way since the last footstep.
    walked: f64,
    storms: Vec<Storm>,
    recorded_view: Option<[[f64; 3]; 2]>,
    revision: u64,
}

impl Game {
    pub fn new(engine: Engine, blueprints: Blueprints) -> Self {
        let player = opening_player(&engine);
        Self {
            aim: Aim::cast(engine.world(), player.eye(), player.direction()),
            start: player.clone(),
            opening_state: engine.world().state(),
            engine,
            player,
            clock: Clock::default(),
            toolbox: Toolbox::default(),
            blueprints,
            is_scrubbing: false,
            tremor: 0.0,
            has_timeline: false,
            trigger: Trigger::default(),
            reach: None,
            fresh_press: false,
            pace: 1.0,
            walked: 0.0,
            storms: Vec::new(),
            recorded_view: None,
            revision: 0,
        }
    }

    /// Goes on in another scene with the same tool in hand, and with the same camera if `stay` is set.
    pub fn open(&mut self, scene: Loaded, stay: bool) -> Result<()> {
        self.engine.open(scene)?;
        (self.start, self.opening_state) = (opening_player(&self.engine), self.engine.world().state());
        if !stay {
            self.go_home();
            self.toolbox.scale_to_scene(extent(&self.engine));
        }
        if std::mem::replace(&mut self.player.scale, self.start.scale) != self.start.scale {
            self.player.set_walking(self.player.is_walking());
        }
        self.cease_fire();
        self.blueprints.forget();
        (self.clock, self.recorded_view, self.revision, self.reach, self.has_timeline) = Default::default();
        Ok(())
    }

    pub fn go_home(&mut self) {
        self.player = self.start.clone();
    }

    /// Grows with everything that the player does to the world. It is 0 in a scene that was just opened.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Counts what a front end has done to the world for the player.
    pub fn count_as_work(&mut self) {
        self.revision += 1;
    }

    /// The revision that the engine's world shows, or an earlier one.
    pub fn revision_shown(&self) -> u64 {
        self.revision.saturating_sub(self.engine.unanswered() as u64)
    }

    /// The real time that the world may follow. While the sim is behind there is none: the world slows, and the
    /// frames do not.
    fn time_for_world(&mut self, elapsed: Duration, speed: f64) -> Duration {
        let affordable = self.engine.affordable_seconds() / (elapsed.as_secs_f64() * self.clock.speed());
        self.pace = if self.engine.is_behind() { 0.0 } else { speed.min(affordable) };
        elapsed.mul_f64(self.pace)
    }

    /// Has the sound follow the world's speed, but not its stalls.
    pub(crate) fn set_volume(&mut self, volume: f32, is_scripted: bool) {
        let scripted = if is_scripted { self.engine.direction.speed } else { 1.0 };
        let speed = if self.clock.paused { 0.0 } else { self.clock.speed() * scripted };
        self.engine.sound.iter_mut().for_each(|sound| sound.set(speed as f32, volume));
    }

    /// Brings the meshes up to date as far as that takes no waiting, and finds the moment to draw.
    pub fn pump(&mut self) -> Result<()> {
        self.engine.pump()?;
        self.clock.follow(self.engine.tick_shown());
        Ok(())
    }

    /// Turns the player right and up by `turn`, in radians, and moves them.
    pub(crate) fn move_player(&mut self, intent: &Intent, turn: DVec2, elapsed: Duration) {
        self.player.turn(turn);
        for (centre, radius) in self.engine.take_blasts() {
            self.player.feel_blast(self.engine.world(), centre, radius);
            let distance = self.player.eye().as_vec3().distance(centre.into());
            self.tremor = self.tremor.max(FELT_RADII * radius / (FELT_RADII * radius + distance + 1.0));
        }
        let before = self.player.feet();
        self.player.travel(self.engine.world(), intent.movement, elapsed.min(LONGEST_STRIDE).as_secs_f64());
        self.walked += self.player.feet().distance(before);
        if self.walked > FOOTSTEP * self.player.scale
            && self.player.is_walking()
            && self.player.velocity().y == 0.0
        {
            self.walked = 0.0;
            let ankles = (self.player.feet() + DVec3::Y).into();
            self.engine.listen(|sound, listener, world| {
                let ground = world.cast_ray(ankles, DVec3::NEG_Y.into(), 4.0);
                sound.footstep(listener, world, ground.map_or(Material::Dirt, |hit| hit.entry.material));
            });
        }
    }

    /// Lets the world's time pass, forward or backward, and repeats the tool while its button is down.
    pub fn play(&mut self, intent: &Intent, elapsed: Duration) -> Result<()> {
        self.lengthen_timeline()?;
        // Rewinding goes on from where its key is let go, and scrubbing stays there.
        self.clock.paused |= intent.scrubbing != 0;
        let way = if intent.rewinding { -1 } else { intent.scrubbing };
        self.is_scrubbing = way != 0;
        if self.engine.direction.speed != self.clock.wanted_speed() {
            self.engine.apply(&Line::Speed(self.clock.wanted_speed()))?;
        }
        self.record_view()?;
        self.engine.direction.pass(elapsed.as_secs_f64());
        if self.clock.paused || self.is_scrubbing {
            self.record_hold(elapsed)?;
        }
        let elapsed = self.time_for_world(elapsed, 1.0);
        if self.is_scrubbing {
            return self.scrub(way, elapsed);
        }
        self.keep_hold(intent.grabbing)?;
        self.keep_firing(intent.button_down, elapsed).inspect_err(|_| self.cease_fire())?;
        for _ in 0..self.clock.advance(elapsed) {
            self.tick().inspect_err(|_| self.cease_fire())?;
        }
        Ok(())
    }

    /// Finds what is under the crosshair now, and moves the blueprint's preview there.
    pub fn look(&mut self, notices: &mut Notices) -> Result<()> {
        self.take_aim();
        let at = self.aim.target.map(|target| target.outside());
        let in_hand = self.toolbox.tool == Tool::Blueprint;
        let loaded = if in_hand { self.blueprints.load(&mut self.engine) } else { Ok(Vec::new()) };
        self.blueprints.preview(&mut self.engine, at.filter(|_| in_hand))?;
        loaded.map(|warnings| warnings.into_iter().for_each(|warning| notices.warning(warning)))
    }

    fn take_aim(&mut self) {
        let cast = if self.toolbox.tool.is_weapon() { Aim::cast_wide } else { Aim::cast };
        let (origin, direction) = self.player.ray();
        self.aim = cast(self.engine.world(), origin, direction);
    }

    pub fn select(&mut self, tool: Tool) {
        self.toolbox.tool = tool;
        self.trigger.release();
    }

    /// Uses the tool once, and goes on in later frames for as long as the button stays down. With a body in hand, it
    /// throws that.
    pub fn press(&mut self) -> Result<()> {
        self.record_view()?;
        if self.is_holding() {
            return self.throw();
        }
        self.fresh_press = true;
        self.fire()?;
        self.trigger.press(self.toolbox.tool.traits().interval);
        Ok(())
    }

    /// Why the last use of the tool did nothing, if the player may wonder.
    pub(crate) fn blocked_reason(&self) -> Option<&'static str> {
        let unready = self.blueprints.blocked_reason().filter(|_| self.toolbox.tool == Tool::Blueprint);
        unready.or_else(|| self.toolbox.blocked_reason(&self.aim))
    }

    fn keep_firing(&mut self, button_down: bool, elapsed: Duration) -> Result<()> {
        if !button_down {
            self.trigger.release();
        }
        (0..self.trigger.hold(elapsed)).try_for_each(|_| self.fire())
    }

    fn fire(&mut self) -> Result<()> {
        self.take_aim();
        if !self.toolbox.tool.is_weapon() && self.aim.target.is_some() {
            self.engine.listen(Soundscape::click);
        }
        match self.toolbox.tool {
            Tool::Meteors => {
                self.storms.extend(Storm::new(
                    &self.aim,
                    self.toolbox.size().into(),
                    self.engine.world().tick(),
                ));
                Ok(())
            }
            Tool::Blueprint => {
                let placed = self.aim.target.and_then(|target| self.blueprints.placed_at(target.outside()));
                placed.map_or(Ok(()), |blueprint| self.edit(&Line::Stamp(blueprint)))
            }
            _ => {
                let commands = self.toolbox.commands(&self.aim, self.gravity());
                commands.into_iter().try_for_each(|command| self.edit(&Line::Command(command)))
            }
        }
    }

    fn tick(&mut self) -> Result<()> {
        let gravity = self.gravity();
        let meteors: Vec<Command> = self.storms.iter_mut().filter_map(|storm| storm.tick(gravity)).collect();
        self.storms.retain(|storm| !storm.is_over());
        meteors.into_iter().try_for_each(|meteor| self.edit(&Line::Command(meteor)))?;
        self.use_hands()?;
        self.engine.send(&Line::Command(Command::Step(1)), false)
    }

    /// Makes an edit as part of the current press.
    fn edit(&mut self, line: &Line) -> Result<()> {
        self.engine.send(line, self.fresh_press)?;
        (self.fresh_press, self.revision) = (false, self.revision + 1);
        Ok(())
    }

    /// Takes back all that the last press did. Returns whether there was anything.
    pub fn undo(&mut self) -> Result<bool> {
        let is_possible = self.engine.world().can_undo() || self.engine.unanswered() > 0;
        if is_possible { self.travel_in_time(Engine::undo_press).map(|()| true) } else { Ok(false) }
    }

    /// Brings back the press that was undone last. Returns whether there was one.
    pub fn redo(&mut self) -> Result<bool> {
        let is_possible = self.engine.world().can_redo() || self.engine.unanswered() > 0;
        if is_possible { self.travel_in_time(Engine::redo_press).map(|()| true) } else { Ok(false) }
    }

    fn travel_in_time(&mut self, travel: impl FnOnce(&mut Engine) -> Result<()>) -> Result<()> {
        self.cease_fire();
        self.revision += 1;
        travel(&mut self.engine)
    }

    fn cease_fire(&mut self) {
        self.trigger.release();
        self.storms.clear();
    }

    /// Gravity in voxels a second squared.
    fn gravity(&self) -> f64 {
        let settings = self.engine.world().settings();
        f64::from(settings.gravity) / f64::from(settings.voxel_size)
    }

    pub(crate) fn in_cave(&self) -> bool {
        self.engine.scene().cave.is_some()
    }

    /// The world as it is shown, with the player, ready to be written.
    pub fn export(&self) -> Export {
        let mut export = self.engine.export();
        export.player = Some(self.saved_player());
        export
    }

    fn saved_player(&self) -> save::Player {
        let Camera { eye, target, .. } = self.player.own_view();
        let mut saved = save::Player::new(eye, target);
        (saved.velocity, saved.walking) = (self.player.velocity().into(), self.player.is_walking());
        saved
    }

    pub fn camera(&self) -> Camera {
        self.engine.direction.with_lens(self.player.camera())
    }

    /// What to draw, `elapsed` after the frame before.
    pub fn frame(&self, size: [u32; 2], view: View, elapsed: Duration) -> FrameParams {
        let overhead = self.player.overhead;
        FrameParams {
            tick_fraction: self.clock.fraction(),
            seconds: if self.is_scrubbing {
                0.0
            } else {
                self.clock.world_seconds(elapsed.mul_f64(self.pace))
            },
            lamp: self.in_cave().then(|| self.player.eye().into()),
            cutaway: overhead.then(|| self.cut_height()).flatten(),
            marker: overhead.then(|| self.player.feet().into()),
            ..FrameParams::new(size, self.camera(), view)
        }
    }

    /// Where to cut the world so that the player shows from above, if they are under a roof.
    fn cut_height(&self) -> Option<i32> {
        let eye = self.player.eye();
        if self.in_cave() {
            return Some(CaveCode::CUT_HEIGHT);
        }
        let roof = self.engine.world().cast_ray(eye.into(), DVec3::Y.into(), HIGHEST_ROOF);
        roof.map(|_| eye.y as i32 + 2)
    }
}

/// The scene's own view. A mere framing is turned to the nearest voxel, as the middle of a box may be empty.
fn opening_camera(engine: &Engine) -> Camera {
    let (camera, scene) = (engine.camera(), engine.scene());
    if scene.viewpoint.is_some() || scene.player.is_some() {
        return camera;
    }
    let eye = DVec3::from(camera.eye);
    let target = aim::nearest_solid(&engine.world().model().tree, eye, DVec3::from(camera.target) - eye);
    target.map_or(camera, |target| Camera::new(camera.eye, target.into()))
}

/// The longest side of the standing world.
fn extent(engine: &Engine) -> i32 {
    IVec3::from(engine.extent().size()).max_element()
}

/// The voxels in a tenth of a metre.
fn scale(engine: &Engine) -> f64 {
    f64::from(0.1 / engine.world().settings().voxel_size)
}

fn opening_player(engine: &Engine) -> Player {
    let mut player = Player::new(opening_camera(engine), extent(engine).into());
    player.scale = scale(engine);
    let scene = engine.scene();
    player.set_walking(scene.player.as_ref().map_or(scene.cave.is_some(), |saved| saved.walking));
    if let Some(saved) = &scene.player {
        player.set_velocity(saved.velocity.into());
    }
    player
}
