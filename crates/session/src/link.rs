//! A demolition as the fragment of an address: `play=` and then, in base64url, the zlib stream of a text. Its first line
//! is a scene and a version, and the rest is a script.
//!
//! A link comes from a stranger. So it names no file, and asks for nothing larger than the sandbox's own tools do.

use std::io::{Read, Write};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ejecta_formats::script::{self, Line};
use ejecta_scenes::SceneName;
use ejecta_sim::{Command, TICKS_PER_SECOND};
use flate2::Compression;

const PREFIX: &str = "play=";
/// The most characters of a fragment, and the most bytes that it may unpack to.
const MOST_PACKED: usize = 500_000;
const MOST_UNPACKED: usize = 4 << 20;
/// No tool reaches farther, in voxels.
const MOST_REACH: u32 = 128;
/// Each has to be generated while the link plays.
const MOST_BLUEPRINTS: usize = 8;
/// The camera is noted no more often than this, and glides in between, in seconds.
const CAMERA_PERIOD: f64 = 0.25;

pub struct Link {
    pub scene: String,
    pub lines: Vec<Line>,
    /// Whether it was made by a version whose debris may fall differently.
    pub is_foreign: bool,
}

/// The fragment, without its `#`. `version` is one word.
pub fn encode(scene: &str, version: &str, lines: &[Line]) -> Result<String> {
    check_scene(scene).context("only a built-in scene can be shared as a link; send a save instead")?;
    let lines = with_gliding_camera(lines);
    check_lines(&lines).context("this cannot be shared as a link; send a save instead")?;
    let text =
        format!("{scene} {version}\n") + &lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(text.as_bytes())?;
    let fragment = PREFIX.to_owned() + &BASE64.encode(encoder.finish()?);
    ensure!(
        text.len() <= MOST_UNPACKED && fragment.len() <= MOST_PACKED,
        "this is too long for a link; send it as a script instead"
    );
    Ok(fragment)
}

/// `None` if the fragment is not meant as a link.
pub fn decode(fragment: &str, version: &str) -> Option<Result<Link>> {
    Some(unpack(fragment.strip_prefix(PREFIX)?, version).context("cannot open the link"))
}

fn unpack(packed: &str, version: &str) -> Result<Link> {
    const DAMAGED: &str = "it is damaged or cut short; ask for it again";
    const TOO_LONG: &str = "it is longer than any that Ejecta makes";
    ensure!(packed.len() <= MOST_PACKED, TOO_LONG);
    let (bytes, mut text) = (BASE64.decode(packed).ok().context(DAMAGED)?, String::new());
    flate2::read::ZlibDecoder::new(&bytes[..])
        .take(MOST_UNPACKED as u64 + 1)
        .read_to_string(&mut text)
        .ok()
        .context(DAMAGED)?;
    ensure!(text.len() <= MOST_UNPACKED, TOO_LONG);
    let (head, script) = text.split_once('\n').context(DAMAGED)?;
    let (scene, made_by) = head.split_once(' ').context(DAMAGED)?;
    check_scene(scene)?;
    let lines: Vec<_> =
        script::parse(script.as_bytes())?.into_iter().map(|statement| statement.line).collect();
    check_lines(&lines)?;
    Ok(Link { scene: scene.to_owned(), lines, is_foreign: made_by != version })
}

fn check_scene(name: &str) -> Result<()> {
    match name.parse() {
        Ok(SceneName::Terrain(1025..) | SceneName::Sphere(513..) | SceneName::Random { size: 129.., .. }) => {
            bail!("its scene is too large")
        }
        Ok(_) => Ok(()),
        Err(_) => bail!("{} is no built-in scene", ejecta_formats::text::quoted(name)),
    }
}

fn check_lines(lines: &[Line]) -> Result<()> {
    let blueprints: std::collections::BTreeSet<_> = lines.iter().filter_map(Line::scene).collect();
    ensure!(blueprints.len() <= MOST_BLUEPRINTS, "it places more than {MOST_BLUEPRINTS} kinds of blueprint");
    lines.iter().try_for_each(check_line)
}

fn check_line(line: &Line) -> Result<()> {
    use Command::{Ball, Blast, Box, Charge, Shoot};
    let reach = match line {
        Line::Command(
            Ball { radius, .. } | Blast { radius, .. } | Shoot { radius, .. } | Charge { radius, .. },
        ) => *radius,
        Line::Command(Box { corners: [a, b], fill: Some(_) }) => {
            (0..3).map(|axis| a[axis].abs_diff(b[axis]) / 2).max().unwrap_or(0)
        }
        Line::Spawn { .. } => bail!("no tool spawns a scene"),
        Line::Stamp(_) => return line.scene().map_or(Ok(()), check_scene),
        Line::Command(_)
        | Line::Camera { .. }
        | Line::Glide { .. }
        | Line::Fov(_)
        | Line::Sun(_)
        | Line::Speed(_)
        | Line::Hold(_) => 0,
        _ => bail!("it would write a file or a report"),
    };
    ensure!(reach <= MOST_REACH, "an edit in it reaches farther than {MOST_REACH} voxels");
    Ok(())
}

