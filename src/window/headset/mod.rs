//! The sandbox in an OpenXR headset: the session's states, and a frame from its poses to its layers.
//!
//! The runtime paces the frames. The sim has its own thread, so a slow tick slows the world and not the head.

mod controllers;
mod runtime;
mod swapchain;

use std::time::Duration;

use anyhow::Result;
use ejecta_hud::{Painter, Wrist};
use ejecta_render::{Frustum, Gpu, wgpu};
use ejecta_session::app::App;
use ejecta_session::engine::Eyes;
use ejecta_session::vr::{PANEL_SIZE, Tracking, Vr};
use openxr as xr;

use self::controllers::Controllers;
pub(crate) use self::runtime::Runtime;
pub(crate) use self::swapchain::FORMAT;
use self::swapchain::Swapchain;

const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;

/// Where a runtime knows no floor, the head is taken to start this many metres above one.
const EYE_HEIGHT: f32 = 1.6;

/// Quality aims at this share of a frame's time. The compositor and the mirror need the GPU too.
const OUR_SHARE: f64 = 0.75;

pub(crate) struct Headset {
    vr: Vr,
    wrist: Wrist,
    wrist_painter: Painter,
    eyes: [Swapchain; 2],
    panel: Swapchain,
    controllers: Controllers,
    room: xr::Space,
    head: xr::Space,
    waiter: xr::FrameWaiter,
    stream: xr::FrameStream<xr::Vulkan>,
    session: xr::Session<xr::Vulkan>,
    state: xr::SessionState,
    /// Whether the runtime wants frames.
    is_running: bool,
    /// False once the runtime has said that nobody wears the headset.
    is_worn: bool,
    /// When the room's origin is to move.
    recentring: Option<xr::Time>,
    /// The shortest time between frames that the runtime has named. It names a longer one while frames are late.
    period: Duration,
    // Last, as the device must outlive the session.
    gpu: Gpu,
}

impl Headset {
    pub(crate) fn open(Runtime { instance, system, binding, graphics: (_, gpu) }: Runtime) -> Result<Self> {
        // SAFETY: the binding's handles are those of `gpu`, which is kept, and only this thread submits to its queue.
        let (session, waiter, stream) = unsafe { instance.create_session::<xr::Vulkan>(system, &binding) }?;
        let room = session
            .create_reference_space(xr::ReferenceSpaceType::STAGE, xr::Posef::IDENTITY)
            .or_else(|_| {
                let position = xr::Vector3f { x: 0.0, y: -EYE_HEIGHT, z: 0.0 };
                session.create_reference_space(
                    xr::ReferenceSpaceType::LOCAL,
                    xr::Posef { position, ..xr::Posef::IDENTITY },
                )
            })?;
        let view = instance.enumerate_view_configuration_views(system, STEREO)?[0];
        let size = [view.recommended_image_rect_width, view.recommended_image_rect_height];
        Ok(Self {
            vr: Vr::default(),
            wrist: Wrist::default(),
            wrist_painter: Painter::new(&gpu.device, FORMAT),
            eyes: [Swapchain::new(&session, &gpu, size)?, Swapchain::new(&session, &gpu, size)?],
            panel: Swapchain::new(&session, &gpu, Wrist::PIXELS)?,
            controllers: Controllers::attach(&session)?,
            head: session.create_reference_space(xr::ReferenceSpaceType::VIEW, xr::Posef::IDENTITY)?,
            room,
            waiter,
            stream,
            session,
            state: xr::SessionState::IDLE,
            is_running: false,
            is_worn: true,
            recentring: None,
            period: Duration::from_secs(1),
            gpu,
        })
    }

    /// Whether [`frame`](Self::frame) waits for the headset's display.
    pub(crate) fn is_running(&self) -> bool {
        self.is_running
    }

    /// What the left eye saw last.
    pub(crate) fn mirror(&self) -> &wgpu::TextureView {
        &self.eyes[0].view
    }

    /// Lets `elapsed` pass in the app, and draws it. If the runtime fails, [`is_lost`] says so of the error.
    pub(crate) fn frame(&mut self, app: &mut App, elapsed: Duration) -> Result<()> {
        self.follow_state(app)?;
        if !self.is_running {
            self.vr.steer(app, None);
            return app.update(elapsed);
        }
        let timing = self.waiter.wait()?;
        let time = timing.predicted_display_time;
        self.stream.begin()?;
        let [left, right] = self.controllers.read(&self.session, &self.room, time)?;
        let is_playing = self.is_worn && self.state == xr::SessionState::FOCUSED;
        let head = controllers::locate(&self.head, &self.room, time)?.filter(|_| is_playing);
        if let Some(head) = head
            && self.recentring.take_if(|due| due.as_nanos() <= time.as_nanos()).is_some()
        {
            self.vr.recentre(head);
        }
        self.vr.steer(app, head.map(|head| Tracking { head, left, right }));
        app.update(elapsed)?;
        self.controllers.pulse(&self.session, self.vr.take_pulses(&mut app.game))?;
        if !timing.should_render || !self.draw(app, elapsed, timing)? {
            self.stream.end(time, xr::EnvironmentBlendMode::OPAQUE, &[])?;
        }
        Ok(())
    }

