//! The parts of a scene that move: loose things, and the hinges and ropes that hold them.

use ejecta_octree::{Id, Model, Octree, Orientation, Palette};

#[derive(Clone, Debug, Default)]
pub(crate) struct Rigging {
    pub(crate) bodies: Vec<Octree>,
    pub(crate) joints: Vec<([[i32; 3]; 2], Fastening)>,
    /// The voxels that stand for the ropes in a model that has no physics.
    pub(crate) cords: Vec<[i32; 3]>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "sim"), expect(dead_code))]
pub(crate) enum Fastening {
    /// A door's hinge, about the vertical.
    Hinge,
    /// A rope that is this much longer than its span.
    Rope { slack: f64 },
}

impl Rigging {
    /// The standing voxels with the bodies in them, and a line of `cord` for each rope.
    pub(crate) fn flatten(&mut self, mut tree: Octree, palette: Palette, cord: Id) -> Model {
        let mut edit = tree.edit();
        self.bodies.iter().for_each(|body| edit.paste(body, [0; 3], Orientation::default(), &same_ids()));
        edit.finish();
        let ropes = self.joints.iter().filter(|(_, fastening)| matches!(fastening, Fastening::Rope { .. }));
        let cords = ropes.flat_map(|&([from, to], _)| crate::canvas::line(from, to));
        self.cords = cords.filter(|&voxel| voxel[1] >= 0 && !tree.get(voxel).is_solid()).collect();
        self.fill_cords(&mut tree, cord);
        Model::new(tree, palette)
    }

    fn fill_cords(&self, tree: &mut Octree, id: Id) {
        let mut edit = tree.edit();
        self.cords.iter().for_each(|&voxel| edit.fill(&ejecta_octree::Region::between(voxel, voxel), id));
        edit.finish();
    }
}

/// The same voxels in a tree that is no larger than they are.
pub(crate) fn shrunk(tree: &Octree) -> Option<Octree> {
    let mut small = Octree::new(tree.bounding_box()?);
    let mut edit = small.edit();
    edit.paste(tree, [0; 3], Orientation::default(), &same_ids());
    edit.finish();
    Some(small)
}

fn same_ids() -> [Id; 256] {
    std::array::from_fn(|id| Id::new(id as u8))
}

#[cfg(feature = "sim")]
impl crate::Scene {
    /// The scene as a world, with its water and its switch for physics. Its loose things lie asleep, and its hinges and
    /// ropes are joints. Give it to [`World::from_state`](ejecta_sim::World::from_state).
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn state(&self, mut settings: ejecta_sim::Settings) -> Result<ejecta_sim::State, ejecta_sim::Error> {
        use ejecta_octree::Block;
        use ejecta_sim::{Command, JointKind, State, World};

        /// How far a door opens either way, in degrees.
        const SWING: f32 = 95.0;

        (settings.physics, settings.water_level) = (self.physics, self.water_level);
        let (mut state, rigging) = (State::new(self.model.clone(), settings), &self.rigging);
        if rigging.bodies.is_empty() {
            return Ok(state);
        }
        rigging.fill_cords(&mut state.model.tree, Id::EMPTY);
        for body in &rigging.bodies {
            let mut edit = state.model.tree.edit();
            body.blocks(body.bounds(), |block| match block {
                Block::Leaf(key, _) => edit.fill(&key.region(), Id::EMPTY),
                Block::Brick(key, brick) => edit.fill_mask(key.origin(), &brick.occupancy(), Id::EMPTY),
            });
            edit.finish();
            state.add_sleeper(Model::new(body.clone(), self.model.palette.clone()));
        }
        let mut world = World::from_state(state)?;
        for &(voxels @ [from, to], fastening) in &rigging.joints {
            let span = (0..3).map(|axis| f64::from((to[axis] - from[axis]).pow(2))).sum::<f64>().sqrt();
            let kind = match fastening {
                Fastening::Hinge => JointKind::Hinge { axis: [0.0, 1.0, 0.0], limits: Some([-SWING, SWING]) },
                Fastening::Rope { slack } => JointKind::Rope { length: Some(span + slack) },
            };
            world.apply(&Command::Join { voxels, kind, strength: None })?;
        }
        let mut state = world.state();
        state.bodies.iter_mut().for_each(|body| body.rest.asleep = true);
        Ok(state)
    }
}
