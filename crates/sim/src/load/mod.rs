//! Breaks what damage has left overloaded.
//!
//! ```text
//! damage -> record -> study: graph -> grain -> frame -> system -> seams -> dust, then cracks -> damage
//! ```
//! An edit only notes where it struck. Ticks then advance one [`study`] of those places, by a counted amount
//! of work each. The study is a cache: the record keeps its sites until it ends, so that after an undo or a save it
//! simply starts again.

mod block;
mod bond;
mod cracks;
mod footing;
mod frame;
mod grain;
mod graph;
mod meter;
mod pace;
mod record;
mod sets;
mod sites;
mod study;
mod survey;
mod system;
#[cfg(test)]
mod textbook;

use std::pin::Pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use ejecta_octree::Region;

use self::meter::Meter;
pub(crate) use self::pace::Pace;
pub(crate) use self::record::Record;
pub use self::record::{Crack, LoadState};
use self::study::Subject;
pub use self::survey::LoadSurvey;
use crate::World;

/// A study under way.
pub(crate) struct Study {
    work: Pin<Box<dyn Future<Output = ()> + Send>>,
    meter: Meter,
    seams: Receiver<Region>,
}

impl World {
    /// Call before the standing voxels within `bounds` are removed.
    pub(crate) fn note_damage(&mut self, bounds: Region) {
        if self.settings.physics {
            let record = Arc::make_mut(&mut self.ledger.load);
            let bytes = record.catch_up(&self.model) + record.note_damage(bounds);
            self.history.retain_bytes(bytes);
        } else {
            // Carving with physics off is sculpting: the result counts as built.
            self.note_building(bounds);
        }
    }

    pub(crate) fn note_building(&mut self, bounds: Region) {
        if self.ledger.load.has_damage() {
            let bytes = Arc::make_mut(&mut self.ledger.load).note_building(bounds);
            self.history.retain_bytes(bytes);
        }
    }

    /// Call after an edit that has removed something.
    pub(crate) fn note_shot(&mut self) {
        self.ledger.pace.note_edit();
        if self.study.is_some() && self.ledger.load.is_study_overtaken() {
            self.study = None;
            Arc::make_mut(&mut self.ledger.load).put_off_study();
        }
    }

    /// Whether ticks have damage to study or cracks to open.
    pub(crate) fn is_bearing_loads(&self) -> bool {
        self.settings.physics && self.settings.collapse && self.ledger.load.has_work()
    }

    /// A tick's share of the work.
    pub(crate) fn bear_loads(&mut self) {
        let budget = self.ledger.pace.next_budget(self.bodies.awake().len());
        if self.is_bearing_loads() {
            self.open_cracks();
            self.advance_study(budget);
        }
    }

    fn advance_study(&mut self, budget: usize) {
        if self.study.is_none() && self.ledger.load.is_due_for_study() {
            let record = Arc::make_mut(&mut self.ledger.load);
            self.history.retain_bytes(record.catch_up(&self.model));
            let (sender, seams) = mpsc::channel();
            let subject = Subject::new(&self.model, record, &self.settings);
            let meter = Meter::default();
            let sites = record.begin_study(self.ledger.pace.is_player_waiting());
            let work = Box::pin(subject.study(sites, sender, meter.clone()));
            self.study = Some(Study { work, meter, seams });
        }
        let Some(study) = &mut self.study else { return };
        let is_done = study.meter.advance(study.work.as_mut(), budget).is_ready();
        let seams: Vec<_> = study.seams.try_iter().collect();
        if is_done {
            self.study = None;
            Arc::make_mut(&mut self.ledger.load).end_study();
        }
        seams.into_iter().for_each(|seam| self.warn_of_crack(seam));
    }
}
