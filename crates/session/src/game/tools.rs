//! The tools, their sizes, and the commands that one use of each becomes.

use std::time::Duration;

use ejecta_octree::{Entry, Material};
use ejecta_sim::{Command, Tool as Weapon};
use glam::{DVec3, IVec3};

use super::aim::Aim;
use super::ballistics;

/// What a notch of the wheel steps through.
const SIZES: [u32; 17] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Drill,
    Rifle,
    Rocket,
    Bomb,
    Meteors,
    BallBrush,
    BoxBrush,
    Blueprint,
    Eraser,
    Charge,
}

/// What is fixed about a tool.
pub struct Traits {
    pub name: &'static str,
    pub hint: &'static str,
    /// What its size measures, and the size at first and at most.
    pub size: Option<(&'static str, u32, u32)>,
    /// The time between shots while the button is held, if it repeats.
    pub(crate) interval: Option<Duration>,
}

impl Tool {
    /// Every tool, in the order of the number keys: 1 to 9, and 0.
    pub const ALL: [Self; 10] = [
        Self::Drill,
        Self::Rifle,
        Self::Rocket,
        Self::Bomb,
        Self::Meteors,
        Self::BallBrush,
        Self::BoxBrush,
        Self::Blueprint,
        Self::Eraser,
        Self::Charge,
    ];

    pub(crate) fn is_weapon(self) -> bool {
        matches!(self, Self::Drill | Self::Rifle | Self::Rocket | Self::Bomb | Self::Meteors)
    }

    pub fn traits(self) -> Traits {
        let radius = |weapon: Weapon, most| Some(("radius", weapon.default_radius(), most));
        let (name, size, milliseconds, hint) = match self {
            Self::Drill => (
                "Drill",
                radius(Weapon::Drill, 64),
                Some(70),
                "Hold the button to drill. The wheel widens the bit",
            ),
            Self::Rifle => {
                ("Rifle", radius(Weapon::Rifle, 8), Some(90), "Glass and wood give way first, metal last")
            }
            Self::Rocket => {
                ("Rocket", radius(Weapon::Rocket, 64), Some(450), "Aim low: what loses its footing falls")
            }
            Self::Bomb => (
                "Bomb",
                Some(("count", 1, 8)),
                Some(500),
                "Lobbed at the crosshair. The wheel throws more at once",
            ),
            Self::Meteors => ("Meteor storm", Some(("radius", 48, 128)), None, "Click once, and stand back"),
            Self::BallBrush => {
                ("Ball brush", Some(("radius", 4, 64)), Some(120), "Click to build. B picks the material")
            }
            Self::BoxBrush => {
                ("Box brush", Some(("side", 8, 128)), Some(160), "Click to build. B picks the material")
            }
            Self::Blueprint => {
                ("Blueprint", None, None, "Click to place it. T turns, X mirrors, B picks another")
            }
            Self::Eraser => (
                "Eraser",
                Some(("side", 8, 128)),
                Some(120),
                "Cuts a clean cube out of what stands, even bedrock",
            ),
            Self::Charge => (
                "Charge",
                Some(("radius", 16, 64)),
                None,
                "Click to stick a charge. Aim at one and turn the wheel for its delay. E sets all off",
            ),
        };
        Traits { name, hint, size, interval: milliseconds.map(Duration::from_millis) }
    }
}

/// The part of the world that a use of the tool would change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Footprint {
    Ball {
        centre: IVec3,
        radius: u32,
    },
    /// Both corners are included.
    Cube {
        min: IVec3,
        max: IVec3,
    },
    /// A level circle.
    Disc {
        centre: DVec3,
        radius: f64,
    },
}

/// The tool in hand, and how each is set.
#[derive(Clone, Debug)]
pub struct Toolbox {
    pub tool: Tool,
    sizes: [u32; Tool::ALL.len()],
    /// What the brushes build with.
    pub paint: Entry,
    /// The delay that was set last, in ticks, which new charges get too.
    pub delay: u32,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            tool: Tool::Drill,
            sizes: Tool::ALL.map(|tool| tool.traits().size.map_or(0, |(_, first, _)| first)),
            paint: Entry::new(Material::Brick.default_colour(), Material::Brick),
            delay: 0,
        }
    }
}

impl Toolbox {
    pub fn size(&self) -> u32 {
        self.sizes[self.tool as usize]
    }

