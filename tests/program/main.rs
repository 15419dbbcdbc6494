//! The built program, driven from outside as its users drive it.

mod bad_input;
mod blueprints;
mod caves;
mod debris;
mod dense;
mod edits;
mod files;
mod harness;
mod history;
mod imports;
mod meshing;
mod pictures;
mod samples;
mod scripts;
mod sound;
mod stress;
#[cfg(target_os = "linux")]
mod window;
