//! What each line takes, and the message for each way of getting it wrong.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use ejecta_octree::{Entry, Material, Orientation};
use ejecta_sim::{Command, JointKind, MAX_DELAY, MAX_RADIUS, MAX_REWIND, MAX_TIMELINE, Tool};

use super::{Blueprint, Line, words};
use crate::text::{material_names, parse_colour, quoted};
use crate::{Format, Warning};

/// How far from the origin a camera may be, in voxels. Beyond it, `f32` cannot tell one voxel from the next.
const MAX_CAMERA: f64 = 1e7;

/// The coordinates that the simulation takes. It sees a `stamp` only when that runs, and a `preview` never.
const COORDINATES: RangeInclusive<i32> = -1_000_000_000..=1_000_000_000;

/// Of a glide or a hold.
const SECONDS: RangeInclusive<f64> = 0.0..=3600.0;

type Parsed<T> = Result<T, String>;

/// Each command's usage, whose first word is its name, and its parser.
type Rule = (&'static str, fn(&mut Arguments<'_>) -> Parsed<Line>);

const RULES: [Rule; 35] = [
    ("ball X Y Z R MATERIAL [RRGGBB]", |a| {
        checked(Command::Ball { centre: a.voxel(XYZ)?, radius: a.radius()?, fill: a.fill()? })
    }),
    ("box X0 Y0 Z0 X1 Y1 Z1 MATERIAL [RRGGBB]", |a| {
        checked(Command::Box { corners: a.two_voxels()?, fill: a.fill()? })
    }),
    ("blast X Y Z R", |a| checked(Command::Blast { centre: a.voxel(XYZ)?, radius: a.radius()? })),
    ("shoot TOOL OX OY OZ DX DY DZ [R]", shoot),
    ("stamp SCENE X Y Z [TURNS] [mirror]", |a| Ok(Line::Stamp(a.blueprint()?))),
    ("preview SCENE X Y Z [TURNS] [mirror], or preview off", preview),
    ("throw OX OY OZ VX VY VZ", |a| {
        checked(Command::Throw { origin: a.point(["OX", "OY", "OZ"])?, velocity: a.point(VELOCITY)? })
    }),
    ("loosen X0 Y0 Z0 X1 Y1 Z1", |a| checked(Command::Loosen { corners: a.two_voxels()? })),
    ("spawn SCENE X Y Z [VX VY VZ]", spawn),
    ("hinge X0 Y0 Z0 X1 Y1 Z1 AX AY AZ [MIN MAX] [strength N]", |a| {
        join(a, |a| {
            let axis = a.point(["AX", "AY", "AZ"])?;
            let limits = if a.has_option()? { Some([a.single("MIN")?, a.single("MAX")?]) } else { None };
            Ok(JointKind::Hinge { axis, limits })
        })
    }),
    ("swivel X0 Y0 Z0 X1 Y1 Z1 [strength N]", |a| join(a, |_| Ok(JointKind::Ball))),
    ("rope X0 Y0 Z0 X1 Y1 Z1 [LENGTH] [strength N]", |a| {
        join(a, |a| Ok(JointKind::Rope { length: a.has_option()?.then(|| a.decimal("LENGTH")).transpose()? }))
    }),
    ("grab OX OY OZ DX DY DZ", |a| {
        checked(Command::Grab {
            origin: a.point(["OX", "OY", "OZ"])?,
            direction: a.point(["DX", "DY", "DZ"])?,
        })
    }),
    ("carry X Y Z", |a| checked(Command::Carry(a.point(XYZ)?))),
    ("release [VX VY VZ]", |a| checked(Command::Release(a.velocity()?))),
    ("shove X Y Z VX VY VZ", |a| {
        checked(Command::Shove { point: a.point(XYZ)?, velocity: a.point(VELOCITY)? })
    }),
    ("charge X Y Z R [DELAY]", |a| {
        let (at, radius) = (a.voxel(XYZ)?, a.radius()?);
        checked(Command::Charge { at, radius, delay: if a.peek()?.is_some() { a.delay()? } else { 0 } })
    }),
    ("delay X Y Z DELAY", |a| checked(Command::SetDelay { at: a.voxel(XYZ)?, delay: a.delay()? })),
    ("detonate", |_| checked(Command::Detonate)),
    ("step N", |a| checked(Command::Step(a.whole("N", 0..=u32::MAX)?))),
    ("rewind N", |a| checked(Command::Rewind(a.whole("N", 0..=MAX_REWIND)?))),
    ("seek N", |a| checked(Command::Seek(a.whole("N", -(MAX_TIMELINE as i32)..=MAX_TIMELINE as i32)?))),
    ("set physics|collapse on|off, set water LEVEL|off, or set timeline N", set),
    ("undo", |_| checked(Command::Undo)),
    ("redo", |_| checked(Command::Redo)),
    ("resync", |_| checked(Command::Resync)),
    ("camera EX EY EZ TX TY TZ [over SECONDS]", camera),
    ("fov DEGREES", |a| Ok(Line::Fov(a.within("DEGREES", 10.0..=120.0)? as f32))),
    ("sun HOUR", |a| Ok(Line::Sun(a.within("HOUR", 0.0..=24.0)? as f32))),
    ("speed S", |a| a.within("S", 0.02..=8.0).map(Line::Speed)),
    ("hold SECONDS", |a| a.within("SECONDS", SECONDS).map(Line::Hold)),
    ("screenshot FILE.png", screenshot),
    ("save FILE", save),
    ("report", |_| Ok(Line::Report)),
    ("pieces", |_| Ok(Line::Pieces)),
];