/// A recording has a camera for each frame, which would be nearly all of a link. The world does not depend on it.
fn with_gliding_camera(lines: &[Line]) -> Vec<Line> {
    let (mut thinned, mut speed) = (Vec::new(), 1.0);
    // The seconds since the last camera that was kept, and its place in the list.
    let (mut waited, mut slot) = (f64::INFINITY, None::<usize>);
    for line in lines {
        waited += match *line {
            Line::Command(Command::Step(ticks)) => f64::from(ticks) / f64::from(TICKS_PER_SECOND) / speed,
            Line::Hold(seconds) => seconds,
            _ => 0.0,
        };
        match (line, thinned.last_mut()) {
            (Line::Camera { eye, target } | Line::Glide { eye, target, .. }, _) => {
                let [eye, target] =
                    [eye, target].map(|point| point.map(|coordinate| (coordinate * 10.0).round() / 10.0));
                // Each glide is cut short halfway by the next, and so keeps its speed.
                let glide = Line::Glide { eye, target, seconds: 2.0 * CAMERA_PERIOD };
                match slot {
                    Some(0) if waited == 0.0 => thinned[0] = Line::Camera { eye, target },
                    Some(slot @ 1..) if waited < CAMERA_PERIOD => thinned[slot] = glide,
                    None => {
                        thinned.insert(0, Line::Camera { eye, target });
                        (waited, slot) = (0.0, Some(0));
                    }
                    _ => {
                        (waited, slot) = (0.0, Some(thinned.len()));
                        thinned.push(glide);
                    }
                }
            }
            (Line::Command(Command::Step(ticks)), Some(Line::Command(Command::Step(sum))))
                if sum.checked_add(*ticks).is_some() =>
            {
                *sum += ticks
            }
            (Line::Hold(seconds), Some(Line::Hold(sum))) if *sum + seconds < 60.0 => {
                *sum = ((*sum + seconds) * 1e3).round() / 1e3
            }
            _ => thinned.push(line.clone()),
        }
        speed = if let Line::Speed(new) = line { *new } else { speed };
    }
    thinned
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(text: &[u8]) -> String {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text).unwrap();
        PREFIX.to_owned() + &BASE64.encode(encoder.finish().unwrap())
    }

    fn refusal(fragment: &str) -> String {
        format!("{:#}", decode(fragment, "1").unwrap().err().expect(fragment))
    }

    #[test]
    fn a_minute_of_flight_is_short_and_keeps_every_edit_at_its_tick() {
        let mut lines = Vec::new();
        for tick in 0..3600 {
            let eye = [100.0 * (f64::from(tick) / 99.0).sin(), 50.0, f64::from(tick) / 7.0];
            lines.extend([Line::Camera { eye, target: [0.0; 3] }, Line::Command(Command::Step(1))]);
            lines.extend(
                (tick % 500 == 9).then(|| format!("shoot rocket {} 50 1 0.1 0 1 9", eye[0]).parse().unwrap()),
            );
        }
        let edits = |lines: &[Line]| {
            let commands = lines.iter().filter(|line| matches!(line, Line::Command(_)));
            let each = |line: &Line| {
                if let Line::Command(Command::Step(ticks)) = line {
                    "t".repeat(*ticks as usize)
                } else {
                    line.to_string()
                }
            };
            commands.map(each).collect::<String>()
        };
        let fragment = encode("castle", "1", &lines).unwrap();
        let link = decode(&fragment, "1").unwrap().unwrap();
        assert!(
            fragment.len() < 4000 && !link.is_foreign && edits(&link.lines) == edits(&lines),
            "{}",
            fragment.len()
        );
        assert!(decode(&fragment, "2").unwrap().unwrap().is_foreign && decode("about", "1").is_none());
        assert!(
            (PREFIX.len()..fragment.len()).all(|length| refusal(&fragment[..length]).contains("damaged"))
        );
    }

    #[test]
    fn a_link_names_no_file_and_asks_for_nothing_huge() {
        for (text, cause) in [
            ("a.vox 1\n", "no built-in"),
            ("terrain:4096 1\n", "too large"),
            ("empty 1\nsave a.vox", "write a file"),
            ("empty 1\nscreenshot a.png", "write a file"),
            ("empty 1\nstamp ../a.vox 0 0 0", "no built-in"),
            ("empty 1\nball 0 0 0 1000 wood", "reaches farther"),
            ("empty 1\nspawn castle 0 0 0", "no tool spawns"),
            (
                &(1..10)
                    .fold("empty 1".to_owned(), |text, size| format!("{text}\nstamp sphere:{size}0 0 0 0")),
                "8 kinds",
            ),
            ("empty 1\n<b>hello</b>", "not a command"),
            (&"\n".repeat(5 << 20), "longer than"),
        ] {
            assert!(refusal(&packed(text.as_bytes())).contains(cause), "{cause}");
        }
        assert!(encode("house.vox", "1", &[]).is_err());
    }
}
