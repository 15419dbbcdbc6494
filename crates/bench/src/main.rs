//! Benchmarks of Ejecta beside its peers.

fn main() {}
