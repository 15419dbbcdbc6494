//! The app with its canvas, its interface and its sound.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use ejecta_hud::{Hud, Painter};
use ejecta_render::{Gpu, wgpu};
use ejecta_scenes::SceneName;
use ejecta_session::app::{App, Platform, Request, Start};
use ejecta_session::engine::{Eyes, Graphics};
use ejecta_session::keyboard::Keyboard;
use ejecta_session::link;
use ejecta_session::storage::is_scene_file;
use ejecta_sound::{Offline, Soundscape};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::run::Run;
use crate::storage::BrowserStorage;
use crate::{history, host, thrown};

/// The interface is laid out for at least so many points. A finger needs it larger than a window would make it.
const LEAST_ROOM: egui::Vec2 = egui::vec2(640.0, 360.0);
const LEAST_ROOM_FOR_TOUCH: egui::Vec2 = egui::vec2(360.0, 320.0);

#[wasm_bindgen]
pub struct Sandbox {
    pub(crate) app: App,
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    pub(crate) context: egui::Context,
    pub(crate) input: egui::RawInput,
    hud: Hud,
    painter: Painter,
    pub(crate) keyboard: Keyboard,
    speakers: kira::AudioManager<Offline>,
    /// The script that the page is running. Nothing else moves the world meanwhile.
    pub(crate) run: Option<Run>,
    /// Whether no tick is to run but those of scripts.
    is_paused: bool,
}

#[wasm_bindgen]
impl Sandbox {
    /// Starts to load the recovery save at `work`, or else the link in `fragment`, or else a built-in scene.
    pub async fn open(
        canvas: HtmlCanvasElement,
        work: Option<String>,
        fragment: String,
        scene: Option<String>,
        is_paused: bool,
    ) -> Result<Sandbox, JsError> {
        let (mut start, mut warnings) = (first_start(), Vec::new());
        match (work, link::decode(&fragment, &history::version()), scene) {
            (Some(path), ..) => start.scene = path,
            (_, Some(Ok(link)), _) => {
                warnings.extend(link.is_foreign.then(|| {
                    "This link is from another version of Ejecta, so the debris may fall differently"
                        .to_owned()
                }));
                (start.scene, start.script) = (link.scene, Some(link.lines));
            }
            (_, Some(Err(error)), _) => warnings.push(format!("{error:#}")),
            (.., Some(name)) => match name.parse::<SceneName>() {
                Ok(_) => start.scene = name,
                Err(error) => warnings.push(error.to_string()),
            },
            _ => {}
        }
        let mut sandbox = Self::new(canvas, start, is_paused).await.map_err(thrown)?;
        warnings.into_iter().for_each(|warning| sandbox.app.notices.warning(warning));
        Ok(sandbox)
    }

    /// Lets `seconds` pass, and draws a picture of that many pixels, `density` of them to a CSS pixel.
    pub fn frame(&mut self, seconds: f64, width: u32, height: u32, density: f32) -> Result<(), JsError> {
        let elapsed = Duration::from_secs_f64(seconds.max(0.0));
        self.update(elapsed).and_then(|()| self.draw(elapsed, [width, height], density)).map_err(thrown)
    }

    /// Draws the last frame again without the interface, and returns a name for that picture.
    #[wasm_bindgen(js_name = drawScreenshot)]
    pub fn draw_screenshot(&mut self) -> Result<String, JsError> {
        let (view, frame) = (self.canvas(self.app.size).map_err(thrown)?, self.app.frame(Duration::ZERO));
        let engine = &mut self.app.game.engine;
        engine.prepare(&frame).and_then(|()| engine.draw(&view, &frame)).map_err(thrown)?;
        Ok(self.app.storage.new_file(&engine.scene().name, "png").to_string_lossy().into_owned())
    }

    /// The next pairs of samples, at 48 kHz: left and right by turns.
    pub fn sound(&mut self, pairs: usize) -> Vec<f32> {
        let mut samples = vec![0.0; 2 * pairs];
        self.speakers.backend_mut().render(&mut samples);
        samples
    }

