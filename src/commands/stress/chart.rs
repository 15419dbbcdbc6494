//! A line chart over the three phases of a run, as SVG. Its colours come from the page's style sheet.

use super::results::{PHASE_NAMES, Phase, Phases, Sample};

const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 230.0;
/// The edges of the plot within the picture. The margins hold the labels.
const LEFT: f64 = 52.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = HEIGHT - 10.0;

/// A line's name, and its value in a frame.
pub(super) type Series = (&'static str, fn(&Sample) -> f64);

/// A figure with a title, a legend and one line for each of `series`.
pub(super) fn figure(title: &str, series: &[Series], phases: &Phases<Phase>) -> String {
    let samples: Vec<_> = phases.each().into_iter().flat_map(|phase| &phase.samples).collect();
    let values = series.iter().flat_map(|(_, value)| samples.iter().map(move |sample| value(sample)));
    let ticks = ticks(values.fold(0.0, f64::max));
    let ceiling = ticks[ticks.len() - 1];
    let y = |value: f64| BOTTOM - value / ceiling * (BOTTOM - TOP);
    let x = |frame: f64| LEFT + frame / samples.len() as f64 * (WIDTH - LEFT);

    let mut shapes = String::new();
    let band = (WIDTH - LEFT) / 3.0;
    for (index, name) in PHASE_NAMES.iter().enumerate() {
        let start = LEFT + band * index as f64;
        shapes += &format!(r#"<rect class="{name}" x="{start:.1}" width="{band:.1}" height="{BOTTOM}"/>"#);
        shapes +=
            &format!(r#"<text x="{:.1}" y="16" text-anchor="middle">{name}</text>"#, start + band / 2.0);
    }
    let decimals = (-ticks[1].log10().floor()).max(0.0) as usize;
    for &tick in &ticks {
        let at = y(tick);
        shapes += &format!(r#"<path class="grid" d="M{LEFT} {at:.1}H{WIDTH}"/>"#);
        shapes += &format!(
            r#"<text x="{}" y="{:.1}" text-anchor="end">{tick:.decimals$}</text>"#,
            LEFT - 8.0,
            at + 4.0
        );
    }
    let mut legend = String::new();
    for (index, (name, value)) in series.iter().enumerate() {
        let point = |(frame, sample): (usize, &&Sample)| {
            format!("{:.1},{:.1} ", x(frame as f64 + 0.5), y(value(sample)))
        };
        let points: String = samples.iter().enumerate().map(point).collect();
        shapes += &format!(r#"<polyline class="series{index}" points="{points}"/>"#);
        legend += &format!(r#"<span class="key series{index}">{name}</span>"#);
    }
    format!(
        r#"<figure class="card"><figcaption><b>{title}</b>{legend}</figcaption>
<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}, frame by frame">{shapes}</svg></figure>
"#
    )
}

/// Two to six round values, from zero to at least `highest`.
fn ticks(highest: f64) -> Vec<f64> {
    let highest = if highest > 0.0 { highest } else { 1.0 };
    let power = 10f64.powf((highest / 5.0).log10().floor());
    let step = [1.0, 2.0, 5.0].map(|n| n * power).into_iter().find(|step| step * 5.0 >= highest);
    let step = step.unwrap_or(10.0 * power);
    (0..=(highest / step).ceil() as u32).map(|n| f64::from(n) * step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axis_has_a_few_round_values_that_cover_the_data() {
        assert_eq!(ticks(73.0), [0.0, 20.0, 40.0, 60.0, 80.0]);
        assert_eq!(ticks(260.0), [0.0, 100.0, 200.0, 300.0]);
        for highest in [0.0, 0.003, 1.0, 5.0, 5.01, 1e9] {
            let ticks = ticks(highest);
            assert!(
                (2..=6).contains(&ticks.len()) && ticks[ticks.len() - 1] >= highest,
                "{highest}: {ticks:?}"
            );
        }
    }
}
