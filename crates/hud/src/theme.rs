//! The colours, sizes and few shapes that all parts of the interface share.

use egui::{
    Align2, Area, Color32, Context, FontId, Frame, Id, Margin, Painter, Pos2, Rect, RichText, ScrollArea,
    Stroke, TextStyle, Ui, Vec2, vec2,
};

pub(crate) const ACCENT: Color32 = Color32::from_rgb(255, 176, 66);
pub(crate) const TEXT: Color32 = Color32::from_rgb(244, 242, 238);
pub(crate) const FAINT: Color32 = Color32::from_rgb(172, 178, 190);
pub(crate) const DANGER: Color32 = Color32::from_rgb(255, 128, 112);
pub(crate) const PANEL: Color32 = Color32::from_rgba_premultiplied(14, 16, 22, 236);
/// Behind what stays on the screen during play.
pub(crate) const VEIL: Color32 = Color32::from_rgba_premultiplied(10, 12, 17, 190);
pub(crate) const RAISED: Color32 = Color32::from_rgb(42, 47, 59);

/// The distance of panels from the window's edge, in points.
pub(crate) const MARGIN: f32 = 12.0;
pub(crate) const PANEL_WIDTH: f32 = 300.0;
pub(crate) const ROUNDING: u8 = 6;

/// Sets the style of egui's own widgets.
pub fn install(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    // A long press means nothing else here, and where frames are slow every press seems long.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.all_styles_mut(|style| {
        for (kind, size) in [
            (TextStyle::Small, 12.0),
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Heading, 22.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, Color32::BLACK);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        let lit = Color32::from_rgb(64, 71, 88);
        for (widget, fill) in
            [(&mut widgets.inactive, RAISED), (&mut widgets.hovered, lit), (&mut widgets.active, lit)]
        {
            widget.bg_fill = lit;
            widget.weak_bg_fill = fill;
            widget.fg_stroke.color = TEXT;
            widget.corner_radius = 4.into();
        }
    });
}

/// A layer that is only looked at: clicks pass through it to the scene. `inset` is its distance from the edges.
pub(crate) fn layer(name: &str, anchor: Align2, inset: Vec2) -> Area {
    Area::new(Id::unique(name)).anchor(anchor, -anchor.to_sign() * inset).interactable(false).fade_in(false)
}

pub(crate) fn card(fill: Color32) -> Frame {
    Frame::new().fill(fill).corner_radius(ROUNDING).inner_margin(Margin::symmetric(12, 8))
}

/// One message on a dark ground, wrapped to fit the window. Returns the room that it takes.
pub(crate) fn pill(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
    let padding = vec2(11.0, 5.0);
    let width = (painter.clip_rect().width() - 2.0 * (MARGIN + padding.x)).clamp(1.0, 720.0);
    let galley = painter.layout(text.to_owned(), FontId::proportional(14.0), colour, width);
    let rect = anchor.anchor_size(at, galley.size() + 2.0 * padding);
    painter.rect_filled(rect, ROUNDING, VEIL);
    painter.galley(rect.min + padding, galley, colour);
    rect
}

/// A line along the foot of a pill, which is filled as `done` goes from 0 to 1.
pub(crate) fn progress_bar(painter: &Painter, pill: Rect, done: f32) {
    let track = pill.with_min_y(pill.bottom() - 3.0).shrink2(vec2(ROUNDING.into(), 0.0));
    painter.rect_filled(track, 1, RAISED);
    painter.rect_filled(track.with_max_x(track.left() + done * track.width()), 1, ACCENT);
}

/// A column along the window's left edge, which scrolls if it must. The scene stays in sight beside it.
pub(crate) fn side_panel(context: &Context, contents: impl FnOnce(&mut Ui)) {
    const PADDING: i8 = 16;
    let height = context.content_rect().height() - 2.0 * f32::from(PADDING);
    layer("panel", Align2::LEFT_TOP, Vec2::ZERO).interactable(true).show(context, |ui| {
        Frame::new().fill(PANEL).inner_margin(PADDING).show(ui, |ui| {
            ui.set_width(PANEL_WIDTH - 2.0 * f32::from(PADDING));
            ui.set_height(height.max(0.0));
            ScrollArea::vertical().auto_shrink(false).show(ui, contents);
        });
    });
}

/// The title of a group of rows.
pub(crate) fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(text.to_uppercase()).size(11.0).extra_letter_spacing(1.2).color(ACCENT));
}

/// One of several buttons, which is lit while it is the chosen one. Returns whether it was clicked.
pub(crate) fn choice(ui: &mut Ui, chosen: bool, text: &str) -> bool {
    ui.add(egui::Button::new(text).selected(chosen).wrap_mode(egui::TextWrapMode::Extend)).clicked()
}
