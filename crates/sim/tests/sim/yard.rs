//! Short ways to build a world and to act on it.

use ejecta_formats::save::{self, Save};
use ejecta_formats::script::{self, Line};
use ejecta_octree::{Entry, Material, Model};
use ejecta_sim::{Body, Command, Outcome, Settings, Tool, World};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) type Random = Xoshiro256PlusPlus;

pub(crate) fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Pieces fall, but nothing breaks under load.
pub(crate) fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.collapse = false;
    settings
}

pub(crate) fn empty_world() -> World {
    World::new(Model::default(), settings()).unwrap()
}

/// With the default settings, so the load solver is at work.
pub(crate) fn world_of(model: Model) -> World {
    World::new(model, Settings::default()).unwrap()
}

pub(crate) fn entry(material: Material) -> Entry {
    Entry::new(material.default_colour(), material)
}

pub(crate) trait Act {
    fn run(&mut self, command: Command) -> Outcome;
    fn play(&mut self, script: &str);
    fn build(&mut self, a: [i32; 3], b: [i32; 3], material: Material);
    fn clear(&mut self, a: [i32; 3], b: [i32; 3]) -> Outcome;
    fn shoot(&mut self, tool: Tool, origin: [f64; 3], direction: [f64; 3], radius: u32) -> Outcome;
    /// Builds a box in the air, and frees it by taking away a voxel under its corner.
    fn drop_box(&mut self, min: [i32; 3], max: [i32; 3], material: Material);
    /// Steps until nothing moves, which must be within so many seconds.
    fn settle(&mut self, seconds: u32);
    /// Standing, loose and removed voxels together.
    fn all_voxels(&self) -> u64;
    fn standing(&self) -> u64;
    fn only_body(&self) -> &Body;
    /// The voxels of the largest body.
    fn largest(&self) -> u64;
}

impl Act for World {
    fn run(&mut self, command: Command) -> Outcome {
        self.apply(&command).unwrap()
    }

    fn play(&mut self, script: &str) {
        for statement in script::parse(script.as_bytes()).unwrap() {
            let Line::Command(command) = statement.line else { panic!("not a command") };
            self.run(command);
        }
    }

    fn build(&mut self, a: [i32; 3], b: [i32; 3], material: Material) {
        self.run(Command::Box { corners: [a, b], fill: Some(entry(material)) });
    }

    fn clear(&mut self, a: [i32; 3], b: [i32; 3]) -> Outcome {
        self.run(Command::Box { corners: [a, b], fill: None })
    }

    fn shoot(&mut self, tool: Tool, origin: [f64; 3], direction: [f64; 3], radius: u32) -> Outcome {
        self.run(Command::Shoot { tool, origin, direction, radius })
    }

    fn drop_box(&mut self, min: [i32; 3], max: [i32; 3], material: Material) {
        let peg = [min[0], min[1] - 1, min[2]];
        self.build(min, max, material);
        self.build(peg, peg, material);
        self.clear(peg, peg);
    }

    #[track_caller]
    fn settle(&mut self, seconds: u32) {
        for _ in 0..seconds * 60 {
            if self.is_settled() {
                return;
            }
            self.run(Command::Step(1));
        }
        assert!(self.is_settled(), "still moving after {seconds} s: {:?}", self.counters());
    }

    fn all_voxels(&self) -> u64 {
        self.model().tree.voxel_count() + self.counters().body_voxels + self.counters().removed_voxels
    }

    fn standing(&self) -> u64 {
        self.model().tree.voxel_count()
    }

    fn largest(&self) -> u64 {
        self.bodies().map(Body::voxel_count).max().unwrap_or(0)
    }

    #[track_caller]
    fn only_body(&self) -> &Body {
        assert_eq!(self.bodies().len(), 1);
        self.bodies().next().unwrap()
    }
}

/// A world that has played a script, with the default settings.
pub(crate) fn played(script: &str) -> World {
    let mut world = world_of(Model::default());
    world.play(script);
    world
}

/// The world that a save of this one opens as.
pub(crate) fn reopened(world: &World) -> World {
    let mut bytes = Vec::new();
    save::write(&mut bytes, &Save::new(world.state())).unwrap();
    World::from_state(save::read(&bytes).unwrap().state).unwrap()
}

/// Walls, beams and lumps of every material, many of them floating, around the origin.
pub(crate) fn jumble(random: &mut Random, settings: Settings) -> World {
    let mut world = World::new(Model::default(), settings.clone()).unwrap();
    for _ in 0..45 {
        let corner = place(random);
        let size = [0; 3].map(|_| {
            if random.random_bool(0.5) { random.random_range(0..3) } else { random.random_range(3..26) }
        });
        let material = if random.random_bool(0.03) {
            Material::Bedrock
        } else {
            Material::ALL[random.random_range(0..7)]
        };
        world.build(corner, std::array::from_fn(|axis| corner[axis] - size[axis]), material);
    }
    World::new(world.model().clone(), settings).unwrap()
}

/// A voxel within a jumble.
pub(crate) fn place(random: &mut Random) -> [i32; 3] {
    [random.random_range(-15..35), random.random_range(0..50), random.random_range(-15..35)]
}

/// A command that removes voxels from a jumble.
pub(crate) fn damage(random: &mut Random) -> Command {
    let (centre, radius) = (place(random), random.random_range(0..11));
    let origin = [random.random_range(-60.0..60.0), random.random_range(5.0..80.0), -60.0];
    let direction = std::array::from_fn(|axis| f64::from(centre[axis]) - origin[axis]);
    match random.random_range(0..6) {
        0 => Command::Ball { centre, radius, fill: None },
        1 => Command::Box { corners: [centre, centre.map(|c| c - random.random_range(0..20))], fill: None },
        2 => Command::Blast { centre, radius },
        tool => Command::Shoot { tool: Tool::ALL[tool - 3], origin, direction, radius },
    }
}
