//! Every voxel of a world, standing or loose, and the only ways to add, move or remove one.
//!
//! Each way keeps the count of voxels, keeps what it replaces for the [history](crate::history), and posts a
//! [`Notice`], which is how every cache hears of it.

mod anchors;
mod as_built;
mod outbox;
mod soot;
mod structures;
mod undo;

use std::sync::{Arc, OnceLock};

use ejecta_octree::{Changes, Edit, Entry, Id, Model, Palette, Region};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub(crate) use self::as_built::AsBuilt;
pub(crate) use self::outbox::{Change, Notice, Outbox};
pub(crate) use self::soot::Scorches;
pub use self::soot::{MAX_SCORCHES, Scorch};
use self::undo::Replaced;
pub(crate) use self::undo::Undo;
use crate::attachment::Attachments;
use crate::body::{Bodies, Motion, Solid};
use crate::geometry::{Aabb, Cut};
use crate::shard::{Condition, Cracks};
use crate::{Body, BodyId, Event, Settings};

#[derive(Clone, Copy)]
pub(crate) struct Counts {
    pub removed_voxels: u64,
    pub next_body: u64,
    pub next_attachment: u64,
}

pub(crate) struct Matter {
    pub settings: Settings,
    pub outbox: Outbox,
    /// Shared with snapshots, until the next edit.
    standing: Arc<Model>,
    /// That of `standing`, found when first asked for after an edit.
    checksum: OnceLock<u64>,
    cracks: Arc<Cracks>,
    as_built: Arc<AsBuilt>,
    /// The marks on `standing`.
    scorches: Scorches,
    bodies: Bodies,
    attachments: Arc<Attachments>,
    counts: Counts,
    /// What the edit or tick under way has replaced.
    replaced: Replaced,
}

impl Matter {
    pub(crate) fn new(
        settings: Settings,
        (standing, cracks, scorches): (Model, Cracks, Scorches),
        as_built: AsBuilt,
        mut bodies: Bodies,
        attachments: Attachments,
        counts: Counts,
    ) -> Self {
        let mut outbox = Outbox::default();
        bodies.iter().for_each(|body| outbox.notify(Notice::added(body)));
        bodies.take_journal();
        let (standing, cracks, as_built) = (Arc::new(standing), Arc::new(cracks), Arc::new(as_built));
        let ((checksum, replaced), attachments) = (Default::default(), Arc::new(attachments));
        Self {
            settings,
            outbox,
            standing,
            checksum,
            cracks,
            as_built,
            scorches,
            bodies,
            attachments,
            counts,
            replaced,
        }
    }

    /// A copy for reading, which shares all voxels. Its cost follows the number of bodies.
    pub(crate) fn share(&self) -> Self {
        Self {
            settings: self.settings.clone(),
            outbox: Outbox::default(),
            standing: self.standing.clone(),
            checksum: self.checksum.clone(),
            cracks: self.cracks.clone(),
            as_built: self.as_built.clone(),
            scorches: self.scorches.clone(),
            bodies: self.bodies.clone(),
            attachments: self.attachments.clone(),
            counts: self.counts,
            replaced: Replaced::default(),
        }
    }

    pub(crate) fn standing_checksum(&self) -> u64 {
        *self.checksum.get_or_init(|| self.standing.checksum())
    }

    pub(crate) fn standing(&self) -> &Model {
        &self.standing
    }

    /// The cracks of the standing world.
    pub(crate) fn cracks(&self) -> &Cracks {
        &self.cracks
    }

    pub(crate) fn as_built(&self) -> &Arc<AsBuilt> {
        &self.as_built
    }

    pub(crate) fn bodies(&self) -> &Bodies {
        &self.bodies
    }

    pub(crate) fn counts(&self) -> Counts {
        self.counts
    }

    /// The model of a body, or with `None` the standing one, and how it moves.
    pub(crate) fn volume(&self, body: Option<BodyId>) -> Option<(&Model, Motion)> {
        match body {
            Some(id) => self.bodies.get(id).map(|body| (body.model(), body.motion)),
            None => Some((&self.standing, Motion::STILL)),
        }
    }

