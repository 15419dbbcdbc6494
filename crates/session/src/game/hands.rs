//! What the player does besides using a tool: grabbing, carrying, throwing, pushing, and working the charges.

use anyhow::Result;
use ejecta_formats::script::Line;
use ejecta_sim::{Command, JointKind, MAX_DELAY};
use glam::DVec3;

use super::Game;
use super::aim::Aim;
use super::tools::Tool;

/// Voxels a second.
const THROWING_SPEED: f64 = 200.0;
/// A notch of the wheel moves what is held by this factor, but no nearer than so many voxels.
const REACH_STEP: f64 = 1.2;
const LEAST_REACH: f64 = 12.0;
/// A notch of the wheel changes a charge's delay by a tenth of a second.
const DELAY_STEP: i32 = 6;
/// A build with more doors than this keeps the others shut.
const MOST_DOORS: usize = 200;

impl Game {
    /// Lets the doors of a build swing. That is done by script lines, so that the recording has it.
    pub(crate) fn hang_doors(&mut self) -> Result<()> {
        let kind = JointKind::Hinge { axis: [0.0, 1.0, 0.0], limits: Some([-95.0, 95.0]) };
        for &(corners, hinges) in self.engine.scene().doors.clone().iter().take(MOST_DOORS) {
            self.steer(Command::Loosen { corners })?;
            hinges
                .iter()
                .try_for_each(|&voxels| self.steer(Command::Join { voxels, kind, strength: None }))?;
        }
        Ok(())
    }

    pub fn is_holding(&self) -> bool {
        self.reach.is_some()
    }

    /// Takes hold of the body under the crosshair. Returns whether there is one.
    pub(crate) fn grab(&mut self) -> Result<bool> {
        let (origin, direction) = self.player.ray();
        let target = Aim::cast(self.engine.world(), origin, direction).target;
        let Some(target) = target.filter(|target| target.is_loose) else { return Ok(false) };
        self.record_view()?;
        self.trigger.release();
        self.reach = Some(target.point.distance(origin));
        self.revision += 1;
        self.steer(Command::Grab { origin: origin.into(), direction: direction.into() }).map(|()| true)
    }

    pub(super) fn throw(&mut self) -> Result<()> {
        self.reach = None;
        let velocity = self.player.ray().1 * THROWING_SPEED + self.player.velocity();
        self.steer(Command::Release(Some(velocity.into())))
    }

    /// Keeps the world's hand in step with the button, which an undo, a rewind or a save may have parted it from.
    pub(super) fn keep_hold(&mut self, is_button_down: bool) -> Result<()> {
        let has_hold = (self.engine.unanswered() == 0).then(|| self.engine.world().hand().is_some());
        match (self.reach, has_hold) {
            (Some(_), Some(false)) => self.reach = None,
            (Some(_), _) if is_button_down => {}
            (Some(_), _) | (None, Some(true)) => {
                self.reach = None;
                self.steer(Command::Release(None))?;
            }
            (None, _) => {}
        }
        Ok(())
    }

    /// Before a tick: pulls what is held to the crosshair, and pushes what the player walks into.
    pub(super) fn use_hands(&mut self) -> Result<()> {
        let (origin, direction) = self.player.ray();
        let target = self.reach.map(|reach| (origin + direction * reach).to_array());
        let carry =
            target.filter(|&target| self.engine.world().hand().is_none_or(|hand| hand.target != target));
        carry
            .map(Command::Carry)
            .into_iter()
            .chain(self.player.shove())
            .try_for_each(|command| self.steer(command))
    }

    /// The wheel moves what is held, times the charge under the crosshair, or else works on the tool.
    pub(crate) fn turn_wheel(&mut self, notches: i32) -> Result<()> {
        let world = self.engine.world();
        match (&mut self.reach, self.toolbox.tool) {
            (Some(reach), _) => {
                *reach =
                    (*reach * REACH_STEP.powi(notches.clamp(-8, 8))).clamp(LEAST_REACH, super::aim::REACH)
            }
            (None, Tool::Blueprint) => self.blueprints.turn(notches),
            (None, Tool::Charge) if let Some(charge) = self.aim.charge(world) => {
                // The world may not show the last notch yet.
                let delay = if self.engine.unanswered() > 0 { self.toolbox.delay } else { charge.delay };
                self.toolbox.delay =
                    delay.saturating_add_signed(notches.saturating_mul(DELAY_STEP)).min(MAX_DELAY);
                let at = DVec3::from(world.locate(&charge.anchor)).floor().as_ivec3().into();
                self.revision += 1;
                self.steer(Command::SetDelay { at, delay: self.toolbox.delay })?;
            }
            (None, _) => self.toolbox.resize(notches),
        }
        Ok(())
    }

    /// Sets off the charges, as a press of its own. Returns whether any was waiting.
    pub(crate) fn detonate(&mut self) -> Result<bool> {
        if self.engine.unanswered() == 0 && self.engine.world().charges().all(|charge| charge.due.is_some()) {
            return Ok(false);
        }
        self.record_view()?;
        self.fresh_press = true;
        self.edit(&Line::Command(Command::Detonate)).map(|()| true)
    }

    fn steer(&mut self, command: Command) -> Result<()> {
        self.engine.send(&Line::Command(command), false)
    }
}