const XYZ: [&str; 3] = ["X", "Y", "Z"];
const VELOCITY: [&str; 3] = ["VX", "VY", "VZ"];

/// Parses one line: `None` if it is blank or a comment.
pub(super) fn parse(mut text: &str) -> Parsed<Option<Line>> {
    let Some(word) = words::take(&mut text)? else { return Ok(None) };
    let name = |(usage, _): &Rule| usage.split_once(' ').map_or(*usage, |(name, _)| name);
    let Some((usage, parser)) = RULES.iter().find(|rule| name(rule).eq_ignore_ascii_case(&word)) else {
        let names: Vec<_> = RULES.iter().map(name).collect();
        return Err(format!("{} is not a command; use one of {}", quoted(&word), names.join(", ")));
    };
    let mut arguments = Arguments { text, usage };
    let line = parser(&mut arguments)?;
    match words::take(&mut arguments.text)? {
        Some(extra) => Err(format!("{} is one word too many; write: {usage}", quoted(&extra))),
        None => Ok(Some(line)),
    }
}

/// Notices a colour that is written as on the web, and so is a comment. `line` is what `text` parsed to.
pub(super) fn doubt(text: &str, line: &Line) -> Option<Warning> {
    let Line::Command(Command::Ball { fill: Some(entry), .. } | Command::Box { fill: Some(entry), .. }) =
        line
    else {
        return None;
    };
    let (_, comment) = text.split_once('#')?;
    let colour = parse_colour(comment.split(char::is_whitespace).next()?)?;
    (entry.colour == entry.material.default_colour() && colour != entry.colour)
        .then_some(Warning::ColourInComment(colour))
}

fn checked(command: Command) -> Parsed<Line> {
    command.validate().map_err(|error| error.to_string())?;
    Ok(Line::Command(command))
}

fn shoot(a: &mut Arguments<'_>) -> Parsed<Line> {
    let word = a.word("TOOL")?;
    let tool = Tool::from_name(&word).ok_or_else(|| {
        format!(
            "{} is not a tool; use one of {}",
            quoted(&word),
            Tool::ALL.iter().map(|tool| tool.name()).collect::<Vec<_>>().join(", ")
        )
    })?;
    let (origin, direction) = (a.point(["OX", "OY", "OZ"])?, a.point(["DX", "DY", "DZ"])?);
    let radius = if a.peek()?.is_some() { a.radius()? } else { tool.default_radius() };
    checked(Command::Shoot { tool, origin, direction, radius })
}

fn set(a: &mut Arguments<'_>) -> Parsed<Line> {
    checked(match a.choice("the switch", &["physics", "collapse", "water", "timeline"])? {
        "timeline" => Command::SetTimeline(a.whole("N", MAX_REWIND..=MAX_TIMELINE)?),
        "water" if a.keyword("off")? => Command::SetWater(None),
        "water" => Command::SetWater(Some(a.single("LEVEL")?)),
        "physics" => Command::SetPhysics(a.choice("its state", &["on", "off"])? == "on"),
        _ => Command::SetCollapse(a.choice("its state", &["on", "off"])? == "on"),
    })
}

fn spawn(a: &mut Arguments<'_>) -> Parsed<Line> {
    let (scene, at) = (a.path("SCENE")?, a.voxel(XYZ).map_err(with_quoting_hint)?);
    let velocity = a.velocity()?;
    // It has the same limit as a throw.
    checked(Command::Release(velocity))?;
    Ok(Line::Spawn { scene, at, velocity: velocity.unwrap_or_default() })
}

