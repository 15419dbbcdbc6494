//! The files that the window writes, and where they go.

pub(crate) mod folders;
pub(crate) mod keeper;
