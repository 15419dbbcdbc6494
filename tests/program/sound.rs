//! `run --sound`, checked from its samples.

use crate::harness::Sandbox;

const RATE: f32 = 48_000.0;

/// Left and right, from -1 to 1.
fn listen(script: &str) -> Vec<[f32; 2]> {
    let sandbox = Sandbox::new();
    sandbox.write("script.txt", script);
    let arguments = ["run", "empty", "script.txt", "--sound", "out.wav"];
    crate::harness::Run::of(sandbox.command_without_driver().args(arguments)).succeeded();
    let reader = hound::WavReader::open(sandbox.path("out.wav")).unwrap();
    assert_eq!(
        (reader.spec().channels, reader.spec().sample_rate, reader.spec().bits_per_sample),
        (2, 48_000, 16)
    );
    let samples: Vec<_> =
        reader.into_samples::<i16>().map(|sample| f32::from(sample.unwrap()) / 32768.0).collect();
    samples.as_chunks().0.to_vec()
}

fn power(samples: &[[f32; 2]], channel: usize) -> f32 {
    samples.iter().map(|pair| pair[channel] * pair[channel]).sum()
}

/// The root mean square frequency of the spectrum, in Hz, which is that of the signal's slope over its own.
fn brightness(samples: &[[f32; 2]]) -> f32 {
    let slopes: f32 = samples.windows(2).map(|pair| (pair[1][0] - pair[0][0]).powi(2)).sum();
    (slopes / power(samples, 0)).sqrt() * RATE / std::f32::consts::TAU
}

/// The seconds of the first and the last sample above a share of the peak.
fn span(samples: &[[f32; 2]], share: f32) -> [f32; 2] {
    let least = share * samples.iter().map(|pair| pair[0].abs()).fold(0.0, f32::max);
    let is_loud = |pair: &[f32; 2]| pair[0].abs() > least;
    [samples.iter().position(is_loud), samples.iter().rposition(is_loud)].map(|at| at.unwrap() as f32 / RATE)
}

fn dropped(material: &str, side: i32) -> Vec<[f32; 2]> {
    let cube = format!("1 6 1 {side} {} {side}", side + 5);
    listen(&format!("camera 0 17 50 0 0 0\nbox {cube} {material}\nloosen {cube}\nstep 90"))
}

#[test]
fn glass_is_brighter_than_wood_and_wood_than_dirt_and_a_large_piece_is_deeper() {
    let [glass, wood, dirt] = ["glass", "wood", "dirt"].map(|material| brightness(&dropped(material, 4)));
    assert!(glass > 2.0 * wood && wood > 1.3 * dirt, "{glass} {wood} {dirt}");
    let [small, large] = [3, 16].map(|side| brightness(&dropped("metal", side)));
    assert!(small > 1.5 * large, "{small} {large}");
}

#[test]
fn a_blast_comes_from_its_side_late_and_faint_from_afar_and_dull_through_a_wall() {
    let blast = |before: &str, x: i32, z: i32| {
        listen(&format!("camera 0 50 0 0 50 -1\n{before}\nblast {x} 50 {z} 8\nstep 90"))
    };
    let (near, far, right) = (blast("", 0, -100), blast("", 0, -1715), blast("", 100, 0));
    assert!(
        span(&near, 0.05)[0] < 0.05 && (0.5..0.52).contains(&span(&far, 0.05)[0]),
        "{:?}",
        span(&far, 0.05)
    );
    assert!(power(&near, 0) > 30.0 * power(&far, 0) && power(&right, 1) > 5.0 * power(&right, 0));
    let muffled = blast("box -99 0 -50 99 150 -48 bedrock\nstep 1", 0, -100);
    let tail = |samples: &[[f32; 2]]| brightness(&samples[2000..]);
    let open = blast("box -99 0 50 99 150 52 bedrock\nstep 1", 0, -100);
    assert!(tail(&muffled) < 0.7 * tail(&open), "{} {}", tail(&muffled), tail(&open));
}

