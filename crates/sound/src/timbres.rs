//! What each thing sounds like, as layers. Sizes are in metres, and a larger thing is deeper and lasts longer.

use ejecta_octree::Material;

use crate::layer::Excitation::{self, Grains, Noise, Pulses, Strike};
use crate::layer::Layer;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Timbre {
    Hit(Material),
    Break(Material),
    Creak(Material),
    /// The long creak of something that holds.
    Groan(Material),
    Slide(Material),
    Footstep(Material),
    Blast,
    /// The report of a gun.
    Shot,
    Drill,
    Splash,
    Snap,
    /// All the impacts that get no voice of their own.
    Rumble,
}

/// The size at which the frequencies and times below hold.
pub(crate) const USUAL_SIZE: f32 = 0.5;

fn mode(frequency: f32, decay: f32, gain: f32) -> Layer {
    band(Strike, frequency, 1.0, decay, gain)
}

fn band(excitation: Excitation, frequency: f32, quality: f32, decay: f32, gain: f32) -> Layer {
    Layer { excitation, frequency, quality, attack: 0.002, decay, gain }
}

fn swelling(attack: f32, layer: Layer) -> Layer {
    Layer { attack, ..layer }
}

impl Timbre {
    pub(crate) fn layers(self, size: f32) -> impl Iterator<Item = Layer> {
        let scale = (size / USUAL_SIZE).clamp(0.1, 25.0).sqrt();
        let scaled = move |layer: Layer| Layer {
            frequency: layer.frequency / scale,
            decay: layer.decay * scale,
            ..layer
        };
        self.usual_layers().into_iter().map(scaled)
    }

    fn usual_layers(self) -> Vec<Layer> {
        match self {
            Self::Hit(material) => hit(material),
            Self::Break(material) => [hit(material), vec![fragments(material)]].concat(),
            Self::Creak(material) => {
                let frequency = if material == Material::Metal { 1100.0 } else { 520.0 };
                let creak = |frequency, gain| swelling(0.05, band(Pulses(46.0), frequency, 22.0, 0.14, gain));
                vec![creak(frequency, 2.0), creak(2.3 * frequency, 1.0)]
            }
            Self::Groan(material) => {
                let slowed = |(layer, rate): (Layer, f32)| Layer {
                    excitation: Pulses(rate),
                    attack: 0.35,
                    decay: 0.45,
                    ..layer
                };
                Self::Creak(material).usual_layers().into_iter().zip([21.0, 33.0]).map(slowed).collect()
            }
            // Each lasts until the next, a tenth of a second later.
            Self::Slide(material) => {
                let Layer { frequency, quality, .. } = fragments(material);
                let rub = |excitation, frequency, gain| {
                    swelling(0.05, band(excitation, frequency, quality.min(8.0), 0.08, gain))
                };
                vec![rub(Grains(600.0), frequency, 1.0), rub(Noise, frequency / 3.0, 0.7)]
            }
            Self::Footstep(material) => {
                vec![
                    band(Noise, 130.0, 1.5, 0.025, 1.0),
                    Layer { decay: 0.03, gain: 0.3, ..fragments(material) },
                ]
            }
            Self::Blast => vec![
                mode(120.0, 0.07, 0.7),
                band(Noise, 3500.0, 0.6, 0.012, 1.0),
                band(Noise, 500.0, 0.6, 0.07, 1.2),
                swelling(0.03, band(Noise, 150.0, 0.8, 0.33, 0.7)),
            ],
            Self::Shot => vec![band(Noise, 1900.0, 0.7, 0.014, 1.3), band(Noise, 260.0, 1.2, 0.05, 1.0)],
            Self::Drill => {
                vec![band(Pulses(140.0), 1500.0, 5.0, 0.06, 1.3), band(Noise, 240.0, 2.0, 0.04, 0.6)]
            }
            Self::Splash => vec![
                band(Noise, 210.0, 3.0, 0.06, 0.9),
                swelling(0.03, band(Noise, 2400.0, 0.7, 0.16, 0.5)),
                swelling(0.1, band(Grains(45.0), 1300.0, 25.0, 0.3, 0.9)),
            ],
            Self::Snap => {
                vec![band(Noise, 2600.0, 1.0, 0.008, 1.0), mode(150.0, 0.12, 0.4), mode(455.0, 0.07, 0.3)]
            }
            Self::Rumble => vec![
                swelling(0.06, band(Noise, 60.0, 1.0, 0.2, 1.2)),
                swelling(0.04, band(Noise, 190.0, 0.7, 0.14, 0.6)),
                swelling(0.03, band(Grains(160.0), 1200.0, 1.2, 0.14, 0.5)),
            ],
        }
    }
}

/// Glass, metal and wood ring in a few modes. Masonry and earth only thud, and shed grit.
fn hit(material: Material) -> Vec<Layer> {
    match material {
        Material::Glass => vec![mode(2700.0, 0.08, 0.35), mode(4270.0, 0.06, 0.3), mode(7300.0, 0.04, 0.2)],
        // The modes of a free bar.
        Material::Metal => vec![mode(430.0, 0.3, 0.4), mode(1187.0, 0.22, 0.3), mode(2322.0, 0.12, 0.2)],
        Material::Wood => {
            vec![mode(310.0, 0.035, 0.7), mode(720.0, 0.022, 0.5), band(Noise, 1500.0, 1.5, 0.008, 0.6)]
        }
        Material::Dirt => {
            vec![band(Noise, 100.0, 2.0, 0.05, 1.4), band(Grains(300.0), 260.0, 2.5, 0.05, 0.2)]
        }
        Material::Foliage => vec![swelling(0.03, band(Noise, 3800.0, 0.7, 0.1, 0.25))],
        _ => vec![band(Noise, 210.0, 2.0, 0.035, 1.3), band(Grains(260.0), 1500.0, 1.5, 0.05, 0.6)],
    }
}

fn fragments(material: Material) -> Layer {
    match material {
        Material::Glass => band(Grains(70.0), 5600.0, 70.0, 0.25, 2.0),
        Material::Metal => band(Grains(40.0), 2100.0, 60.0, 0.15, 1.2),
        Material::Wood => band(Grains(130.0), 1400.0, 4.0, 0.09, 1.4),
        Material::Dirt => band(Grains(400.0), 300.0, 2.5, 0.12, 0.5),
        Material::Foliage => band(Grains(500.0), 3000.0, 1.0, 0.12, 0.3),
        _ => band(Grains(150.0), 950.0, 2.0, 0.16, 1.0),
    }
}