    /// Sizes the drill and the rocket so that one shot tells in a scene that is `extent` voxels across.
    pub(crate) fn scale_to_scene(&mut self, extent: i32) {
        (self.sizes[Tool::Drill as usize], self.sizes[Tool::Rocket as usize]) = match extent {
            ..250 => (Weapon::Drill.default_radius(), Weapon::Rocket.default_radius()),
            250..500 => (Weapon::Drill.default_radius(), 24),
            500.. => (8, 32),
        };
    }

    pub(crate) fn resize(&mut self, notches: i32) {
        let Some((_, _, most)) = self.tool.traits().size else { return };
        let size = &mut self.sizes[self.tool as usize];
        let steps = notches.unsigned_abs() as usize;
        let next = if notches > 0 {
            SIZES.into_iter().filter(|larger| (*size + 1..=most).contains(larger)).take(steps).last()
        } else {
            SIZES.into_iter().rev().filter(|smaller| smaller < size).take(steps).last()
        };
        *size = next.unwrap_or(*size);
    }

    pub fn footprint(&self, aim: &Aim) -> Option<Footprint> {
        let (target, size) = (aim.target?, self.size());
        let cube = |min| Footprint::Cube { min, max: min + (size as i32 - 1) };
        let half = IVec3::splat(size as i32 / 2);
        match self.tool {
            Tool::Drill | Tool::Rifle | Tool::Rocket | Tool::Charge => {
                target.entry.map(|_| Footprint::Ball { centre: target.voxel, radius: size })
            }
            Tool::Meteors => Some(Footprint::Disc { centre: target.point, radius: size.into() }),
            Tool::BallBrush => Some(Footprint::Ball { centre: target.outside(), radius: size }),
            Tool::BoxBrush => {
                // Centred on the crosshair along the surface, and resting against it.
                let behind = IVec3::select(
                    target.normal.cmplt(IVec3::ZERO),
                    IVec3::splat(size as i32 - 1),
                    IVec3::ZERO,
                );
                Some(cube(target.outside() - IVec3::select(target.normal.cmpeq(IVec3::ZERO), half, behind)))
            }
            Tool::Eraser => target.entry.map(|_| cube(target.voxel - half)),
            Tool::Bomb | Tool::Blueprint => None,
        }
    }

    /// One use of the tool in hand, under `gravity` in voxels a second squared. The storm and the blueprint
    /// have a state of their own, and give nothing here.
    pub(crate) fn commands(&self, aim: &Aim, gravity: f64) -> Vec<Command> {
        let shoot = |tool| {
            vec![Command::Shoot {
                tool,
                origin: aim.origin.into(),
                direction: aim.direction.into(),
                radius: self.size(),
            }]
        };
        match self.tool {
            Tool::Drill => shoot(Weapon::Drill),
            Tool::Rifle => shoot(Weapon::Rifle),
            Tool::Rocket => shoot(Weapon::Rocket),
            Tool::Bomb => ballistics::lob(aim, self.size(), gravity),
            Tool::BallBrush | Tool::BoxBrush => self.fill(aim, Some(self.paint)).into_iter().collect(),
            Tool::Eraser => self.fill(aim, None).into_iter().collect(),
            Tool::Charge => {
                // The ground has no voxel to lie in.
                let at = aim.target.map(|target| target.voxel.with_y(target.voxel.y.max(0)).into());
                at.map(|at| Command::Charge { at, radius: self.size(), delay: self.delay })
                    .into_iter()
                    .collect()
            }
            Tool::Meteors | Tool::Blueprint => Vec::new(),
        }
    }

