//! The panel on the wrist of a player in a headset: tools, time, scale and the newest message.

use egui::{Align2, Context, Event, Modifiers, PointerButton, Pos2, Rect, RichText, Ui, Vec2};
use ejecta_render::{Gpu, wgpu};
use ejecta_session::app::App;
use ejecta_session::controls::Action;
use ejecta_session::game::tools::Tool;
use ejecta_session::vr::Vr;

use crate::theme::{self, ACCENT, FAINT, PANEL, TEXT};
use crate::{Painter, toolbar};

const SIZE: Vec2 = egui::vec2(336.0, 252.0);
const PADDING: f32 = 10.0;
const SLOT: f32 = 58.0;
const BUTTON: Vec2 = egui::vec2(74.5, 30.0);

/// An interface of its own, which is worked by pointing with the other hand.
pub struct Wrist {
    context: Context,
    /// Whether the trigger was pressing it in the last frame.
    was_pressed: bool,
}

impl Default for Wrist {
    fn default() -> Self {
        let context = Context::default();
        theme::install(&context);
        // A hand wavers, and a press is a click for as long as it stays on its button.
        context.options_mut(|options| options.input_options.max_click_dist = SLOT);
        Self { context, was_pressed: false }
    }
}

impl Wrist {
    /// The size of its picture.
    pub const PIXELS: [u32; 2] = [2 * SIZE.x as u32, 2 * SIZE.y as u32];

    /// Lays out one frame, carries out what was pressed, and draws it into `view`.
    pub fn draw(
        &mut self,
        app: &mut App,
        vr: &mut Vr,
        gpu: &Gpu,
        painter: &mut Painter,
        view: &wgpu::TextureView,
    ) {
        let (place, pressed) = vr.panel_pointer();
        let pointer = place.map(|place| Pos2::new(place.x as f32 * SIZE.x, place.y as f32 * SIZE.y));
        let mut input =
            egui::RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, SIZE)), ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(2.0);
        input.events.push(pointer.map_or(Event::PointerGone, Event::PointerMoved));
        if std::mem::replace(&mut self.was_pressed, pressed) != pressed {
            let (pos, button) = (pointer.unwrap_or_default(), PointerButton::Primary);
            input.events.push(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        let output = self.context.run_pass(input, |context| {
            let layer = |order| context.layer_painter(egui::LayerId::new(order, egui::Id::unique("wrist")));
            layer(egui::Order::Background).rect_filled(context.content_rect(), 0, PANEL.to_opaque());
            theme::layer("controls", Align2::LEFT_TOP, Vec2::splat(PADDING))
                .interactable(true)
                .show(context, |ui| controls(ui, app, vr));
            pointer.map(|at| layer(egui::Order::Tooltip).circle_filled(at, 4.0, TEXT));
        });
        painter.paint(gpu, &self.context, output, view);
    }
}

fn controls(ui: &mut Ui, app: &mut App, vr: &mut Vr) {
    ui.set_width(SIZE.x - 2.0 * PADDING);
    for row in Tool::ALL.chunks(5) {
        ui.horizontal(|ui| {
            for &tool in row {
                if toolbar::tool_slot(ui, &app.game, tool, None, SLOT) {
                    app.game.select(tool);
                }
            }
        });
    }
    let button = |ui: &mut Ui, text: &str| ui.add_sized(BUTTON, egui::Button::new(text));
    let actions = |ui: &mut Ui, app: &mut App, row: &[(&str, Action)]| {
        row.iter()
            .filter(|(text, _)| button(ui, text).clicked())
            .for_each(|&(_, action)| app.perform(action));
    };
    ui.horizontal(|ui| {
        actions(
            ui,
            app,
            &[("Smaller", Action::Resize(-1)), ("Larger", Action::Resize(1)), ("Detonate", Action::Detonate)],
        );
        vr.wants_other_scale |= button(ui, if vr.is_giant() { "Life size" } else { "Giant" }).clicked();
    });
    ui.horizontal(|ui| {
        vr.rewinds = button(ui, "Rewind").is_pointer_button_down_on();
        let pause = if app.game.clock.paused { "Play" } else { "Pause" };
        actions(ui, app, &[(pause, Action::Pause), ("Undo", Action::Undo), ("Reset", Action::Reset)]);
    });
    let (text, colour) =
        app.notices.iter().last().map_or((toolbar::label(&app.game), ACCENT), |it| (it.text.clone(), FAINT));
    ui.label(RichText::new(text).color(colour));
}
