//! The simulation, driven through its commands as a game would.

mod bodies;
mod charges;
mod collapse;
mod debris;
mod demolition;
mod driving;
mod edits;
mod fracture;
mod history;
mod joints;
mod limits;
mod lockstep;
mod queries;
mod real_files;
mod reference;
mod resting;
mod rigged_scenes;
mod scales;
mod states;
mod support;
mod walking;
mod water;
mod weapons;
mod yard;
