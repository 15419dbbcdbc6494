//! What the player means to do, gathered between two frames from whatever devices a front end has.

use glam::{Vec2, Vec3};

use crate::game::Intent;
use crate::game::tools::Tool;

/// Something that lasts as long as its key is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Forward,
    Back,
    Left,
    Right,
    Up,
    Down,
    /// Turns the view this way, right and up, where a mouse cannot.
    Turn([i8; 2]),
    Rewind,
    Earlier,
    Later,
}

/// Something that happens once, when its key goes down or its button in the menu is clicked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The button of the tool in hand goes down.
    Fire,
    /// The button that holds a body goes down.
    Grab,
    Detonate,
    Select(Tool),
    /// Changes the tool's size by this many notches of the wheel.
    Resize(i32),
    Turn,
    Mirror,
    Walk,
    Overhead,
    Home,
    Pause,
    SlowMotion,
    Undo,
    Redo,
    Save,
    Reset,
    NextView,
    NextMode,
    Menu,
    /// Closes any panel and takes the mouse.
    Play,
    Picker,
    Model,
    Help,
    Statistics,
    Hud,
    FullScreen,
    Screenshot,
    Quit,
}

impl Action {
    /// Whether keeping the key down does it again and again.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Resize(_) | Self::Undo | Self::Redo)
    }
}

/// What a headset's controllers hold down.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grip {
    pub(crate) trigger: bool,
    pub(crate) grabbing: bool,
    pub(crate) rewinding: bool,
}

#[derive(Debug, Default)]
pub struct Controls {
    grip: Grip,
    holds: Vec<Hold>,
    has_mouse: bool,
    intent: Intent,
    actions: Vec<Action>,
}

impl Controls {
    /// Whether the mouse steers the camera, rather than a pointer.
    pub fn has_mouse(&self) -> bool {
        self.has_mouse
    }

    pub fn take_mouse(&mut self) {
        self.has_mouse = true;
    }

    pub fn free_mouse(&mut self) {
        (self.has_mouse, self.intent.button_down, self.intent.grabbing) = (false, false, false);
    }

    /// Lets go of everything: the releases will be sent to another window.
    pub fn lose_focus(&mut self) {
        self.free_mouse();
        self.holds.clear();
        self.actions.retain(|&action| action != Action::Play);
    }

    /// Replaces the list of what is held.
    pub fn hold(&mut self, holds: impl IntoIterator<Item = Hold>) {
        self.holds = holds.into_iter().collect();
    }

    pub fn act(&mut self, action: Action) {
        // The mouse is freed at once, or a click before the next frame would still fire.
        if matches!(action, Action::Menu | Action::Picker | Action::Model) {
            self.free_mouse();
        }
        self.actions.push(action);
    }

    /// A press on the scene. While the mouse is free, it takes the mouse and does no more.
    pub fn button_down(&mut self) {
        self.actions.push(if self.has_mouse { Action::Fire } else { Action::Play });
        self.intent.button_down = self.has_mouse;
        self.has_mouse = true;
    }

    pub fn button_up(&mut self) {
        self.intent.button_down = false;
    }

    /// The other button goes down or up. It works only while the mouse is taken.
    pub fn set_grabbing(&mut self, is_down: bool) {
        self.intent.grabbing = is_down && self.has_mouse;
        self.actions.extend(self.intent.grabbing.then_some(Action::Grab));
    }

    pub(crate) fn set_grip(&mut self, grip: Grip) {
        let before = std::mem::replace(&mut self.grip, grip);
        self.actions.extend((grip.trigger && !before.trigger).then_some(Action::Fire));
        self.actions.extend((grip.grabbing && !before.grabbing).then_some(Action::Grab));
    }

    pub fn mouse_moved(&mut self, (x, y): (f64, f64)) {
        if self.has_mouse {
            self.intent.look += Vec2::new(x as f32, y as f32);
        }
    }

    /// The actions since the last call, in their order. A slow frame can hold a click, a change of tool and a click.
    pub fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.actions)
    }

    /// The motion since the last call, and what is still held.
    pub fn take_intent(&mut self) -> Intent {
        let holds = |wanted| self.holds.contains(&wanted);
        let axis = |more, less| f32::from(i8::from(holds(more)) - i8::from(holds(less)));
        let movement = Vec3::new(
            axis(Hold::Right, Hold::Left),
            axis(Hold::Up, Hold::Down),
            axis(Hold::Forward, Hold::Back),
        );
        let scrubbing = axis(Hold::Later, Hold::Earlier) as i32;
        Intent {
            look: std::mem::take(&mut self.intent.look),
            turning: Vec2::new(
                axis(Hold::Turn([1, 0]), Hold::Turn([-1, 0])),
                axis(Hold::Turn([0, 1]), Hold::Turn([0, -1])),
            ),
            movement,
            scrubbing,
            rewinding: holds(Hold::Rewind) || self.grip.rewinding,
            button_down: self.intent.button_down || self.grip.trigger,
            grabbing: self.intent.grabbing || self.grip.grabbing,
        }
    }
}
