//! Caves: a maze of chambers in bedrock, which travels as a short code.

mod code;
mod maze;
mod rock;

pub use code::CaveCode;
pub use rock::cave;
pub(crate) use rock::generate;
