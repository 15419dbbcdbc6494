//! Post-processing: screen-space ambient occlusion, bloom, tone mapping, anti-aliasing and upscaling.

use ejecta_shaders::Stage;
use wgpu::{BindGroup, Color, TextureFormat, TextureView};

use super::pass::size_of_view;
use super::pipelines::{Output, Pipelines, Program};
use super::{Context, HDR_FORMAT, Passes, RenderTexture};

const OCCLUSION_FORMAT: TextureFormat = TextureFormat::Rg16Float;
const JAGGED_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

const OCCLUSION: [Program; 3] = steps(Stage::Occlusion, ["ambient_occlusion", "blur_across", "blur_down"]);
const BLOOM: [Program; 5] =
    steps(Stage::Bloom, ["bright_pass", "spread_across", "spread_down", "tails_across", "tails_down"]);
const ONE_SAMPLE: Program = Program::post_process(Stage::Compose, "one_sample");
const FXAA: Program = Program::post_process(Stage::Compose, "fxaa");
const FOUR_SAMPLES: Program = Program::post_process(Stage::Compose, "four_samples");
const UPSCALE: Program = Program::post_process(Stage::Compose, "upscale");

const fn steps<const N: usize>(stage: Stage, entries: [&'static str; N]) -> [Program; N] {
    let (mut programs, mut i) = ([UPSCALE; N], 0);
    while i < N {
        programs[i] = Program::post_process(stage, entries[i]);
        i += 1;
    }
    programs
}

pub(crate) struct PostProcess {
    /// Ping-pong targets for ambient occlusion and its separable blur.
    occlusion: [RenderTexture; 2],
    bloom: [RenderTexture; 3],
    jagged: RenderTexture,
}

impl PostProcess {
    pub(crate) fn new() -> Self {
        PostProcess {
            occlusion: [(); 2].map(|()| RenderTexture::new("occlusion", OCCLUSION_FORMAT)),
            bloom: [(); 3].map(|()| RenderTexture::new("bloom", HDR_FORMAT)),
            jagged: RenderTexture::new("jagged picture", JAGGED_FORMAT),
        }
    }

    pub(super) fn compile_pipelines(pipelines: &mut Pipelines, picture: TextureFormat) {
        let passes: [(&[Program], _); 4] = [
            (&OCCLUSION, OCCLUSION_FORMAT),
            (&BLOOM, HDR_FORMAT),
            (&[ONE_SAMPLE], JAGGED_FORMAT),
            (&[FXAA, FOUR_SAMPLES, UPSCALE], picture),
        ];
        for (programs, format) in passes {
            programs.iter().for_each(|&program| drop(pipelines.get(program, Output::picture(format))));
        }
    }

    /// Stretches a finished picture over a larger one, as the frame's last pass.
    pub(crate) fn upscale(
        context: &mut Context,
        passes: &mut Passes,
        frame: &BindGroup,
        [small, picture]: [&TextureView; 2],
    ) {
        let group = context.layouts.bind_post_process([small; 4]);
        full_screen_pass(context, passes, UPSCALE, [frame, &group], picture, true);
    }

    /// `light` and `depth` are of the scene's pass, whose group 0 is `frame`. They are as large as `picture`, or have
    /// twice its width and height. `is_last` is whether no pass follows.
    pub(crate) fn run(
        &mut self,
        context: &mut Context,
        passes: &mut Passes,
        frame: &BindGroup,
        [light, depth]: [&TextureView; 2],
        picture: &TextureView,
        is_last: bool,
    ) {
        let size = size_of_view(picture);
        let [open, open_spare] =
            self.occlusion.each_mut().map(|texture| texture.sized(&context.device, size));
        let quarter = size.map(|side| side.div_ceil(4));
        let [halo, core, halo_spare] =
            self.bloom.each_mut().map(|texture| texture.sized(&context.device, quarter));
        let jagged = (size_of_view(light) == size).then(|| self.jagged.sized(&context.device, size));
        let blank = context.layouts.blank.clone();

        let mut step = |program, inputs: &[&TextureView], output: &TextureView| {
            let input = |index: usize| inputs.get(index).copied().unwrap_or(&blank);
            let group = context.layouts.bind_post_process([input(0), input(1), input(2), depth]);
            full_screen_pass(context, passes, program, [frame, &group], output, is_last && output == picture);
        };
        let [occlude, blur_across, blur_down] = OCCLUSION;
        step(occlude, &[], &open);
        step(blur_across, &[&open], &open_spare);
        step(blur_down, &[&open_spare], &open);
        let [bright_pass, spread_across, spread_down, tails_across, tails_down] = BLOOM;
        step(bright_pass, &[light], &halo);
        step(spread_across, &[&halo], &halo_spare);
        step(spread_down, &[&halo_spare], &core);
        step(tails_across, &[&core], &halo_spare);
        step(tails_down, &[&halo_spare, &core], &halo);
        if let Some(jagged) = &jagged {
            step(ONE_SAMPLE, &[light, &open, &halo], jagged);
            step(FXAA, &[jagged], picture);
        } else {
            step(FOUR_SAMPLES, &[light, &open, &halo], picture);
        }
    }
}

fn full_screen_pass(
    context: &mut Context,
    passes: &mut Passes,
    program: Program,
    [frame, inputs]: [&BindGroup; 2],
    output: &TextureView,
    is_last: bool,
) {
    let pipeline = context.pipelines.get(program, Output::picture(output.texture().format()));
    let mut pass =
        passes.begin(program.name().1.unwrap_or_default(), Some((output, Color::BLACK)), None, is_last);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, frame, &[]);
    pass.set_bind_group(1, inputs, &[]);
    pass.draw(0..3, 0..1);
}
