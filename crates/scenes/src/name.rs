//! The names of the built-in scenes, such as `terrain:512`.

use std::fmt;
use std::str::FromStr;

use crate::error::Rule;
use crate::{CaveCode, Scene, SceneError, terrain, test_bodies};

pub(crate) const USAGE: &str = "harbour, downtown, castle, terrain[:N], cave[:SEED], cave:CODE, tower, house, \
                                bridge, sphere[:N], random[:N[:PERCENT]] and empty";

/// A built-in scene with its parameters. Parsing checks them and builds nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SceneName {
    /// See [`harbour`](crate::harbour()).
    #[default]
    Harbour,
    /// See [`castle`](crate::castle()).
    Castle,
    /// See [`terrain`](crate::terrain()).
    Terrain(u32),
    /// See [`cave`](crate::cave()).
    Cave(CaveCode),
    /// See [`tower`](crate::tower).
    Tower,
    /// See [`house`](crate::house).
    House,
    /// See [`bridge`](crate::bridge).
    Bridge,
    /// See [`sphere`](crate::sphere).
    Sphere(u32),
    /// See [`random`](crate::random).
    Random {
        /// The side of the cube, in voxels.
        size: u32,
        /// Each voxel's chance of being solid.
        percent: f32,
    },
    /// See [`empty`](crate::empty).
    Empty,
    /// See [`downtown`](crate::downtown()).
    Downtown,
}

const DEFAULT_SIZE: u32 = 256;
const DEFAULT_RANDOM_SIZE: u32 = 128;
const DEFAULT_PERCENT: f32 = 50.0;
const DEFAULT_CAVE_SEED: u64 = 1;

impl SceneName {
    /// The small scenes that are meant to be stamped into others.
    pub const BLUEPRINTS: &[SceneName] = &[Self::Tower, Self::House, Self::Bridge];

    /// One of each scene, with its default parameters.
    pub fn examples() -> Vec<SceneName> {
        vec![
            Self::Harbour,
            Self::Downtown,
            Self::Castle,
            Self::Terrain(DEFAULT_SIZE),
            Self::Cave(CaveCode::from_seed(DEFAULT_CAVE_SEED)),
            Self::Tower,
            Self::House,
            Self::Bridge,
            Self::Sphere(DEFAULT_SIZE),
            Self::Random { size: DEFAULT_RANDOM_SIZE, percent: DEFAULT_PERCENT },
            Self::Empty,
        ]
    }

    /// The name without its parameters, for a menu.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Harbour => "harbour",
            Self::Downtown => "downtown",
            Self::Castle => "castle",
            Self::Terrain(_) => "terrain",
            Self::Cave(_) => "cave",
            Self::Tower => "tower",
            Self::House => "house",
            Self::Bridge => "bridge",
            Self::Sphere(_) => "sphere",
            Self::Random { .. } => "random",
            Self::Empty => "empty",
        }
    }

    /// Makes the scene, on all cores.
    ///
    /// # Errors
    /// If a parameter is out of range, which it never is in a name that was parsed.
    pub fn build(&self) -> Result<Scene, SceneError> {
        self.build_on(crate::tiles::cores())
    }

    /// Makes the same scene on at most so many threads, the caller's among them.
    ///
    /// # Errors
    /// As [`build`](Self::build).
    pub fn build_on(&self, threads: usize) -> Result<Scene, SceneError> {
        match *self {
            Self::Harbour => Ok(crate::harbour()),
            Self::Downtown => Ok(crate::downtown()),
            Self::Castle => Ok(crate::castle()),
            Self::Terrain(size) => terrain::generate(size, threads),
            Self::Cave(ref code) => Ok(crate::cave::generate(code, threads)),
            Self::Tower => Ok(crate::tower()),
            Self::House => Ok(crate::house()),
            Self::Bridge => Ok(crate::bridge()),
            Self::Sphere(size) => crate::sphere(size),
            Self::Random { size, percent } => crate::random(size, percent),
            Self::Empty => Ok(crate::empty()),
        }
    }

    fn with_parameters(self, text: &str) -> Result<Self, SceneError> {
        Ok(match self {
            Self::Terrain(size) => Self::Terrain(terrain::check_size(terrain::SIZE.read(Some(text), size)?)?),
            Self::Sphere(size) => {
                Self::Sphere(test_bodies::check_diameter(test_bodies::DIAMETER.read(Some(text), size)?)?)
            }
            Self::Random { size, percent } => {
                let mut fields = text.splitn(2, ':');
                Self::Random {
                    size: test_bodies::check_side(test_bodies::SIDE.read(fields.next(), size)?)?,
                    percent: test_bodies::check_percent(test_bodies::PERCENT.read(fields.next(), percent)?)?,
                }
            }
            Self::Cave(_) => Self::Cave(match text.trim().parse() {
                // A code may be all decimal digits, with enough leading zeros to fit a seed.
                Ok(seed) if text.trim().len() <= u64::MAX.to_string().len() => CaveCode::from_seed(seed),
                _ => text.parse()?,
            }),
            plain => {
                let rule =
                    Rule { scene: plain.kind(), expected: "it takes no parameters, so give its name alone" };
                return Err(rule.broken_by(text));
            }
        })
    }
}

impl FromStr for SceneName {
    type Err = SceneError;

    fn from_str(text: &str) -> Result<Self, SceneError> {
        let (kind, parameters) = text.split_once(':').map_or((text, None), |(kind, rest)| (kind, Some(rest)));
        let name = Self::examples()
            .into_iter()
            .find(|name| name.kind().eq_ignore_ascii_case(kind.trim()))
            .ok_or_else(|| SceneError::Unknown(text.to_owned()))?;
        match parameters {
            Some(parameters) => name.with_parameters(parameters),
            None => Ok(name),
        }
    }
}

impl fmt::Display for SceneName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind())?;
        match self {
            Self::Terrain(size) | Self::Sphere(size) => write!(f, ":{size}"),
            Self::Random { size, percent } => write!(f, ":{size}:{percent}"),
            Self::Cave(code) => write!(f, ":{code}"),
            _ => Ok(()),
        }
    }
}