    fn follow_state(&mut self, app: &mut App) -> xr::Result<()> {
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.session.instance().poll_event(&mut buffer)? {
            match event {
                xr::Event::InstanceLossPending(_) => return Err(xr::sys::Result::ERROR_INSTANCE_LOST),
                xr::Event::UserPresenceChangedEXT(event) => self.is_worn = event.is_user_present(),
                xr::Event::ReferenceSpaceChangePending(event) => self.recentring = Some(event.change_time()),
                xr::Event::SessionStateChanged(event) => {
                    self.state = event.state();
                    match self.state {
                        xr::SessionState::READY => {
                            self.is_running = self.session.begin(STEREO).map(|_| true)?
                        }
                        xr::SessionState::STOPPING => self.is_running = self.session.end().map(|_| false)?,
                        xr::SessionState::EXITING => app.wants_to_quit = true,
                        xr::SessionState::LOSS_PENDING => return Err(xr::sys::Result::ERROR_SESSION_LOST),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Draws the eyes and the panel, and ends the frame. Returns false if the eyes have no place yet.
    fn draw(&mut self, app: &mut App, elapsed: Duration, timing: xr::FrameState) -> Result<bool> {
        // The later the eyes are located, the better the runtime can predict them.
        let (known, views) = self.session.locate_views(STEREO, timing.predicted_display_time, &self.room)?;
        let camera = |view: &xr::View| {
            let xr::Fovf { angle_left, angle_right, angle_down, angle_up } = view.fov;
            let [left, right, down, up] = [angle_left, angle_right, angle_down, angle_up].map(f32::tan);
            self.vr.camera(controllers::from_xr(view.pose), Frustum { left, right, down, up })
        };
        let (true, Some(left), Some(right)) = (
            known.contains(xr::ViewStateFlags::ORIENTATION_VALID | xr::ViewStateFlags::POSITION_VALID),
            camera(&views[0]),
            camera(&views[1]),
        ) else {
            return Ok(false);
        };
        let (frame, hands) = (self.vr.frame(app, self.eyes[0].size(), elapsed), self.vr.hands(&app.game));
        self.period =
            self.period.min(Duration::from_nanos(timing.predicted_display_period.as_nanos().unsigned_abs()));
        let period = self.period.mul_f64(OUR_SHARE);
        let pictures = &[(left, &self.eyes[0].view), (right, &self.eyes[1].view)];
        app.game.engine.draw_adaptively(Eyes { pictures, hands: &hands, period }, &frame, Some(elapsed))?;

        let mut shown = Vec::new();
        for (eye, view) in self.eyes.iter_mut().zip(&views) {
            shown.push(
                xr::CompositionLayerProjectionView::new()
                    .pose(view.pose)
                    .fov(view.fov)
                    .sub_image(eye.show(&self.gpu)?),
            );
        }
        let world = xr::CompositionLayerProjection::new().space(&self.room).views(&shown);
        // As a layer of its own, the panel is resampled once and not twice, which keeps its text sharp.
        self.wrist.draw(app, &mut self.vr, &self.gpu, &mut self.wrist_painter, &self.panel.view);
        let size = xr::Extent2Df { width: PANEL_SIZE.x as f32, height: PANEL_SIZE.y as f32 };
        let panel = xr::CompositionLayerQuad::new()
            .space(&self.room)
            .size(size)
            .sub_image(self.panel.show(&self.gpu)?);
        let panel = self.vr.panel().map(|pose| panel.pose(controllers::to_xr(pose)));
        let layers: Vec<_> = [Some(&*world), panel.as_deref()].into_iter().flatten().collect();
        self.stream.end(timing.predicted_display_time, xr::EnvironmentBlendMode::OPAQUE, &layers)?;
        Ok(true)
    }

    /// Hands the player back to the window.
    pub(crate) fn close(mut self, app: &mut App) {
        self.vr.leave(app);
    }
}

impl Drop for Headset {
    fn drop(&mut self) {
        // The runtime's images must not be in use when they go. If the GPU has gone first, they are not.
        _ = self.gpu.wait();
    }
}

/// Whether an error of [`Headset::frame`] is the runtime's.
pub(crate) fn is_lost(error: &anyhow::Error) -> bool {
    error.is::<xr::sys::Result>()
}