    /// Opens the first of some files that is a scene. The others may be what it refers to.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&mut self, names: Vec<String>) {
        if let Some(name) = names.iter().find(|name| is_scene_file(name.as_ref())).or(names.first()) {
            self.app.open(name.clone());
        }
    }

    /// The fragment of a link to all that has been done in this scene. If there can be none, it says why.
    pub fn link(&mut self) -> Option<String> {
        history::link(&self.app.game.engine).inspect_err(|error| self.app.notices.error(error)).ok()
    }

    /// Brings the recovery save up to date.
    pub fn keep(&mut self) {
        let kept = self.app.storage.close(&self.app.game, &mut self.app.notices);
        self.app.report(kept);
    }

    pub fn say(&mut self, text: String, is_warning: bool) {
        if is_warning { self.app.notices.warning(text) } else { self.app.notices.info(text) }
    }

    /// What the page is to do: `full screen`, `pick`, `screenshot` or `share`.
    #[wasm_bindgen(js_name = takeRequests)]
    pub fn take_requests(&mut self) -> Vec<String> {
        let name = |request| match request {
            Request::FullScreen => "full screen",
            Request::PickFile => "pick",
            Request::Screenshot => "screenshot",
            Request::Share => "share",
        };
        self.app.requests.drain(..).map(|request| name(request).to_owned()).collect()
    }

    /// The messages since the last call, for the console and for a screen reader.
    #[wasm_bindgen(js_name = takeMessages)]
    pub fn take_messages(&mut self) -> Vec<String> {
        self.app.notices.take_unprinted()
    }

    #[wasm_bindgen(getter)]
    pub fn title(&self) -> String {
        self.app.title()
    }

    #[wasm_bindgen(getter, js_name = isLoading)]
    pub fn is_loading(&self) -> bool {
        self.app.opening().is_some()
    }
}

fn first_start() -> Start {
    Start {
        scene: SceneName::default().to_string(),
        options: host::options(),
        script: None,
        blueprints: Vec::new(),
    }
}

impl Sandbox {
    async fn new(canvas: HtmlCanvasElement, start: Start, is_paused: bool) -> Result<Self> {
        let mut app = App::new(start, Box::<BrowserStorage>::default())?;
        let instance = wgpu::Instance::default();
        let surface = instance
            .create_surface(wgpu::SurfaceTarget::Canvas(canvas))
            .map_err(|error| anyhow!("{error}"))?;
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let gpu = Gpu::open_adapter(instance.request_adapter(&wanted).await?).await?;
        let configuration =
            surface.get_default_config(&gpu.adapter, 0, 0).context("the canvas cannot be drawn to")?;
        let mut graphics = Graphics::new(gpu.clone(), app.game.engine.options());
        graphics.compile_pipelines(configuration.format);
        app.game.engine.attach(graphics)?;
        let (sound, speakers) = Soundscape::start()?;
        (app.game.engine.sound, app.platform) = (Some(sound), Platform::Browser);
        let context = egui::Context::default();
        ejecta_hud::install_theme(&context);
        let (painter, (input, keyboard, run)) =
            (Painter::new(&gpu.device, configuration.format), Default::default());
        let hud = Hud::new(format!("WebGPU {}", gpu.adapter.get_info().name));
        Ok(Self {
            app,
            gpu,
            surface,
            configuration,
            context,
            input,
            hud,
            painter,
            keyboard,
            speakers,
            run,
            is_paused,
        })
    }

    fn update(&mut self, elapsed: Duration) -> Result<()> {
        if self.run.is_some() {
            return self.app.game.pump();
        }
        // A page has nowhere to exit to, so without its first scene it goes on in an empty one.
        let opened = self.app.poll_opening();
        self.app.report(opened);
        self.app.game.clock.paused |= self.is_paused;
        self.app.update(elapsed)
    }

    fn canvas(&mut self, size: [u32; 2]) -> Result<wgpu::TextureView> {
        self.app.size = size.map(|side| side.clamp(1, self.gpu.device.limits().max_texture_dimension_2d));
        if self.app.size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = self.app.size;
            self.surface.configure(&self.gpu.device, &self.configuration);
        }
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(picture) => {
                Ok(picture.texture.create_view(&Default::default()))
            }
            _ => bail!("the canvas cannot be drawn to"),
        }
    }

    fn draw(&mut self, elapsed: Duration, size: [u32; 2], density: f32) -> Result<()> {
        let (view, mut frame) = (self.canvas(size)?, self.app.frame(elapsed));
        if self.is_paused || self.run.is_some() {
            (frame.tick_fraction, frame.seconds) = (1.0, 0.0);
        }
        self.app.game.engine.draw_adaptively(
            Eyes::of_screen(&[(frame.camera, &view)]),
            &frame,
            self.run.is_none().then_some(elapsed),
        )?;

        let room = egui::Vec2::from(self.app.size.map(|side| side as f32)) / density;
        let least = if self.app.platform == Platform::Touch { LEAST_ROOM_FOR_TOUCH } else { LEAST_ROOM };
        self.input.screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, room / self.context.zoom_factor()));
        self.context.set_zoom_factor(ejecta_hud::zoom_for(room, least));
        self.input.time = Some(self.app.game.engine.options().host.now().as_secs_f64());
        self.input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(density);
        let output =
            self.context.run_pass(self.input.take(), |context| self.hud.show(context, &mut self.app));
        self.painter.paint(&self.gpu, &self.context, output, &view);
        Ok(())
    }
}