    /// Why a use of the tool in hand does nothing there. A shot at the sky needs no words.
    pub(crate) fn blocked_reason(&self, aim: &Aim) -> Option<&'static str> {
        let material = aim.target.and_then(|target| target.entry).map(|entry| entry.material);
        match self.tool {
            Tool::Drill | Tool::Rifle | Tool::Rocket => {
                (material == Some(Material::Bedrock)).then_some("No weapon harms bedrock")
            }
            Tool::Bomb | Tool::Eraser => None,
            _ if aim.target.is_none() => Some("Aim at the scene, or at the ground near it"),
            Tool::BallBrush | Tool::BoxBrush => self
                .fill(aim, Some(self.paint))
                .is_none()
                .then_some("Too near: step back, or make it smaller"),
            Tool::Meteors | Tool::Blueprint | Tool::Charge => None,
        }
    }

    /// A held brush builds toward the player, and stops short of burying the camera.
    fn fill(&self, aim: &Aim, fill: Option<Entry>) -> Option<Command> {
        const ROOM: i32 = 4;
        let eye = aim.origin.floor().as_ivec3();
        let (command, buries) = match self.footprint(aim)? {
            Footprint::Ball { centre, radius } => (
                Command::Ball { centre: centre.into(), radius, fill },
                aim.origin.distance(centre.as_dvec3()) < f64::from(radius) + f64::from(ROOM),
            ),
            Footprint::Cube { min, max } => (
                Command::Box { corners: [min.into(), max.into()], fill },
                eye.clamp(min - ROOM, max + ROOM) == eye,
            ),
            Footprint::Disc { .. } => return None,
        };
        (fill.is_none() || !buries).then_some(command)
    }
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Direction, Model};
    use ejecta_sim::{Settings, World};

    use super::*;

    fn holding(tool: Tool) -> Toolbox {
        Toolbox { tool, ..Toolbox::default() }
    }

    /// A block of 20³ voxels that hangs around (0, 100, 0).
    fn world() -> World {
        let mut world = World::new(Model::default(), Settings::default()).unwrap();
        let fill = Some(Entry::new([9; 3], Material::Stone));
        world.apply(&Command::Box { corners: [[-10, 90, -10], [9, 109, 9]], fill }).unwrap();
        world
    }

    fn use_once(toolbox: &Toolbox, world: &mut World, origin: DVec3, direction: DVec3) -> usize {
        let commands = toolbox.commands(&Aim::cast(world, origin, direction), 98.1);
        for command in &commands {
            world.apply(command).unwrap();
        }
        commands.len()
    }

    #[test]
    fn each_tool_keeps_its_own_size_within_its_limits() {
        let mut toolbox = holding(Tool::Drill);
        toolbox.resize(2);
        assert_eq!(toolbox.size(), 6);
        toolbox.tool = Tool::Bomb;
        toolbox.resize(i32::MAX);
        assert_eq!(toolbox.size(), 8);
        toolbox.resize(i32::MIN);
        assert_eq!(toolbox.size(), 1);
        toolbox.tool = Tool::Drill;
        assert_eq!(toolbox.size(), 6);
    }

    #[test]
    fn the_box_brush_rests_against_every_face_without_a_gap_or_an_overlap() {
        for face in Direction::ALL {
            let mut world = world();
            let normal = IVec3::from(face.offset()).as_dvec3();
            use_once(
                &holding(Tool::BoxBrush),
                &mut world,
                DVec3::new(0.5, 100.5, 0.5) + normal * 60.0,
                -normal,
            );
            let tree = &world.model().tree;
            assert_eq!(tree.voxel_count(), 8000 + 512, "{face:?}");
            assert_eq!(tree.bounding_box().unwrap().size()[face.axis()], 28, "{face:?}");
        }
    }

    #[test]
    fn a_brush_builds_on_the_bare_ground_but_not_in_the_sky() {
        let mut world = world();
        let origin = DVec3::new(200.5, 50.0, 0.5);
        assert_eq!(use_once(&holding(Tool::BoxBrush), &mut world, origin, DVec3::Y), 0);
        assert_eq!(use_once(&holding(Tool::BoxBrush), &mut world, origin, DVec3::NEG_Y), 1);
        assert!(world.voxel([200, 0, 0]).is_some() && world.voxel([200, 7, 0]).is_some());
    }

    #[test]
    fn a_held_brush_never_buries_the_camera() {
        for tool in [Tool::BallBrush, Tool::BoxBrush] {
            let mut world = world();
            let origin = DVec3::new(0.5, 100.5, 60.5);
            let uses: usize =
                (0..40).map(|_| use_once(&holding(tool), &mut world, origin, DVec3::NEG_Z)).sum();
            assert!((2..40).contains(&uses));
            assert!(world.voxel([0, 100, 59]).is_none());
        }
    }

    #[test]
    fn a_shot_at_the_sky_is_still_a_command() {
        assert_eq!(use_once(&holding(Tool::Rifle), &mut world(), DVec3::new(50.0, 5.0, 0.0), DVec3::Y), 1);
    }
}
