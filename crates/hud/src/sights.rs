//! The crosshair, the outline of what the tool in hand would change, and the delays of charges.

use std::f64::consts::TAU;

use egui::{Align2, Color32, Context, LayerId, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use ejecta_render::Camera;
use ejecta_session::game::Game;
use ejecta_session::game::tools::{Footprint, Tool};
use ejecta_sim::TICKS_PER_SECOND;
use glam::{BVec3, DVec3};

use crate::theme::{self, ACCENT, DANGER, TEXT};

/// Points nearer than this in front of the eye are not drawn, in voxels.
const NEAREST: f64 = 0.5;

const SHADOW: Color32 = Color32::from_black_alpha(170);

pub(crate) fn show(context: &Context, game: &Game) {
    let painter = context.layer_painter(LayerId::background());
    let projector = Projector::new(game.camera(), context.viewport_rect());
    if let Some(footprint) = game.toolbox.footprint(&game.aim).filter(|_| !game.is_holding()) {
        outline(&painter, &projector, footprint);
    }
    delays(&painter, &projector, game);
    // From above, the player's line of fire no longer runs through the middle of the screen.
    let mark = game.aim.target.map_or(game.aim.origin + game.aim.direction * 60.0, |target| target.point);
    let centre = if game.player.overhead { projector.project(mark) } else { Some(projector.screen.center()) };
    if let Some(centre) = centre {
        for (border, colour) in [(1.0, SHADOW), (0.0, Color32::WHITE)] {
            for arm in [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT] {
                painter.line_segment(
                    [centre + arm * (5.0 - border), centre + arm * (12.0 + border)],
                    (2.0 + 2.0 * border, colour),
                );
            }
        }
    }
}

/// Ticks as text.
pub(crate) fn seconds(ticks: u32) -> String {
    format!("{:.1} s", ticks as f32 / TICKS_PER_SECOND as f32)
}

/// Labels the charges that are counting down, and with the charges in hand the others too.
fn delays(painter: &Painter, projector: &Projector, game: &Game) {
    let world = game.engine.world();
    let aimed_at = game.aim.charge(world);
    let mut charges: Vec<_> =
        world.charges().filter(|charge| charge.due.is_some() || game.toolbox.tool == Tool::Charge).collect();
    // A label that would cover another is left out, but never that of the charge under the crosshair.
    charges.sort_by_key(|&charge| aimed_at != Some(charge));
    let mut labels: Vec<Rect> = Vec::new();
    for charge in charges {
        let (ticks, colour) = match charge.due {
            Some(due) => (due.saturating_sub(world.tick()) as u32, DANGER),
            None => (charge.delay, if aimed_at == Some(charge) { ACCENT } else { TEXT }),
        };
        let place = projector.project(world.locate(&charge.anchor).into());
        let is_clear = |&at: &Pos2| {
            let covers = |label: &Rect| label.intersects(Align2::CENTER_BOTTOM.anchor_size(at, label.size()));
            projector.screen.contains(at) && !labels.iter().any(covers)
        };
        if let Some(at) = place.map(|place| place - vec2(0.0, 16.0)).filter(is_clear) {
            labels.push(theme::pill(painter, at, Align2::CENTER_BOTTOM, &seconds(ticks), colour));
        }
    }
}

fn outline(painter: &Painter, projector: &Projector, footprint: Footprint) {
    let stroke = Stroke::new(1.25, ACCENT.gamma_multiply(0.85));
    let line = |from, to| {
        if let (Some(from), Some(to)) = (projector.project(from), projector.project(to)) {
            painter.line_segment([from, to], stroke);
        }
    };
    match footprint {
        Footprint::Ball { centre, radius } => {
            let centre = centre.as_dvec3() + 0.5;
            let rim = centre + projector.right * (f64::from(radius) + 0.5);
            if let (Some(centre), Some(rim)) = (projector.project(centre), projector.project(rim)) {
                painter.circle_stroke(centre, centre.distance(rim), stroke);
            }
        }
        Footprint::Cube { min, max } => {
            let corner = |bits: u8| {
                DVec3::select(
                    BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0),
                    max.as_dvec3() + 1.0,
                    min.as_dvec3(),
                )
            };
            for (bits, axis) in (0..8).flat_map(|bits| [(bits, 1), (bits, 2), (bits, 4)]) {
                if bits & axis == 0 {
                    line(corner(bits), corner(bits | axis));
                }
            }
        }
        Footprint::Disc { centre, radius } => {
            const DASHES: u32 = 32;
            let at = |step: f64| {
                let (sine, cosine) = (step * TAU / f64::from(DASHES)).sin_cos();
                centre + DVec3::new(cosine, 0.0, sine) * radius
            };
            (0..DASHES).map(f64::from).for_each(|dash| line(at(dash), at(dash + 0.6)));
        }
    }
}

/// Projects points of the world onto the screen as a camera does.
struct Projector {
    eye: DVec3,
    forward: DVec3,
    right: DVec3,
    /// The focal length, in points.
    focal_length: f64,
    screen: Rect,
}

impl Projector {
    fn new(camera: Camera, screen: Rect) -> Self {
        let eye = DVec3::from(camera.eye);
        let forward = (DVec3::from(camera.target) - eye).normalize();
        let focal_length = f64::from(screen.height() / 2.0 / (camera.fov_y.to_radians() / 2.0).tan());
        Self { eye, forward, right: forward.cross(DVec3::Y).normalize(), focal_length, screen }
    }

    fn project(&self, point: DVec3) -> Option<Pos2> {
        let offset = point - self.eye;
        let depth = offset.dot(self.forward);
        let along = |axis: DVec3| (offset.dot(axis) * self.focal_length / depth) as f32;
        (depth > NEAREST)
            .then(|| self.screen.center() + vec2(along(self.right), along(self.forward.cross(self.right))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_on_the_renderers_ray_through_a_pixel_is_drawn_on_that_pixel() {
        let camera = Camera::new([10.0, 50.0, -7.0], [-40.0, 3.0, 90.0]);
        let projector = Projector::new(camera, Rect::from_min_size(Pos2::ZERO, vec2(640.0, 360.0)));
        let ray = DVec3::from(camera.ray([100, 300], [640, 360]));
        assert!(
            projector.project(projector.eye + ray * 40.0).unwrap().distance(Pos2::new(100.5, 300.5)) < 0.01
        );
        assert_eq!(projector.project(projector.eye - ray * 40.0), None);
    }
}
