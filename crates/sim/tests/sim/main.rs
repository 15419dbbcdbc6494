//! The simulation, driven through its commands as a game would.

mod collapse;
mod debris;
mod edits;
mod history;
mod real_files;
mod reference;
mod ruins;
mod states;
mod support;
mod walking;
mod weapons;
mod yard;
