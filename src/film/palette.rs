//! Reduces the colours of a frame to the few that a GIF can hold.
//!
//! The colours start as one group, and the group with the most squared error is cut in two across its widest
//! channel until there are enough groups. NeuQuant, which comes with the `gif` crate, is not used because it
//! loses small things of a colour of their own, such as sparks and flags.

use std::collections::HashMap;

pub(super) type Colour = [u8; 3];

/// Colours that share one palette entry, each with its number of pixels.
struct Group {
    members: Vec<(Colour, u32)>,
    mean: [f64; 3],
    /// The sum over its pixels of the squared distance from the mean, channel by channel.
    errors: [f64; 3],
}

impl Group {
    fn new(members: Vec<(Colour, u32)>) -> Self {
        let (mut pixels, mut sums, mut squares) = (0.0, [0.0; 3], [0.0; 3]);
        for &(colour, count) in &members {
            pixels += f64::from(count);
            for (channel, value) in colour.map(f64::from).into_iter().enumerate() {
                sums[channel] += value * f64::from(count);
                squares[channel] += value * value * f64::from(count);
            }
        }
        let mean = sums.map(|sum| sum / pixels);
        Self {
            members,
            mean,
            errors: [0, 1, 2].map(|channel| squares[channel] - sums[channel] * mean[channel]),
        }
    }

    fn error(&self) -> f64 {
        self.errors[0] + self.errors[1] + self.errors[2]
    }

    fn split(self) -> [Self; 2] {
        let widest = (0..3).max_by(|&a, &b| self.errors[a].total_cmp(&self.errors[b])).unwrap_or(0);
        let (low, high) =
            self.members.iter().partition(|(colour, _)| f64::from(colour[widest]) < self.mean[widest]);
        [low, high].map(Self::new)
    }
}

/// At most `size` colours for `pixels`, and the index of each pixel's colour. Exact if the pixels have no more.
pub(super) fn quantise(pixels: &[Colour], size: u8) -> (Vec<Colour>, Vec<u8>) {
    let mut counts = HashMap::new();
    pixels.iter().for_each(|&colour| *counts.entry(colour).or_insert(0) += 1);
    let mut groups = vec![Group::new(counts.into_iter().collect())];
    while groups.len() < usize::from(size) {
        let mixed = groups.iter().enumerate().filter(|(_, group)| group.members.len() > 1);
        let Some((worst, _)) = mixed.max_by(|(_, a), (_, b)| a.error().total_cmp(&b.error())) else { break };
        let halves = groups.swap_remove(worst).split();
        groups.extend(halves);
    }

    let numbered = groups.iter().zip(0..size);
    let indices: HashMap<_, _> = numbered
        .flat_map(|(group, index)| group.members.iter().map(move |&(colour, _)| (colour, index)))
        .collect();
    let colours = groups.iter().map(|group| group.mean.map(|value| value.round() as u8)).collect();
    (colours, pixels.iter().map(|colour| indices[colour]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reduced(pixels: &[Colour], size: u8) -> Vec<Colour> {
        let (colours, indices) = quantise(pixels, size);
        assert!(colours.len() <= usize::from(size));
        indices.into_iter().map(|index| colours[usize::from(index)]).collect()
    }

    #[test]
    fn colours_that_fit_are_kept_exactly() {
        let pixels: Vec<_> = (0..255).chain([7; 500]).map(|n| [n, n / 2, 9]).collect();
        assert_eq!(reduced(&pixels, 255), pixels);
        assert!(reduced(&[], 255).is_empty());
    }

    #[test]
    fn a_few_sparks_keep_their_colour_in_a_sky_of_thousands() {
        let sky = (0..40).flat_map(|red| (100..200).map(move |green| [red, green, 230]));
        let pixels: Vec<_> = [[255, 160, 20]; 3].into_iter().chain(sky).collect();
        assert_eq!(reduced(&pixels, 255)[0], pixels[0]);
    }
}
