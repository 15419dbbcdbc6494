//! Post-processing: screen-space ambient occlusion, bloom, tone mapping and anti-aliasing.

use ejecta_shaders::Stage;
use wgpu::{BindGroup, Color, TextureFormat, TextureView};

use super::pass::size_of_view;
use super::pipelines::{Output, Program};
use super::{Context, HDR_FORMAT, Passes, RenderTexture};

pub(crate) struct PostProcess {
    /// Ping-pong targets for ambient occlusion and its separable blur.
    occlusion: [RenderTexture; 2],
    bloom: [RenderTexture; 3],
    jagged: RenderTexture,
}

impl PostProcess {
    pub(crate) fn new() -> Self {
        PostProcess {
            occlusion: [(); 2].map(|()| RenderTexture::new("occlusion", TextureFormat::Rg16Float)),
            bloom: [(); 3].map(|()| RenderTexture::new("bloom", HDR_FORMAT)),
            jagged: RenderTexture::new("jagged picture", TextureFormat::Rgba8Unorm),
        }
    }

    /// `light` and `depth` are of the scene's pass, whose group 0 is `frame`. They are as large as `picture`, or have
    /// twice its width and height.
    pub(crate) fn run(
        &mut self,
        context: &mut Context,
        passes: &mut Passes,
        frame: &BindGroup,
        [light, depth]: [&TextureView; 2],
        picture: &TextureView,
    ) {
        let size = size_of_view(picture);
        let [open, open_spare] =
            self.occlusion.each_mut().map(|texture| texture.sized(&context.device, size));
        let quarter = size.map(|side| side.div_ceil(4));
        let [halo, core, halo_spare] =
            self.bloom.each_mut().map(|texture| texture.sized(&context.device, quarter));
        let jagged = (size_of_view(light) == size).then(|| self.jagged.sized(&context.device, size));
        let blank = &context.layouts.blank;

        let mut step = |stage, entry: &'static str, inputs: &[&TextureView], output: &TextureView| {
            let input = |index: usize| inputs.get(index).copied().unwrap_or(blank);
            let group = context.layouts.bind_post_process([input(0), input(1), input(2), depth]);
            let format = output.texture().format();
            let pipeline =
                context.pipelines.get(Program::post_process(stage, entry), Output::picture(format));
            let mut pass = passes.begin(entry, Some((output, Color::BLACK)), None, output == picture);
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, frame, &[]);
            pass.set_bind_group(1, &group, &[]);
            pass.draw(0..3, 0..1);
        };
        step(Stage::Occlusion, "ambient_occlusion", &[], &open);
        step(Stage::Occlusion, "blur_across", &[&open], &open_spare);
        step(Stage::Occlusion, "blur_down", &[&open_spare], &open);
        step(Stage::Bloom, "bright_pass", &[light], &halo);
        step(Stage::Bloom, "spread_across", &[&halo], &halo_spare);
        step(Stage::Bloom, "spread_down", &[&halo_spare], &core);
        step(Stage::Bloom, "tails_across", &[&core], &halo_spare);
        step(Stage::Bloom, "tails_down", &[&halo_spare, &core], &halo);
        if let Some(jagged) = &jagged {
            step(Stage::Compose, "one_sample", &[light, &open, &halo], jagged);
            step(Stage::Compose, "fxaa", &[jagged], picture);
        } else {
            step(Stage::Compose, "four_samples", &[light, &open, &halo], picture);
        }
    }
}
