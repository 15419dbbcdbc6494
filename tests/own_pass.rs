//! Runs the example that draws in a pass of its own. Its package keeps the GPU behind a feature that is off in a plain
//! `cargo test`, and this one has every crate that it needs.

use std::env;
use std::fs::File;
use std::io::BufReader;

#[path = "../demos/examples/own_pass.rs"]
mod example;

/// It changes the current folder, so it must be the only test of its program.
#[test]
fn the_example_draws_a_tower_on_its_own_background() {
    let (home, folder) = (env::current_dir().unwrap(), tempfile::tempdir().unwrap());
    env::set_current_dir(&folder).unwrap();
    example::main().unwrap();
    env::set_current_dir(home).unwrap();

    let file = File::open(folder.path().join("own_pass.png")).unwrap();
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgba).unwrap();
    let night = &rgba[..4];
    assert!(night[0] == night[1] && night[2].abs_diff(2 * night[0]) <= 1, "{night:?}");
    let share_drawn = rgba.chunks(4).filter(|pixel| *pixel != night).count() as f64 / (rgba.len() / 4) as f64;
    assert!((0.01..0.5).contains(&share_drawn), "{share_drawn}");
}
