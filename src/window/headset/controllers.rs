//! The two controllers: which of their parts do what, where they are, and their buzzing.

use ejecta_session::vr::{Hand, Pose};
use glam::{Quat, Vec2, Vec3};
use openxr as xr;

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];
const PULSE_NANOSECONDS: i64 = 40_000_000;

/// For each kind of controller: its trigger, its grip, its stick, and its button on the left and on the right. A runtime
/// maps other kinds onto one of these.
const PROFILES: [(&str, [&str; 3], [&str; 2]); 5] = [
    ("oculus/touch_controller", ["trigger/value", "squeeze/value", "thumbstick"], ["x/click", "a/click"]),
    ("valve/index_controller", ["trigger/value", "squeeze/value", "thumbstick"], ["a/click"; 2]),
    ("microsoft/motion_controller", ["trigger/value", "squeeze/click", "thumbstick"], ["trackpad/click"; 2]),
    ("htc/vive_controller", ["trigger/value", "squeeze/click", "trackpad"], ["menu/click"; 2]),
    ("khr/simple_controller", ["select/click", "menu/click", ""], [""; 2]),
];

pub(super) struct Controllers {
    set: xr::ActionSet,
    hands: [xr::Path; 2],
    spaces: [xr::Space; 2],
    trigger: xr::Action<bool>,
    grip: xr::Action<bool>,
    button: xr::Action<bool>,
    stick: xr::Action<xr::Vector2f>,
    buzz: xr::Action<xr::Haptic>,
}

impl Controllers {
    pub(super) fn attach(session: &xr::Session<xr::Vulkan>) -> xr::Result<Self> {
        let instance = session.instance();
        let hands = [instance.string_to_path(HANDS[0])?, instance.string_to_path(HANDS[1])?];
        let set = instance.create_action_set("play", "Play", 0)?;
        let aim = set.create_action::<xr::Posef>("aim", "Aim", &hands)?;
        let trigger = set.create_action("trigger", "Use the tool; rewind", &hands)?;
        let grip = set.create_action("grip", "Grab", &hands)?;
        let button = set.create_action("button", "Detonate; change scale", &hands)?;
        let stick = set.create_action("stick", "Turn and teleport; resize the tool", &hands)?;
        let buzz = set.create_action("buzz", "Recoil and blasts", &hands)?;
        for (profile, [trigger_part, grip_part, stick_part], button_parts) in PROFILES {
            let mut bindings = Vec::new();
            for (hand, button_part) in HANDS.into_iter().zip(button_parts) {
                let input = |part: &str| {
                    (!part.is_empty())
                        .then(|| instance.string_to_path(&format!("{hand}/input/{part}")))
                        .transpose()
                };
                for (action, part) in [(&trigger, trigger_part), (&grip, grip_part), (&button, button_part)] {
                    bindings.extend(input(part)?.map(|path| xr::Binding::new(action, path)));
                }
                bindings.extend(input(stick_part)?.map(|path| xr::Binding::new(&stick, path)));
                bindings.extend(input("aim/pose")?.map(|path| xr::Binding::new(&aim, path)));
                bindings.push(xr::Binding::new(
                    &buzz,
                    instance.string_to_path(&format!("{hand}/output/haptic"))?,
                ));
            }
            let profile = instance.string_to_path(&format!("/interaction_profiles/{profile}"))?;
            instance.suggest_interaction_profile_bindings(profile, &bindings)?;
        }
        session.attach_action_sets(&[&set])?;
        let [left, right] = hands.map(|hand| aim.create_space(session, hand, xr::Posef::IDENTITY));
        Ok(Self { set, hands, spaces: [left?, right?], trigger, grip, button, stick, buzz })
    }

    /// The left hand and the right, as they will be in `room` at `time`.
    pub(super) fn read(
        &self,
        session: &xr::Session<xr::Vulkan>,
        room: &xr::Space,
        time: xr::Time,
    ) -> xr::Result<[Hand; 2]> {
        session.sync_actions(&[(&self.set).into()])?;
        let read = |side: usize| -> xr::Result<Hand> {
            let is_down = |action: &xr::Action<bool>| {
                action.state(session, self.hands[side]).map(|it| it.current_state)
            };
            let stick = self.stick.state(session, self.hands[side])?.current_state;
            Ok(Hand {
                pose: locate(&self.spaces[side], room, time)?,
                trigger: is_down(&self.trigger)?,
                grip: is_down(&self.grip)?,
                button: is_down(&self.button)?,
                stick: Vec2::new(stick.x, stick.y),
            })
        };
        Ok([read(0)?, read(1)?])
    }

    pub(super) fn pulse(&self, session: &xr::Session<xr::Vulkan>, strengths: [f32; 2]) -> xr::Result<()> {
        for (hand, strength) in self.hands.into_iter().zip(strengths).filter(|&(_, strength)| strength > 0.0)
        {
            self.buzz.apply_feedback(
                session,
                hand,
                &xr::HapticVibration::new()
                    .amplitude(strength)
                    .duration(xr::Duration::from_nanos(PULSE_NANOSECONDS)),
            )?;
        }
        Ok(())
    }
}

/// `None` while the runtime does not know.
pub(super) fn locate(space: &xr::Space, room: &xr::Space, time: xr::Time) -> xr::Result<Option<Pose>> {
    let (location, known) = (
        space.locate(room, time)?,
        xr::SpaceLocationFlags::POSITION_VALID | xr::SpaceLocationFlags::ORIENTATION_VALID,
    );
    Ok(location.location_flags.contains(known).then(|| from_xr(location.pose)))
}

pub(super) fn from_xr(xr::Posef { position: p, orientation: q }: xr::Posef) -> Pose {
    let rotation = Quat::from_xyzw(q.x, q.y, q.z, q.w).as_dquat().normalize();
    Pose { position: Vec3::new(p.x, p.y, p.z).as_dvec3(), rotation }
}

pub(super) fn to_xr(pose: Pose) -> xr::Posef {
    let (p, q) = (pose.position.as_vec3(), pose.rotation.as_quat());
    xr::Posef {
        position: xr::Vector3f { x: p.x, y: p.y, z: p.z },
        orientation: xr::Quaternionf { x: q.x, y: q.y, z: q.z, w: q.w },
    }
}