    /// A voxel of a body, or with `None` of the standing world.
    pub(crate) fn entry(&self, body: Option<BodyId>, voxel: [i32; 3]) -> Option<Entry> {
        self.volume(body).and_then(|(model, _)| model.palette.get(model.tree.get(voxel)))
    }

    /// Random numbers that follow from the state alone, so that no generator has to be saved.
    pub(crate) fn random(&self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.counts.next_body.rotate_left(32) ^ self.counts.removed_voxels)
    }

    /// Counts memory that only the history will hold once the edit or tick under way ends.
    pub(crate) fn retain_bytes(&mut self, bytes: usize) {
        self.replaced.bytes += bytes;
    }

    /// Brings the world as built up to date with all building.
    pub(crate) fn update_as_built(&mut self) {
        if !self.as_built.is_up_to_date() {
            self.replaced.bytes += Arc::make_mut(&mut self.as_built).update(&self.standing);
        }
    }

    /// Adds standing voxels, all within `bounds`.
    pub(crate) fn build(&mut self, bounds: Region, place: impl FnOnce(&mut Edit<'_>, &mut Palette)) {
        let old_palette = self.standing.palette.clone();
        let meshes = self.edit_standing(place);
        self.count_as_built(bounds);
        let change = Change::Built { palette_changed: self.standing.palette != old_palette };
        self.outbox.notify(Notice { body: None, bounds: bounds.into(), change, meshes });
    }

    /// Takes out standing voxels, which leaves those beside them in `condition`. The caller accounts for them.
    pub(crate) fn damage_standing(&mut self, cut: &Cut, condition: Condition) {
        let Some(bounds) = cut.bounds() else { return };
        if !self.settings.physics {
            // Carving with physics off is sculpting: the result counts as built.
            return self.build(bounds, |edit, _| cut.carve(edit));
        }
        self.update_as_built();
        Arc::make_mut(&mut self.cracks).weaken_beside(cut, condition, &mut self.replaced.cracks);
        let meshes = self.edit_standing(|edit, _| cut.carve(edit));
        self.outbox.notify(Notice { body: None, bounds: bounds.into(), change: Change::Damaged, meshes });
    }

    /// Takes out standing pieces that nothing holds. The caller accounts for them.
    pub(crate) fn loosen_standing(&mut self, pieces: &[Cut]) {
        let Some(bounds) = pieces.iter().filter_map(Cut::bounds).reduce(Region::union) else { return };
        let meshes = self.edit_standing(|edit, _| pieces.iter().for_each(|piece| piece.carve(edit)));
        self.outbox.notify(Notice { body: None, bounds: bounds.into(), change: Change::Loosened, meshes });
    }

    fn count_as_built(&mut self, bounds: Region) {
        Arc::make_mut(&mut self.cracks).mend(bounds, &mut self.replaced.cracks);
        if self.as_built.has_damage() {
            self.replaced.bytes += Arc::make_mut(&mut self.as_built).note_building(bounds);
        }
    }

    fn edit_standing(&mut self, change: impl FnOnce(&mut Edit<'_>, &mut Palette)) -> Changes {
        self.checksum.take();
        let Model { tree, palette, .. } = Arc::make_mut(&mut self.standing);
        let mut edit = tree.recorded_edit();
        change(&mut edit, palette);
        let (changes, patch) = edit.finish_with_patch();
        if !patch.is_empty() {
            self.replaced.bytes += patch.nominal_bytes() as usize;
            self.replaced.patches.push(patch);
        }
        changes
    }

    /// Makes a body of voxels that have left `parent`, or the standing world. It moves on as they did.
    pub(crate) fn add_body(&mut self, solid: Arc<Solid>, parent: Option<BodyId>, motion: &Motion) -> BodyId {
        self.pass_anchors_on(parent, BodyId(self.counts.next_body), &solid);
        let scorches = self.scorches_within(parent, solid.bounds);
        self.insert_body(Body { scorches, ..Body::new(BodyId(self.counts.next_body), solid, motion) }, parent)
    }

    /// Makes a body of voxels that were not in the world, where their coordinates say.
    pub(crate) fn add_new_body(&mut self, solid: Arc<Solid>) -> BodyId {
        self.insert_body(Body::new(BodyId(self.counts.next_body), solid, &Motion::STILL), None)
    }

    fn insert_body(&mut self, body: Body, parent: Option<BodyId>) -> BodyId {
        self.counts.next_body += 1;
        self.outbox.notify(Notice::added(&body));
        self.outbox.emit(match parent {
            Some(parent) => Event::BodySplit { body: parent, piece: body.id },
            None => Event::BodyMade { body: body.id },
        });
        let id = body.id;
        self.bodies.set(id, Some(body));
        id
    }

    /// Changes how a body moves or rests, if it exists. Its voxels must stay as they are.
    pub(crate) fn update_body(&mut self, id: BodyId, change: impl FnOnce(&mut Body, &Settings)) {
        self.bodies.update(id, |body| change(body, &self.settings));
    }

    /// Gives a body what is left of it after it lost voxels within `lost`. The caller accounts for those.
    pub(crate) fn reshape_body(&mut self, id: BodyId, rest: Arc<Solid>, lost: Region, meshes: Changes) {
        self.bodies.update(id, |body| {
            body.wake();
            body.reshape(rest);
            let bounds = body.pose().enclose(lost);
            self.outbox.notify(Notice { body: Some(id), bounds, change: Change::Damaged, meshes });
        });
    }

    /// Removes a body. The caller accounts for its voxels.
    pub(crate) fn remove_body(&mut self, id: BodyId) -> Option<Body> {
        let body = self.bodies.set(id, None)?;
        self.replaced.bytes += body.model().tree.nominal_bytes() as usize;
        self.outbox.notify(Notice::gone(&body));
        self.outbox.emit(Event::BodyRetired { body: id });
        Some(body)
    }

    /// Removes a body, and counts its voxels as destroyed.
    pub(crate) fn destroy_body(&mut self, id: BodyId) {
        let Some(Body { solid, motion, .. }) = self.remove_body(id) else { return };
        let counts = solid.model.tree.census();
        let census: Vec<_> = solid.model.palette.iter().map(|(id, _)| (id, counts[id.index()])).collect();
        self.count_destroyed(&census, solid.bounds, &solid.model.palette, &motion);
    }

    /// The same, with no chips.
    pub(crate) fn discard_body(&mut self, id: BodyId) {
        self.counts.removed_voxels += self.remove_body(id).map_or(0, |body| body.voxel_count());
    }

    /// Destroys the smallest bodies that are not protected, sleeping ones first, until the rest are within the budget.
    pub(crate) fn keep_body_budget(&mut self) {
        let excess = self.bodies.iter().len().saturating_sub(self.settings.body_budget as usize);
        if excess > 0 {
            let mortal = self.bodies.iter().filter(|body| !body.protection.from_budget);
            let mut ranked: Vec<_> = mortal.map(|b| (b.is_awake(), b.voxel_count(), b.id)).collect();
            if excess < ranked.len() {
                ranked.select_nth_unstable(excess);
                ranked.truncate(excess);
            }
            ranked.sort_unstable();
            ranked.into_iter().for_each(|(.., id)| self.destroy_body(id));
        }
    }

    /// Counts the voxels of a cut as destroyed.
    pub(crate) fn count_cut(&mut self, cut: &Cut, palette: &Palette, owner: &Motion) {
        if let Some(bounds) = cut.bounds() {
            self.count_destroyed(cut.census(), bounds, palette, owner);
        }
    }

    /// The one place where voxels are counted as removed. `bounds` are in the owner's model.
    pub(crate) fn count_destroyed(
        &mut self,
        census: &[(Id, u64)],
        bounds: Region,
        palette: &Palette,
        owner: &Motion,
    ) {
        let bounds = Aabb::from(bounds);
        let centre = owner.pose.to_world(bounds.centre());
        let (radius, velocity) = (bounds.half_size().max_element() as f32, owner.velocity_at(centre).into());
        for &(id, voxels) in census.iter().filter(|(_, voxels)| *voxels > 0) {
            self.counts.removed_voxels += voxels;
            if let Some(entry) = palette.get(id) {
                self.outbox.outcome.removed.add(entry.material, voxels);
                self.outbox.emit(Event::Chips {
                    centre: centre.as_vec3().into(),
                    radius,
                    velocity,
                    entry,
                    voxels,
                });
            }
        }
    }
}
