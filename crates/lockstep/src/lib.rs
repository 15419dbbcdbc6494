//! Collapses whose hashes every platform must agree on.
//!
//! `hashes.txt` has a line for every 60 ticks of each. This crate's test compares the machine that runs it with that
//! file, and `scripts/lockstep` does the same for WebAssembly under Node. After a change to the physics, write the file
//! again with `cargo run -p ejecta-lockstep > crates/lockstep/hashes.txt`.

use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use ejecta_octree::Orientation;
use ejecta_scenes::{Scene, SceneName};
use ejecta_sim::{Command, Settings, TICKS_PER_SECOND, Tool, World};

/// A scene, and the commands that are given before each second of it.
struct Collapse {
    name: &'static str,
    scene: &'static str,
    settings: Settings,
    seconds: Vec<Vec<Command>>,
}

impl Collapse {
    fn new(name: &'static str, scene: &'static str, seconds: usize, mut commands: Vec<Vec<Command>>) -> Self {
        commands.resize(seconds, Vec::new());
        Self { name, scene, settings: Settings::default(), seconds: commands }
    }

    fn play(&self, table: &mut String) {
        let state = build(self.scene).state(self.settings.clone());
        let mut world = state.and_then(World::from_state).expect("the settings are valid");
        for commands in &self.seconds {
            for command in commands.iter().chain([&Command::Step(TICKS_PER_SECOND)]) {
                world.apply(command).expect("the commands are valid");
            }
            let (hash, checksum, history) = (world.content_hash(), world.checksum(), world.history_bytes());
            let (name, tick, bodies) = (self.name, world.tick(), world.bodies().len());
            _ = writeln!(table, "{name} {tick} {bodies} {hash:016x} {checksum:016x} {history}");
        }
    }
}

fn build(scene: &str) -> Scene {
    scene.parse::<SceneName>().and_then(|name| name.build_on(1)).expect("the scene is built in")
}

fn clear(bottom: i32, top: i32) -> Command {
    Command::Box { corners: [[-500, bottom, -500], [900, top, 900]], fill: None }
}

fn rocket(origin: [f64; 3], direction: [f64; 3]) -> Command {
    Command::Shoot { tool: Tool::Rocket, origin, direction, radius: 16 }
}

fn collapses() -> Vec<Collapse> {
    use Command::{Blast, Redo, Resync, Rewind, Stamp, Step, Throw, Undo};
    let chimney = vec![
        rocket([520.0, 90.0, 122.0], [1.0, 0.0, -0.18]),
        Step(14),
        rocket([520.0, 90.0, 130.0], [1.0, 0.0, -0.14]),
    ];
    let orientation = Orientation { turns: 1, mirror: true };
    let tower = Stamp { model: Arc::new(build("tower").model), at: [30, 140, 30], orientation };
    let bombs = (0..12)
        .map(|index| Throw { origin: [20.0, 150.0, 20.0], velocity: [7.0 * f64::from(index), 9.0, 31.0] });
    let travels = vec![vec![clear(6, 36)], vec![Resync], vec![Rewind(45)], vec![Undo, Redo]];
    let mut on_the_moon = Collapse::new("moon", "tower", 10, vec![vec![clear(6, 66)]]);
    (on_the_moon.settings.gravity, on_the_moon.settings.voxel_size) = (1.62, 0.7);
    // A rope is shot and a ball swings, a barge sinks, a door is pulled open, and a charge goes off on the barge.
    let rigging = vec![
        rocket([551.0, 118.0, 200.0], [0.0, 0.0, -1.0]),
        rocket([430.0, 36.0, 410.0], [0.0, 0.0, -1.0]),
        Command::Grab { origin: [434.0, 58.0, 230.0], direction: [0.0, 0.0, -1.0] },
        Command::Carry([426.0, 58.0, 220.0]),
        Command::Charge { at: [480, 44, 340], radius: 9, delay: 100 },
        Command::Detonate,
    ];
    vec![
        Collapse::new("castle", "castle", 4, vec![vec![clear(6, 36)]]),
        Collapse::new("tower", "tower", 8, vec![vec![clear(6, 36)]]),
        Collapse::new("house-through-time", "house", 6, travels),
        Collapse::new(
            "tower-on-house",
            "house",
            4,
            vec![vec![tower, Blast { centre: [30, 140, 30], radius: 24 }]],
        ),
        Collapse::new("chimney", "harbour", 9, vec![chimney]),
        Collapse::new(
            "bridge",
            "bridge",
            4,
            vec![vec![Blast { centre: [20, 10, 10], radius: 30 }], vec![clear(0, 24)]],
        ),
        Collapse::new("bombed-terrain", "terrain:128", 4, vec![bombs.collect()]),
        on_the_moon,
        Collapse::new("rigging", "downtown", 6, vec![rigging]),
    ]
}

/// A line for every 60 ticks of each collapse: its name, the tick, the number of bodies, the hash, the checksum and
/// the size of the history.
pub fn table() -> &'static str {
    static TABLE: LazyLock<String> = LazyLock::new(|| {
        let mut table = String::new();
        collapses().iter().for_each(|collapse| collapse.play(&mut table));
        table
    });
    &TABLE
}

/// Where the [`table`] is in a WebAssembly module's memory.
#[unsafe(no_mangle)]
pub extern "C" fn table_start() -> *const u8 {
    table().as_ptr()
}

/// Its length in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn table_length() -> usize {
    table().len()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_collapse_gives_its_stored_hashes() {
        let (found, stored) = (super::table().lines(), include_str!("../hashes.txt").lines());
        assert_eq!(found.clone().count(), stored.clone().count());
        found.zip(stored).for_each(|(found, stored)| assert_eq!(found, stored));
    }
}
