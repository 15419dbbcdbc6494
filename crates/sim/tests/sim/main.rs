//! The simulation, driven through its commands as a game would.

mod collapse;
mod debris;
mod demolition;
mod edits;
mod fracture;
mod history;
mod limits;
mod lockstep;
mod real_files;
mod reference;
mod resting;
mod scales;
mod states;
mod support;
mod walking;
mod weapons;
mod yard;
