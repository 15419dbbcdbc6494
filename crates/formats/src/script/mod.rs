//! Scripts: one command a line, as people type them and as recordings write them.
//!
//! ```
//! use ejecta_formats::script::{self, Line};
//!
//! let statements = script::parse(b"BALL 0 8 0 4 Wood  # a comment\r\nreport")?;
//! assert_eq!(statements[0].line.to_string(), "ball 0 8 0 4 wood");
//! assert_eq!((statements[1].number, &statements[1].line), (2, &Line::Report));
//! # Ok::<(), script::Error>(())
//! ```

mod decode;
mod display;
mod grammar;
mod words;

use std::path::PathBuf;
use std::str::FromStr;

use ejecta_octree::Orientation;
use ejecta_sim::Command;

use crate::Warning;

/// The most lines that a script may have: a day of recording with the camera always moving.
pub const MAX_LINES: usize = 10_000_000;

/// What one line of a script says. Its `Display` text parses back to an equal line, decimals included.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Line {
    /// A change to the world. The commands that hold a model, a brush or an ID have no line of their own. They are
    /// never parsed, and display as text that does not parse.
    Command(Command),
    /// Copies a scene in.
    Stamp(Blueprint),
    /// Shows what a stamp would place, or with `None` stops showing it.
    Preview(Option<Blueprint>),
    /// Moves the camera.
    Camera {
        /// Where it is, in voxels.
        eye: [f64; 3],
        /// What it looks at.
        target: [f64; 3],
    },
    /// Draws a picture to a `.png` file.
    Screenshot(PathBuf),
    /// Writes the world to a `.vox`, `.glb` or `.ejecta` file.
    Save(PathBuf),
    /// Prints a report.
    Report,
    /// Prints a list of the bodies.
    Pieces,
    /// Brings a scene in as one body.
    Spawn {
        /// A scene's name or a path, as it was typed.
        scene: String,
        /// Where its anchor voxel lands.
        at: [i32; 3],
        /// In voxels a second.
        velocity: [f64; 3],
    },
    /// Moves the camera smoothly, during the film that follows.
    Glide {
        /// Where it arrives, in voxels.
        eye: [f64; 3],
        /// What it then looks at.
        target: [f64; 3],
        /// Seconds of film, from 0 to 3,600.
        seconds: f64,
    },
    /// Sets the vertical field of view, from 10 to 120 degrees.
    Fov(f32),
    /// Sets how many seconds of the world a second of film shows, from 0.02 to 8.
    Speed(f64),
    /// Lets the film run for 0 to 3,600 seconds while the world stands still.
    Hold(f64),
    /// Sets the time of day, from 0 to 24.
    Sun(f32),
}

impl Line {
    /// The scene that it stamps, spawns or previews.
    pub fn scene(&self) -> Option<&str> {
        match self {
            Self::Stamp(Blueprint { scene, .. })
            | Self::Preview(Some(Blueprint { scene, .. }))
            | Self::Spawn { scene, .. } => Some(scene),
            _ => None,
        }
    }
}

/// A scene, and how it is placed in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Blueprint {
    /// A scene's name or a path, as it was typed. Whether it exists is for the caller to check.
    pub scene: String,
    /// Where its anchor voxel lands.
    pub at: [i32; 3],
    /// How it is mirrored and turned about that voxel.
    pub orientation: Orientation,
}

/// A line, with its place in the script.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statement {
    /// The line's number, from 1.
    pub number: usize,
    /// What it says.
    pub line: Line,
    /// Set if it is valid, but hardly what was meant.
    pub warning: Option<Warning>,
}

/// The first wrong line of a script. Its text names the line, the value, the cause and what to write.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Error {
    line: usize,
    message: String,
}

impl Error {
    /// The line's number, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Its text, without the line's number.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Parses and checks a whole script, in UTF-8, UTF-16, UTF-32 or Windows-1252, with any line endings.
pub fn parse(bytes: &[u8]) -> Result<Vec<Statement>, Error> {
    if crate::Format::detect(bytes).is_ok() {
        return Err(Error {
            line: 1,
            message: "this is a scene, not a script; the script comes after the scene".into(),
        });
    }
    let bytes = decode::narrow(bytes);
    if decode::lines(&bytes).nth(MAX_LINES).is_some() {
        let message = format!("a script may have at most {MAX_LINES} lines; split it with `save`");
        return Err(Error { line: MAX_LINES + 1, message });
    }
    let mut statements = Vec::new();
    for (number, bytes) in (1..).zip(decode::lines(&bytes)) {
        let text = decode::text(bytes);
        let line = grammar::parse(&text).map_err(|message| Error { line: number, message })?;
        statements.extend(line.map(|line| Statement { number, warning: grammar::doubt(&text, &line), line }));
    }
    Ok(statements)
}

impl FromStr for Line {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match <[Statement; 1]>::try_from(parse(text.as_bytes())?) {
            Ok([statement]) => Ok(statement.line),
            Err(found) => {
                Err(Error { line: 1, message: format!("expected one command, found {}", found.len()) })
            }
        }
    }
}

/// A comment that is one line whatever `text` holds: control characters are written as escapes.
pub fn comment(text: &str) -> String {
    let mut comment = String::from("# ");
    for c in text.chars() {
        if c.is_control() { comment.extend(c.escape_default()) } else { comment.push(c) }
    }
    comment
}

/// Any text file that a user saved, decoded as a script would be. Lines end in a line feed.
pub fn decode_text(bytes: &[u8]) -> String {
    decode::lines(&decode::narrow(bytes)).map(|line| decode::text(line).into_owned() + "\n").collect()
}
