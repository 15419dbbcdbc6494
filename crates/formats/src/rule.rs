//! The user's own choice of material for some of a file's colours.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use ejecta_octree::Material;

use crate::text::{colour_text, material_names, parse_colour, quoted};

/// Gives a material to a colour (`8b5a2b=wood`), to palette indices as MagicaVoxel shows them (`57=wood`,
/// `57-72=wood`), or to a name (`Roof=wood`): that of a palette's row, of a mesh's material or of a block. Where several rules apply, the last counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaterialRule {
    which: Which,
    material: Material,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Which {
    Colour([u8; 3]),
    Shown(RangeInclusive<u8>),
    Name(String),
}

/// Text that is not a [`MaterialRule`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(String);

impl MaterialRule {
    /// The rule for one colour.
    pub fn for_colour(colour: [u8; 3], material: Material) -> Self {
        Self { which: Which::Colour(colour), material }
    }

    /// The material for this name, in any letter case, if the rule has one. `facade` is a name as well as a colour.
    #[doc(hidden)]
    pub fn material_for_name(&self, name: &str) -> Option<Material> {
        (self.which.to_string().to_lowercase() == name.trim().to_lowercase()).then_some(self.material)
    }

    /// The material for an entry of this colour that the editor shows at this number, if the rule has one.
    #[doc(hidden)]
    pub fn material_for(&self, colour: [u8; 3], shown: Option<u8>) -> Option<Material> {
        let applies = match &self.which {
            Which::Colour(wanted) => *wanted == colour,
            Which::Shown(range) => shown.is_some_and(|shown| range.contains(&shown)),
            Which::Name(_) => false,
        };
        applies.then_some(self.material)
    }
}

impl FromStr for MaterialRule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let Some((which, name)) = text.rsplit_once('=').map(|(which, name)| (which.trim(), name.trim()))
        else {
            return Err(RuleError(format!("{} has no \"=\"; write 8b5a2b=wood or 57-72=wood", quoted(text))));
        };
        let colour = parse_colour(which.strip_prefix('#').unwrap_or(which));
        // What is nearly a colour or an index is a slip, and no name.
        let is_slip = which.chars().all(|c| c.is_ascii_hexdigit() || "#-– ".contains(c))
            && which.contains(|c: char| !c.is_alphabetic());
        let name_of = || (!which.is_empty() && !is_slip).then(|| Which::Name(which.to_owned()));
        let which =
            colour.map(Which::Colour).or_else(|| parse_range(which).map(Which::Shown)).or_else(name_of).ok_or_else(|| {
                RuleError(format!(
                    "{} is neither a colour (8b5a2b) nor palette indices from 1 to 255 (57, or 57-72), nor a name",
                    quoted(which)
                ))
            })?;
        let material = Material::from_name(name).ok_or_else(|| {
            RuleError(format!("{} is not a material; use one of {}", quoted(name), material_names()))
        })?;
        Ok(Self { which, material })
    }
}

fn parse_range(text: &str) -> Option<RangeInclusive<u8>> {
    // A longer run of digits is a colour that lacks one, not an index.
    let index =
        |text: &str| text.trim().parse::<u8>().ok().filter(|&index| index > 0 && text.trim().len() <= 3);
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let (first, last) = (index(first)?, index(last)?);
    Some(first.min(last)..=first.max(last))
}

impl fmt::Display for Which {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Colour(colour) => f.write_str(&colour_text(*colour)),
            Self::Shown(range) if range.len() == 1 => write!(f, "{}", range.start()),
            Self::Shown(range) => write!(f, "{}-{}", range.start(), range.end()),
            Self::Name(name) => f.write_str(name),
        }
    }
}

impl fmt::Display for MaterialRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.which, self.material.name())
    }
}