fn join(a: &mut Arguments<'_>, kind: fn(&mut Arguments<'_>) -> Parsed<JointKind>) -> Parsed<Line> {
    let (voxels, kind) = (a.two_voxels()?, kind(a)?);
    checked(Command::Join {
        voxels,
        kind,
        strength: a.keyword("strength")?.then(|| a.single("N")).transpose()?,
    })
}

fn preview(a: &mut Arguments<'_>) -> Parsed<Line> {
    // With numbers after it, "off" is a file of that name.
    let mut ahead = *a;
    if ahead.keyword("off")? && ahead.peek()?.is_none() {
        *a = ahead;
        return Ok(Line::Preview(None));
    }
    Ok(Line::Preview(Some(a.blueprint()?)))
}

fn camera(a: &mut Arguments<'_>) -> Parsed<Line> {
    let (eye, target) = (a.point(["EX", "EY", "EZ"])?, a.point(["TX", "TY", "TZ"])?);
    if let Some(far) = eye.iter().chain(&target).find(|c| c.abs() > MAX_CAMERA) {
        return Err(format!(
            "{far:e} is too far away; keep the camera within {MAX_CAMERA} voxels of the origin"
        ));
    }
    if eye == target {
        return Err("the eye and the target are the same point; move one of them".into());
    }
    if a.keyword("over")? {
        return Ok(Line::Glide { eye, target, seconds: a.within("SECONDS", SECONDS)? });
    }
    Ok(Line::Camera { eye, target })
}

fn screenshot(a: &mut Arguments<'_>) -> Parsed<Line> {
    let is_png =
        |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    a.output(is_png, ".png").map(Line::Screenshot)
}

fn save(a: &mut Arguments<'_>) -> Parsed<Line> {
    a.output(|path| Format::from_extension(path).is_some(), ".vox, .glb or .ejecta").map(Line::Save)
}

/// The rest of a line.
#[derive(Clone, Copy)]
struct Arguments<'a> {
    text: &'a str,
    usage: &'static str,
}

