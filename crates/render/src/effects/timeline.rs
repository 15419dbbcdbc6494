//! Copies of the effects at earlier moments, so that they go back and forth with the world.

use std::collections::VecDeque;
use std::sync::Arc;

use ejecta_octree::Octree;
use rand::rngs::Xoshiro256PlusPlus;

use super::Effects;

/// Moments are kept this many seconds apart, and for this many seconds.
const SPACING: f64 = 0.1;
const LENGTH: f64 = 31.0;

/// The oldest first. Each has no timeline and no scorch marks of its own.
#[derive(Clone, Debug, Default)]
pub(super) struct Timeline {
    moments: VecDeque<Arc<Effects>>,
    /// If the present has been sought among the moments, the generator as it was then. A new effect draws from it.
    sought: Option<Xoshiro256PlusPlus>,
}

impl Effects {
    /// Goes back by up to half a minute if `seconds` is negative, and else forward again, as far as it has gone back.
    /// [`advance`](Self::advance) then forgets what lay ahead.
    #[doc(alias("rewind", "scrub"))]
    pub fn seek(&mut self, seconds: f32, world: &Octree) {
        if self.timeline.sought.as_ref() != Some(&self.random) {
            self.forget_the_future();
            self.push_moment();
        }
        let (marks, timeline) = (std::mem::take(&mut self.marks), std::mem::take(&mut self.timeline));
        let end = timeline.moments.back().map_or(self.seconds, |last| last.seconds);
        let goal = (self.seconds + f64::from(seconds)).min(end);
        // Rounding must not keep a moment out of reach.
        let before = timeline.moments.iter().rfind(|moment| moment.seconds <= goal + 1e-4);
        let moment =
            before.map_or(Effects { seconds: goal, ..Effects::default() }, |moment| Effects::clone(moment));
        *self = Effects { marks, timeline, ..moment };
        self.pass((goal - self.seconds).max(0.0) as f32, world);
        (self.shake, self.timeline.sought) = (0.0, Some(self.random.clone()));
    }

    fn forget_the_future(&mut self) {
        if self.timeline.sought.take().is_some() {
            self.timeline.moments.retain(|moment| moment.seconds <= self.seconds);
        }
    }

    /// Keeps a copy if one is due, or if a blast has just begun: that is too brief to wait for the next.
    pub(super) fn keep_moment(&mut self) {
        self.forget_the_future();
        let (now, moments) = (self.seconds, &mut self.timeline.moments);
        while moments.get(1).is_some_and(|second| second.seconds < now - LENGTH) {
            moments.pop_front();
        }
        let is_due = moments.back().is_none_or(|last| now - last.seconds >= SPACING);
        if is_due || self.flashes.back().is_some_and(|flash| flash.age == 0.0) {
            self.push_moment();
        }
    }

    fn push_moment(&mut self) {
        let (marks, mut timeline) = (std::mem::take(&mut self.marks), std::mem::take(&mut self.timeline));
        timeline.moments.push_back(Arc::new(self.clone()));
        (self.marks, self.timeline) = (marks, timeline);
    }
}

#[cfg(test)]
mod tests {
    use ejecta_octree::Region;

    use super::*;

    #[test]
    fn a_blast_and_its_smoke_go_back_to_before_it_and_forth_again() {
        let (mut effects, world) = (Effects::default(), Octree::new(Region::new([0; 3], [32; 3])));
        let looks =
            |effects: &Effects| (effects.flashes.len(), effects.clouds.len(), effects.dust.extent().round());
        let mut seen = Vec::new();
        for tick in 0..1500 {
            if tick == 63 {
                effects.blast([0.0, 20.0, 0.0], 30.0);
                effects.dust([0.0, 20.0, 0.0], 60.0, [100; 3]);
            }
            effects.advance(1.0 / 60.0, &world);
            seen.push(looks(&effects));
        }
        let mut now = 1499;
        for goal in [64, 30, 400, 66, 1499_usize] {
            effects.seek((goal as f32 - now as f32) / 60.0, &world);
            let (then, again) = (seen[goal], looks(&effects));
            assert!(
                (then.0, then.1) == (again.0, again.1) && (then.2 - again.2).abs() <= 2.0,
                "{then:?} {again:?}"
            );
            now = goal;
        }
        assert!(seen[64].0 == 1 && seen[400].2 > seen[66].2 + 20.0 && seen[30] == (0, 0, 0.0));

        effects.seek(-1.0, &world);
        effects.blast([0.0; 3], 9.0);
        [-0.5, 0.5].into_iter().for_each(|seconds| effects.seek(seconds, &world));
        assert_eq!(effects.flashes.len(), 1);
    }
}
