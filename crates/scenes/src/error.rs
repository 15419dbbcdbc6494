//! Why a scene cannot be made.

/// A scene's name, or a parameter in it, is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The text does not start with the name of a built-in scene. It may be a file's path.
    #[error("there is no built-in scene `{0}`; choose from {list}", list = crate::name::USAGE)]
    Unknown(String),
    /// A parameter is not a number, is out of range, or is one too many.
    #[error("`{value}` is not valid for the scene `{scene}`: {expected}")]
    Parameter {
        /// The scene's name, without parameters.
        scene: &'static str,
        /// What was given.
        value: String,
        /// What to give instead.
        expected: &'static str,
    },
    /// A block of a cave has an exit that leads nowhere.
    #[error("in the cave code, block ({column}, {row}) has an exit to the {side}, {fault}")]
    CaveExit {
        /// The block's column, from 0 in the west.
        column: usize,
        /// The block's row, from 0 in the north.
        row: usize,
        /// The compass name of the exit.
        side: &'static str,
        /// What lies beyond it, and how to mend the code.
        fault: String,
    },
}

/// A scene's parameter and the rule for it, in words.
pub(crate) struct Rule {
    pub(crate) scene: &'static str,
    pub(crate) expected: &'static str,
}

impl Rule {
    pub(crate) fn broken_by(&self, value: impl ToString) -> SceneError {
        SceneError::Parameter { scene: self.scene, value: value.to_string(), expected: self.expected }
    }

    /// Passes `value` on if it `holds`.
    pub(crate) fn check<T: ToString>(&self, value: T, holds: bool) -> Result<T, SceneError> {
        if holds { Ok(value) } else { Err(self.broken_by(value)) }
    }

    /// Reads a number, or gives `default` where there is no text.
    pub(crate) fn read<T: std::str::FromStr>(&self, text: Option<&str>, default: T) -> Result<T, SceneError> {
        text.map_or(Ok(default), |text| text.trim().parse().map_err(|_| self.broken_by(text)))
    }
}
