//! Reads and clicks the interface by its words, as egui lays it out.

use egui::{Event, Pos2, Rect, Shape, vec2};
use ejecta_hud::{self as hud, Hud};
use ejecta_octree::Material;
use ejecta_render::{Offscreen, Quality, View};
use ejecta_session::app::Panel;

use super::*;

struct Interface {
    rig: Rig,
    context: egui::Context,
    hud: Hud,
    screen: Rect,
}

impl Interface {
    fn new(rig: Rig) -> Self {
        let context = egui::Context::default();
        hud::install_theme(&context);
        Self {
            rig,
            context,
            hud: Hud::new("A GPU".to_owned()),
            screen: Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)),
        }
    }

    /// Runs one frame, and returns each text with its place.
    fn pass(&mut self, events: Vec<Event>) -> Vec<(String, Rect)> {
        self.rig.finish_work();
        let input = egui::RawInput { screen_rect: Some(self.screen), events, ..Default::default() };
        let mut output = self.context.run_pass(input, |context| self.hud.show(context, &mut self.rig.app));
        output.textures_delta.clear();
        let text = |shape| match shape {
            Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
            _ => None,
        };
        output.shapes.into_iter().filter_map(|clipped| text(clipped.shape)).collect()
    }

    /// egui measures a new panel for a frame or two before it shows it.
    fn texts(&mut self) -> Vec<(String, Rect)> {
        (0..4).map(|_| self.pass(Vec::new())).last().unwrap()
    }

    fn shows(&mut self, words: &str) -> bool {
        self.texts().iter().any(|(text, _)| text.contains(words))
    }

    fn click(&mut self, label: &str) {
        let (_, place) =
            self.texts().into_iter().find(|(text, _)| text == label).unwrap_or_else(|| panic!("no {label}"));
        let pos = place.center();
        assert!(self.screen.contains(pos), "{label} is off the screen");
        self.pass(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let (button, modifiers) = (egui::PointerButton::Primary, egui::Modifiers::NONE);
            self.pass(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
        self.rig.finish_work();
    }
}

#[test]
fn esc_frees_the_mouse_for_the_menu_and_takes_it_back() {
    let mut rig = Rig::new("empty");
    rig.perform(Action::Menu);
    assert_eq!((rig.app.panel, rig.app.controls.has_mouse()), (Some(Panel::Menu), false));
    rig.perform(Action::Menu);
    assert_eq!((rig.app.panel, rig.app.controls.has_mouse()), (None, true));
}

#[test]
fn the_menus_settings_take_effect_and_are_there_in_the_next_run() {
    let mut interface = Interface::new(Rig::new("terrain:32"));
    interface.rig.perform(Action::Menu);
    for label in
        ["high", "load", "Invert up and down", "Camera shake", "Buildings break under their weight", "Play"]
    {
        interface.click(label);
    }
    assert!(interface.rig.app.view == View::Load && interface.rig.app.controls.has_mouse());

    let rig = Rig::in_folder(interface.rig.folder, launch("terrain:32"));
    assert_eq!(rig.app.quality(), Some(Quality::High));
    assert!(rig.app.settings.invert_mouse && !rig.app.frame(FRAME).shake && !rig.world().settings().collapse);
}

#[test]
fn the_menu_hands_the_quality_back_to_the_adapter() {
    let mut interface = Interface::new(Rig::new("empty"));
    interface.rig.attach_graphics();
    let in_use = |rig: &Rig| rig.app.game.engine.graphics().unwrap().quality();
    let automatic = in_use(&interface.rig);
    interface.rig.perform(Action::Menu);
    interface.click(if automatic == Quality::High { "low" } else { "high" });
    assert_ne!(in_use(&interface.rig), automatic);
    interface.click("auto");
    assert_eq!(in_use(&interface.rig), automatic);
    assert!(interface.shows(&format!("QUALITY: {}", automatic.name().to_uppercase())));
    interface.click("Play");
    assert_eq!(Rig::in_folder(interface.rig.folder, launch("empty")).app.quality(), None);
}

#[test]
fn a_percentage_rises_while_a_scene_is_meshed_and_then_goes() {
    // With no workers, only the frames themselves build meshes, for some milliseconds each.
    let mut launch = launch("terrain:1024");
    launch.options.workers = 0;
    let mut interface = Interface::new(Rig::in_folder(TempDir::new().unwrap(), launch));
    let percentage = |interface: &mut Interface| {
        interface.pass(Vec::new()).into_iter().find_map(|(text, _)| {
            text.strip_prefix("Building the picture: ")?.strip_suffix('%')?.parse::<u32>().ok()
        })
    };
    let mut seen = Vec::new();
    while let Some(now) = percentage(&mut interface) {
        seen.push(now);
    }
    assert!(seen.is_sorted() && seen[0] < 50 && (50..100).contains(seen.last().unwrap()), "{seen:?}");
    assert_eq!(interface.rig.app.game.engine.stats().backlog, 0);
}

#[test]
fn the_load_view_is_grey_and_says_why_until_the_loads_are_known() {
    let mut interface = Interface::new(Rig::new("sphere:16"));
    interface.rig.attach_graphics();
    interface.rig.app.view = View::Load;
    let frame = interface.rig.app.frame(FRAME);
    let blueness = |rgba: &[u8]| {
        let middle = 4 * (frame.size[0] * (frame.size[1] / 2) + frame.size[0] / 2) as usize;
        rgba[middle + 2].abs_diff(rgba[middle])
    };
    let engine = &mut interface.rig.app.game.engine;
    let screen = Offscreen::new(engine.graphics().unwrap().gpu(), frame.size).unwrap();
    engine.finish().unwrap();
    // The first frame starts the survey, and only a later one can take its result.
    engine.draw(screen.view(), &frame).unwrap();
    assert_eq!(blueness(&screen.read().unwrap()), 0);
    assert!(interface.shows("Working out the loads"));

    assert!(blueness(&interface.rig.app.game.engine.picture(&frame).unwrap().rgba) > 10);
    assert!(!interface.shows("Working out the loads"));
}

#[test]
fn the_menu_saves_what_just_happened_as_a_script_exports_the_scene_and_opens_that() {
    let mut interface = Interface::new(Rig::new("sphere:32"));
    interface.rig.fire(Tool::Drill, 20);
    let (hash, voxels) = (interface.rig.world().content_hash(), interface.rig.voxels());
    interface.rig.perform(Action::Menu);
    for label in ["Save as a script", "Export .vox", "empty"] {
        interface.click(label);
    }
    assert_eq!(interface.rig.voxels(), 0);
    assert_eq!(
        replay("sphere:32", &fs::read(interface.rig.path("sphere-32.txt")).unwrap()).world().content_hash(),
        hash
    );

    for labels in [["Open…", "sphere-32.vox"], ["Recover…", "recovery-1-sphere-32.ejecta"]] {
        interface.rig.perform(Action::Menu);
        labels.into_iter().for_each(|label| interface.click(label));
        assert!(interface.rig.app.title().starts_with(labels[1]));
        assert_eq!(interface.rig.voxels(), voxels);
    }
}

#[test]
fn the_picker_puts_a_brush_or_a_blueprint_in_hand() {
    let mut interface = Interface::new(Rig::new("empty"));
    interface.rig.perform(Action::Picker);
    interface.click("glass");
    let toolbox = &interface.rig.app.game.toolbox;
    assert_eq!((toolbox.tool, toolbox.paint.material), (Tool::BoxBrush, Material::Glass));
    interface.click("bridge");
    assert!(interface.shows("Blueprint  ·  bridge") && interface.rig.app.controls.has_mouse());
}

#[test]
fn the_statistics_name_the_adapter_and_the_voxel_in_the_crosshair_until_h_hides_all() {
    let mut interface = Interface::new(Rig::new("sphere:16"));
    interface.rig.perform(Action::Statistics);
    let material = interface.rig.app.game.aim.target.unwrap().entry.unwrap().material.name();
    assert!(interface.shows("A GPU") && interface.shows("2,103") && interface.shows(material));
    interface.rig.perform(Action::Hud);
    interface.rig.frames(600);
    assert_eq!(interface.texts(), []);
}

#[test]
fn the_keys_fit_a_small_window_and_a_tiny_one_does_no_harm() {
    let mut interface = Interface::new(Rig::new("empty"));
    interface.screen.max = Pos2::new(640.0, 360.0);
    interface.rig.perform(Action::Help);
    assert!(interface.shows("hold to rewind"));
    for (text, place) in interface.texts() {
        assert!(interface.screen.contains_rect(place), "{text} is at {place}");
    }
    interface.screen.max = Pos2::new(1.0, 1.0);
    for action in [Action::Statistics, Action::Picker, Action::Menu, Action::Menu, Action::Menu] {
        interface.rig.perform(action);
        interface.texts();
    }
    assert_eq!(interface.rig.app.panel, Some(Panel::Menu));
}

#[test]
fn a_name_can_be_typed_as_soon_as_the_file_list_opens() {
    let mut interface = Interface::new(Rig::new("empty"));
    interface.rig.perform(Action::Menu);
    interface.click("Open…");
    interface.texts();
    interface.pass(vec![Event::Text("sphere:16".to_owned())]);
    let (key, modifiers) = (egui::Key::Enter, egui::Modifiers::NONE);
    interface.pass(vec![Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }]);
    interface.rig.finish_work();
    assert_eq!(interface.rig.app.title(), "sphere:16 - Ejecta");
}

