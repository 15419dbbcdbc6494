//! What was done to a scene, kept as the script that does it again.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use ejecta_formats::script::{self, Line};
use ejecta_hull::Mode;
use ejecta_import::Up;
use ejecta_sim::Command;

use super::{Options, SceneInfo};
use crate::host::Host;

/// A pause in which nothing happens is kept for no longer than this, in seconds.
const LONGEST_IDLE_HOLD: f64 = 3.0;

#[derive(Clone)]
pub struct Recording {
    scene: String,
    /// The flags that a replay needs to give the same report.
    flags: Vec<String>,
    lines: Vec<Line>,
    /// The last `camera` line, which is not repeated.
    camera: Option<Line>,
}

impl Recording {
    pub(super) fn new(scene: &SceneInfo, options: &Options) -> Self {
        let import = &options.import;
        let mut flags: Vec<_> =
            import.rules.iter().map(|rule| format!("--material {}", shell_word(&rule.to_string()))).collect();
        flags.extend(import.voxel_size.map(|metres| format!("--voxel-size {metres}")));
        flags.extend(import.height.map(|metres| format!("--height {metres}")));
        flags.extend((import.up == Up::Z).then(|| "--up z".to_owned()));
        flags.extend(import.solid.then(|| "--solid".to_owned()));
        flags.extend(import.block.map(|side| format!("--block {side}")));
        flags.extend((options.mode != Mode::Greedy).then(|| format!("--mode {}", options.mode.name())));
        flags.extend((!options.physics).then(|| "--no-physics".to_owned()));
        flags.extend((!options.collapse).then(|| "--no-collapse".to_owned()));
        Self { scene: scene.name.clone(), flags, lines: Vec::new(), camera: None }
    }

    pub(super) fn add(&mut self, line: &Line) {
        match (self.lines.last_mut(), line) {
            // These change nothing, and a replay should not write over anybody's files.
            (_, Line::Preview(_) | Line::Screenshot(_) | Line::Save(_) | Line::Report | Line::Pieces) => {}
            (Some(Line::Command(Command::Step(sum))), Line::Command(Command::Step(ticks)))
                if sum.checked_add(*ticks).is_some() =>
            {
                *sum += ticks;
            }
            (Some(Line::Hold(sum)), Line::Hold(seconds)) => {
                *sum = (((*sum + seconds) * 1e3).round() / 1e3).min(LONGEST_IDLE_HOLD.max(*sum).max(*seconds))
            }
            (Some(last @ Line::Glide { .. }), Line::Glide { .. }) => *last = line.clone(),
            (Some(last @ Line::Command(Command::Carry(_))), Line::Command(Command::Carry(_))) => {
                *last = line.clone()
            }
            (Some(last @ Line::Sun(_)), Line::Sun(_)) | (Some(last @ Line::Fov(_)), Line::Fov(_)) => {
                *last = line.clone()
            }
            (_, Line::Camera { .. }) if self.camera.as_ref() == Some(line) => {}
            (_, Line::Camera { .. }) => {
                self.lines.pop_if(|last| matches!(last, Line::Camera { .. }));
                self.lines.push(line.clone());
                self.camera = Some(line.clone());
            }
            _ => {
                self.camera.take_if(|_| matches!(line, Line::Glide { .. }));
                self.lines.push(line.clone());
            }
        }
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Writes the script. It opens with the command that replays it, and ends with a report.
    pub fn write(&self, path: &Path, host: &dyn Host) -> Result<()> {
        host.write(path, &mut |out| Ok(self.write_to(out, &path.to_string_lossy())?))
    }

    fn write_to(&self, out: &mut dyn Write, file: &str) -> io::Result<()> {
        let words = [shell_word(&self.scene), shell_word(file)].into_iter().chain(self.flags.iter().cloned());
        writeln!(out, "{}", script::comment(&format!("ejecta run {}", words.collect::<Vec<_>>().join(" "))))?;
        self.lines.iter().chain([&Line::Report]).try_for_each(|line| writeln!(out, "{line}"))
    }
}

/// Quotes an argument for this system's shell, if it needs that.
fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-+./:=".contains(c) || (cfg!(windows) && c == '\\');
    if word.chars().all(is_plain) {
        word.to_owned()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::options;

    fn recorded(scene: &str, options: &Options, script: &str) -> String {
        let mut recording =
            Recording::new(&SceneInfo { name: scene.to_owned(), ..SceneInfo::default() }, options);
        script.lines().for_each(|line| recording.add(&line.parse().unwrap()));
        let mut text = Vec::new();
        recording.write_to(&mut text, "play.txt").unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn standing_still_takes_one_line_and_output_is_left_out() {
        let script = "camera 9 9 9 0 0 0\ncamera 1 2 3 0 0 0\nstep 1\ncamera 1 2 3 0 0 0\nstep 2\nsave a.vox\npreview off\nstep 1\nundo";
        let expected = "# ejecta run castle play.txt\ncamera 1 2 3 0 0 0\nstep 4\nundo\nreport\n";
        assert_eq!(recorded("castle", &options(), script), expected);
    }

    #[cfg(unix)]
    #[test]
    fn the_first_line_is_the_command_that_replays_it() {
        let mut options = Options { physics: false, ..options() };
        options.import.rules.push("57-72=wood".parse().unwrap());
        let expected =
            "# ejecta run 'Ann'\\''s $5 house.vox' play.txt --material 57-72=wood --no-physics\nreport\n";
        assert_eq!(recorded("Ann's $5 house.vox", &options, ""), expected);
    }
}
