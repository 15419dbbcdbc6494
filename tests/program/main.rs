//! The built program, driven from outside as its users drive it.

mod bad_input;
mod blueprints;
mod caves;
mod debris;
mod dense;
#[cfg(target_os = "linux")]
mod desktop;
mod edits;
mod files;
mod harness;
#[cfg(target_os = "linux")]
mod headset;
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
