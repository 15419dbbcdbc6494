//! One result, as a line of the table or as JSON.

use std::fmt;

use serde_json::{Value, json};

/// What a figure counts. Less is always better.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unit {
    Seconds,
    Bytes,
    Count,
}

/// What a row must show.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    /// The other figure is at least this many times ours.
    TimesBetter(f64),
    /// Ours is at most this many times the other.
    AtMostTimes(f64),
    /// Ours is below this figure.
    Under(f64),
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    work: String,
    unit: Unit,
    ours: f64,
    other: Option<(String, f64)>,
    target: Option<Target>,
}

impl Row {
    /// Ejecta's figure for some work.
    pub(crate) fn new(work: impl Into<String>, unit: Unit, ours: f64) -> Self {
        Self { work: work.into(), unit, ours, other: None, target: None }
    }

    /// Adds the figure of a peer or a baseline, from the same run.
    pub(crate) fn beside(self, name: impl Into<String>, figure: f64) -> Self {
        Self { other: Some((name.into(), figure)), ..self }
    }

    pub(crate) fn target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// The ratio of the two figures, the way round that the target states it.
    fn ratio(&self) -> Option<f64> {
        let &(_, other) = self.other.as_ref()?;
        Some(if matches!(self.target, Some(Target::AtMostTimes(_))) {
            self.ours / other
        } else {
            other / self.ours
        })
    }

    /// The target in words, and whether it is met.
    fn verdict(&self) -> Option<(String, bool)> {
        Some(match self.target? {
            Target::TimesBetter(times) => (format!(">= {times}x"), self.ratio()? >= times),
            Target::AtMostTimes(times) => (format!("<= {times}x"), self.ratio()? <= times),
            Target::Under(limit) => (format!("< {}", self.unit.show(limit)), self.ours < limit),
        })
    }

    pub(crate) fn heading() -> String {
        line(["work", "Ejecta", "beside", "", "ratio", "target", ""])
    }

    pub(crate) fn to_json(&self, suite: &str, cpu: &str) -> Value {
        let ((target, met), (beside, other)) = (self.verdict().unzip(), self.other.clone().unzip());
        let unit = format!("{:?}", self.unit).to_lowercase();
        json!({
            "suite": suite, "work": self.work, "unit": unit, "ejecta": self.ours, "beside": beside, "other": other,
            "ratio": self.ratio(), "target": target, "met": met, "cpu": cpu,
        })
    }
}

fn line([work, ours, other, name, ratio, target, met]: [&str; 7]) -> String {
    format!("{work:<52} {ours:>10} {other:>10} {name:<26} {ratio:>8}  {target:<10} {met}")
        .trim_end()
        .to_owned()
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, other) = self
            .other
            .as_ref()
            .map(|(name, figure)| (name.as_str(), self.unit.show(*figure)))
            .unwrap_or_default();
        let ratio = self.ratio().map(|ratio| format!("{ratio:.2}x")).unwrap_or_default();
        let (target, met) = self
            .verdict()
            .map(|(target, met)| (target, if met { "met" } else { "MISSED" }))
            .unwrap_or_default();
        f.write_str(&line([&self.work, &self.unit.show(self.ours), &other, name, &ratio, &target, met]))
    }
}

impl Unit {
    fn show(self, figure: f64) -> String {
        let scales: &[(f64, &str)] = match self {
            Self::Seconds => &[(1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")],
            Self::Bytes => &[(1e6, "MB"), (1e3, "kB"), (1.0, "B")],
            Self::Count => return format!("{figure:.0}"),
        };
        let (scale, name) =
            scales.iter().find(|(scale, _)| figure >= *scale).unwrap_or(&scales[scales.len() - 1]);
        format!("{:.2} {name}", figure / scale)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_judged_the_way_round_that_it_is_stated() {
        let met = |target| {
            Row::new("work", Unit::Seconds, 2.0).beside("peer", 5.0).target(target).verdict().unwrap().1
        };
        assert!(met(Target::TimesBetter(2.5)) && !met(Target::TimesBetter(2.6)));
        assert!(met(Target::AtMostTimes(0.4)) && !met(Target::AtMostTimes(0.3)));
        assert!(met(Target::Under(2.1)) && !met(Target::Under(2.0)));
    }
}