#[test]
fn a_shot_rings_in_a_cave_lasts_longer_in_slow_motion_and_is_silent_in_a_hold() {
    let shot = |before: &str, after: &str| {
        listen(&format!("camera 0 20 0 0 20 -1\n{before}\nshoot rifle 0 20 0 0 1 0 0\n{after}"))
    };
    let room = "box -60 0 -60 60 60 60 bedrock\nbox -58 0 -58 58 58 58 air\nbox 0 58 0 0 60 0 air";
    let [open, cave, slow] = [shot("", "step 180"), shot(room, "step 180"), shot("speed 0.2", "step 36")];
    assert_eq!([open.len(), slow.len()], [144_000; 2]);
    let [open, cave, slow] = [open, cave, slow].map(|samples| span(&samples, 0.02)[1]);
    assert!(cave > 2.0 * open && slow > 3.0 * open, "{open} {cave} {slow}");
    let held = listen("camera 0 20 0 0 20 -1\nblast 0 20 -90 40\nstep 6\nhold 2\nstep 6");
    let [frozen, after] = [&held[72_000..96_000], &held[101_000..]].map(|samples| power(samples, 0));
    assert!(after > 1.0 && frozen < 1e-3, "{frozen} {after}");
    assert!(power(&shot("hold 0.5", "hold 1"), 0) > 1.0);
}

#[test]
fn a_great_fall_never_clips_gives_the_same_samples_each_time_and_changes_no_hash() {
    let script =
        "stamp tower 0 0 0\ncamera 40 20 40 0 20 0\nblast 0 10 0 90\nblast 9 10 0 90\nstep 240\nreport";
    let samples = listen(script);
    let peak = samples.as_flattened().iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    assert!((0.8..0.9).contains(&peak) && power(&samples[96_000..], 0) > 100.0, "{peak}");
    assert!(samples == listen(script));
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("empty --sound a.wav", script), sandbox.run("empty", script));
    sandbox.play("empty --sound a.mp3", script).refused(2, &[".wav"]);
    sandbox.play("empty --sound b.wav", "report").refused(1, &["nothing to hear"]);
    sandbox.play("empty --sound b.wav", "step 4000000000").refused(1, &["6 hours"]);
}

#[test]
fn a_sliding_block_scrapes_and_a_swinging_rope_creaks_between_their_impacts() {
    let block = "camera 0 20 60 0 0 0\nbox 0 0 0 9 3 9 stone\nloosen 0 0 0 9 3 9\nstep 60";
    let shoves: String = (0..60).map(|tick| format!("\nshove {} 2 5 20 0 0\nstep 1", 5 + tick / 6)).collect();
    let still = listen(&format!("{block}\nstep 60"));
    let sliding = listen(&format!("{}{shoves}", block.replace("stone", "wood")));
    assert!(
        power(&sliding[60_000..], 0) > 0.1 && power(&still[60_000..], 0) < 1e-4,
        "{}",
        power(&sliding[60_000..], 0)
    );
    let swing = "camera 0 60 60 0 60 0\nbox 0 99 0 1 100 1 bedrock\nbox 30 70 0 35 75 5 stone\nloosen 30 70 0 35 75 5";
    assert!(power(&listen(&format!("{swing}\nrope 0 99 0 32 75 2\nstep 60")), 0) > 0.1);
    assert!(power(&listen(&format!("{swing}\nstep 60")), 0) < 1e-4);
}

#[test]
fn a_beam_groans_more_loudly_as_it_nears_its_limit_and_before_it_breaks() {
    let sandbox = Sandbox::new();
    let mut groans = Vec::new();
    for length in (20..200).step_by(10) {
        let beam =
            format!("camera 0 60 60 0 60 0\nbox -16 0 -8 -1 63 15 bedrock\nbox 0 56 0 {length} 63 7 stone");
        let script = format!(
            "{beam}\nbox {0} 0 0 {length} 55 7 bedrock\nstep 1\nbox {0} 0 0 {length} 55 7 air\nstep 90\nreport",
            length - 7
        );
        if sandbox.run("empty", &script)[0]["bodies"] != 0 {
            break;
        }
        groans.push(power(&listen(&script), 0));
    }
    assert!(groans.is_sorted() && groans[0] == 0.0 && groans[groans.len() - 1] > 1.0, "{groans:?}");
}