impl<'a> Arguments<'a> {
    fn peek(mut self) -> Parsed<Option<Cow<'a, str>>> {
        words::take(&mut self.text)
    }

    fn word(&mut self, name: &str) -> Parsed<Cow<'a, str>> {
        words::take(&mut self.text)?.ok_or_else(|| format!("{name} is missing; write: {}", self.usage))
    }

    /// Takes the next word if it is this one.
    fn keyword(&mut self, keyword: &str) -> Parsed<bool> {
        let found = self.peek()?.is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        if found {
            self.word(keyword)?;
        }
        Ok(found)
    }

    /// Whether a word follows that is not a joint's strength.
    fn has_option(&self) -> Parsed<bool> {
        Ok(self.peek()?.is_some_and(|word| !word.eq_ignore_ascii_case("strength")))
    }

    fn choice(&mut self, name: &str, choices: &[&'static str]) -> Parsed<&'static str> {
        let word = self.word(name)?;
        let choice = choices.iter().copied().find(|choice| word.eq_ignore_ascii_case(choice));
        choice.ok_or_else(|| self.wrong(name, &word, choices.join(" or ")))
    }

    fn wrong(&self, name: &str, word: &str, wanted: impl Display) -> String {
        format!("{name} is {}, but must be {wanted}; write: {}", quoted(word), self.usage)
    }

    fn whole<T: FromStr + PartialOrd + Display>(
        &mut self,
        name: &str,
        range: RangeInclusive<T>,
    ) -> Parsed<T> {
        let word = self.word(name)?;
        number(&word).filter(|number| range.contains(number)).ok_or_else(|| {
            self.wrong(name, &word, format_args!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    fn decimal(&mut self, name: &str) -> Parsed<f64> {
        let word = self.word(name)?;
        let wanted =
            if word.contains(',') { "a number such as 1.5, with no comma" } else { "a finite number" };
        number(&word).filter(|number: &f64| number.is_finite()).ok_or_else(|| self.wrong(name, &word, wanted))
    }

    fn within(&mut self, name: &str, range: RangeInclusive<f64>) -> Parsed<f64> {
        let word = self.peek()?.unwrap_or_default();
        let wanted = || format!("a number from {} to {}", range.start(), range.end());
        let number = self.decimal(name)?;
        if range.contains(&number) { Ok(number) } else { Err(self.wrong(name, &word, wanted())) }
    }

    /// Read directly, since rounding twice could give another number than was written.
    fn single(&mut self, name: &str) -> Parsed<f32> {
        let word = self.peek()?;
        let rounded = self.decimal(name)? as f32;
        Ok(word.and_then(|word| number(&word)).unwrap_or(rounded))
    }

    fn delay(&mut self) -> Parsed<u32> {
        self.whole("DELAY", 0..=MAX_DELAY)
    }

    fn velocity(&mut self) -> Parsed<Option<[f64; 3]>> {
        self.peek()?.map(|_| self.point(VELOCITY)).transpose()
    }

    fn two_voxels(&mut self) -> Parsed<[[i32; 3]; 2]> {
        Ok([self.voxel(["X0", "Y0", "Z0"])?, self.voxel(["X1", "Y1", "Z1"])?])
    }

    fn radius(&mut self) -> Parsed<u32> {
        self.whole("R", 0..=MAX_RADIUS)
    }

    fn voxel(&mut self, [x, y, z]: [&str; 3]) -> Parsed<[i32; 3]> {
        Ok([self.whole(x, COORDINATES)?, self.whole(y, COORDINATES)?, self.whole(z, COORDINATES)?])
    }

    fn point(&mut self, [x, y, z]: [&str; 3]) -> Parsed<[f64; 3]> {
        Ok([self.decimal(x)?, self.decimal(y)?, self.decimal(z)?])
    }

    /// `MATERIAL [RRGGBB] [glow N]`, which is `None` for air.
    fn fill(&mut self) -> Parsed<Option<Entry>> {
        let word = self.word("MATERIAL")?;
        let material = Material::from_name(&word);
        if material.is_none() && !word.eq_ignore_ascii_case("air") {
            return Err(format!(
                "{} is not a material; use air or one of {}",
                quoted(&word),
                material_names()
            ));
        }
        let mut colour = None;
        if self.peek()?.is_some_and(|word| !word.eq_ignore_ascii_case("glow")) {
            let word = self.word("RRGGBB")?;
            colour = Some(parse_colour(&word).ok_or_else(|| self.wrong("RRGGBB", &word, "six hex digits"))?);
        }
        let glow = if self.keyword("glow")? { self.whole("the glow", 0..=u8::MAX)? } else { 0 };
        Ok(material.map(|material| {
            Entry::new(colour.unwrap_or(material.default_colour()), material).with_glow(glow)
        }))
    }

    fn blueprint(&mut self) -> Parsed<Blueprint> {
        let scene = self.path("SCENE")?;
        let at = self.voxel(XYZ).map_err(with_quoting_hint)?;
        let has_turns = self.peek()?.is_some_and(|word| !word.eq_ignore_ascii_case("mirror"));
        let turns = if has_turns { self.whole("TURNS", i32::MIN..=i32::MAX)?.rem_euclid(4) as u8 } else { 0 };
        Ok(Blueprint { scene, at, orientation: Orientation { turns, mirror: self.keyword("mirror")? } })
    }

    fn path(&mut self, name: &str) -> Parsed<String> {
        let word = self.word(name)?;
        if word.is_empty() || word.contains('\0') {
            return Err(self.wrong(name, &word, "a name that a file can have"));
        }
        Ok(word.into_owned())
    }

    fn output(&mut self, is_known: impl Fn(&PathBuf) -> bool, extensions: &str) -> Parsed<PathBuf> {
        let word = self.path("FILE")?;
        let path = PathBuf::from(&word);
        if is_known(&path) {
            return Ok(path);
        }
        let (name, rest) = (quoted(&word), self.text);
        let bare = format!("{name} has no extension that can be written; end it in {extensions}");
        Err(if rest.starts_with('#') {
            format!("# starts a comment, so the path ends at {name}; put double quotes around the whole path")
        } else if word.starts_with(['\'', '‘']) {
            format!("{name} starts with a single quote, which is part of the name; use double quotes")
        } else if self.peek()?.is_some() {
            with_quoting_hint(bare)
        } else {
            bare
        })
    }
}

fn with_quoting_hint(message: String) -> String {
    message + " (a path with spaces goes in double quotes)"
}

/// Takes the typographic minus too, which comes with numbers pasted from a document.
fn number<T: FromStr>(word: &str) -> Option<T> {
    word.parse().ok().or_else(|| word.replace(['−', '–'], "-").parse().ok())
}