#[test]
fn the_page_of_keys_hides_the_menu_and_a_click_closes_it_without_firing() {
    let mut interface = Interface::new(Rig::new("sphere:16"));
    interface.rig.perform(Action::Help);
    interface.rig.fire(Tool::Drill, 30);
    assert!(!interface.shows("hold to rewind") && interface.rig.voxels() == 2103);

    interface.rig.perform(Action::Menu);
    interface.click("Keys");
    assert!(interface.shows("hold to rewind") && !interface.shows("Quit"));
    interface.rig.fire(Tool::Drill, 30);
    assert!(!interface.shows("hold to rewind") && interface.rig.voxels() == 2103);
}

#[test]
fn a_lost_device_is_named_as_the_cause_and_the_work_can_still_be_kept() {
    let mut rig = Rig::new("sphere:16");
    rig.attach_graphics();
    rig.fire(ejecta_session::game::tools::Tool::Drill, 2);
    let gpu = rig.app.game.engine.graphics().unwrap().gpu().clone();
    let (target, frame) = (Offscreen::new(&gpu, [32; 2]).unwrap(), rig.app.frame(std::time::Duration::ZERO));
    rig.app.game.engine.draw(target.view(), &frame).unwrap();
    gpu.device.destroy();
    gpu.wait().unwrap();
    let error = rig.app.game.engine.draw(target.view(), &frame).unwrap_err().to_string();
    assert!(error.contains("the graphics device was lost"), "{error}");
    rig.app.quit().unwrap();
}
