//! The order of the passes in a tick.

use super::{Caches, World};
use crate::dynamics::{Dynamics, sleep};
use crate::history::{Kind, Present};
use crate::matter::Matter;
use crate::{Body, damage, fracture, joints, load, water};

/// The ticks from one [`Event::Slide`](crate::Event::Slide) of a body to the next.
const SLIDE_PERIOD: u64 = 6;

/// A part of a tick's work. See [`World::apply_observed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// Bombs fly, and they and charges go off.
    Bombs,
    /// The load solver works on damaged structures, and opens their cracks.
    Load,
    /// Water bears on bodies, and runs into them.
    Water,
    /// Contacts and joints are solved, and bodies move.
    Dynamics,
    /// Shards and joints take their loads, and those that are overloaded break off.
    Fracture,
    /// Islands fall asleep, and sleepers wake.
    Sleep,
    /// What the tick replaced goes into the history.
    History,
}

impl Pass {
    /// Every pass.
    pub const ALL: &[Self] =
        &[Self::Bombs, Self::Load, Self::Water, Self::Dynamics, Self::Fracture, Self::Sleep, Self::History];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bombs => "bombs",
            Self::Load => "load",
            Self::Water => "water",
            Self::Dynamics => "dynamics",
            Self::Fracture => "fracture",
            Self::Sleep => "sleep",
            Self::History => "history",
        }
    }
}

impl World {
    /// Whether a tick would move nothing.
    pub fn is_settled(&self) -> bool {
        let Present { matter, globals } = &self.present;
        !bodies_move(matter)
            && globals.bombs.is_empty()
            && matter.attachments().due_by(u64::MAX).next().is_none()
            && !load::has_work(&globals.load_queue, &matter.settings)
    }

    pub(super) fn run_ticks(&mut self, mut ticks: u32, finished: &mut dyn FnMut(Pass)) {
        while ticks > 0 {
            // Idle ticks too early to be rewound to need not be run one by one.
            let skipped = if self.is_settled() { ticks.saturating_sub(self.history.timeline + 1) } else { 0 };
            self.history.record(Kind::Tick, &mut self.present, |now| {
                tick(now, &mut self.caches, finished);
                now.globals.tick += u64::from(skipped);
            });
            finished(Pass::History);
            ticks -= skipped + 1;
        }
    }
}

fn bodies_move(matter: &Matter) -> bool {
    matter.settings.physics && matter.bodies().awake().len() > 0
}

fn tick(now: &mut Present, caches: &mut Caches, finished: &mut dyn FnMut(Pass)) {
    now.globals.tick += 1;
    damage::fly_bombs(&mut now.matter, &mut now.globals.bombs);
    caches.dispatch_notices(now);
    damage::fire_charges(&mut now.matter, now.globals.tick);
    caches.dispatch_notices(now);
    finished(Pass::Bombs);

    load::bear_loads(&mut now.matter, &mut now.globals.load_queue, &mut caches.analysis, now.globals.tick);
    caches.dispatch_notices(now);
    finished(Pass::Load);

    if bodies_move(&now.matter) {
        now.matter.update_as_built();
        let steps = now.matter.settings.steps_per_tick();
        (1..=steps).rev().for_each(|left| step(now, caches, left, finished));
    } else {
        hold_bodies(&mut now.matter);
    }
    now.matter.keep_body_budget();
    caches.dispatch_notices(now);
    if !bodies_move(&now.matter) && caches.dynamics.take().is_some() {
        (caches.standing_shards, caches.firm_bricks, caches.contact_points) = Default::default();
    }
}

/// `steps_left` of the tick counts this one.
fn step(now: &mut Present, caches: &mut Caches, steps_left: u32, finished: &mut dyn FnMut(Pass)) {
    let Present { matter, globals } = now;
    sleep::wake_beside_movers(matter);
    finished(Pass::Sleep);

    let (buoyancy, filling) = water::immerse(matter);
    finished(Pass::Water);

    let dynamics = caches.dynamics.get_or_insert_with(|| Box::new(Dynamics::new(&matter.settings)));
    dynamics.handled.append(&mut caches.shoved);
    let mut step = dynamics.step(matter, &buoyancy, steps_left);
    let floaters = damage::floaters_met(&mut step, &mut caches.firm_bricks, matter);
    damage::knock_loose(matter, &floaters);
    step.impacts(matter).into_iter().for_each(|impact| matter.outbox.emit(impact));
    if steps_left == 1 && globals.tick.is_multiple_of(SLIDE_PERIOD) {
        step.slides(matter).into_iter().for_each(|slide| matter.outbox.emit(slide));
    }
    caches.contact_points = step.contacts.iter().map(|contact| contact.point.into()).collect();
    finished(Pass::Dynamics);

    let mut breaks =
        fracture::overload(&mut step, &mut globals.shard_loads, &mut caches.standing_shards, matter);
    joints::bear_forces(matter, &step);
    finished(Pass::Fracture);

    step.commit(matter, steps_left == matter.settings.steps_per_tick());
    finished(Pass::Dynamics);

    if steps_left == 1 {
        breaks.extend(fracture::creep(&globals.shard_loads, matter, globals.tick));
        let fell_asleep = sleep::put_to_sleep(matter, &step, globals.tick);
        load::record_resting_loads(matter, &mut globals.load_queue, &step, &fell_asleep);
    }
    sleep::wake_pressed(matter, &step);
    // A hull settles too slowly to be seen as moving, by its own clock of sleep or by its cargo's.
    filling.into_iter().for_each(|hull| sleep::wake_near(matter, hull));
    finished(Pass::Sleep);

    fracture::break_off(matter, breaks);
    caches.dispatch_notices(now);
    finished(Pass::Fracture);
}

/// With physics off, bodies must not be drawn between two poses.
fn hold_bodies(matter: &mut Matter) {
    let moved = matter.bodies().awake().filter(|body| body.motion.previous_pose != body.motion.pose);
    for id in moved.map(Body::id).collect::<Vec<_>>() {
        matter.update_body(id, |body, _| body.motion.previous_pose = body.motion.pose);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pass_is_listed_at_its_own_number() {
        assert!(Pass::ALL.iter().enumerate().all(|(index, &pass)| pass as usize == index));
        assert_eq!(Pass::ALL.last(), Some(&Pass::History));
    }
}
