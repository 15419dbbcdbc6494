//! The `ejecta` command.

fn main() {}
