//! The formats, through their public API.

mod command;
mod file;
mod glb;
mod glb_reader;
mod models;
mod save;
mod script;
mod vox_bad;
mod vox_file;
mod vox_layout;
mod vox_materials;
mod vox_placement;
mod vox_samples;
mod vox_write;
