// The last steps: the scene (first), its ambient occlusion (second) and its bloom (third) become the picture.

fn composite(scene: vec4f, open: f32, halo: vec3f) -> vec3f {
    // Light bounces about in a corner, so what is left there has more of the surface's own colour.
    let hue = scene.rgb / (max(scene.r, max(scene.g, scene.b)) + 1e-4);
    let kept = open + 0.35 * open * (1.0 - open) * hue;
    return tone_map(scene.rgb * mix(vec3f(1.0), kept, saturate(scene.a)) + halo);
}

fn halo_at(uv: vec2f) -> vec3f {
    return 0.9 * textureSampleLevel(third, bilinear, uv, 0.0).rgb;
}

// Adds a slight vignette, and dithers so that the sky shows no banding.
fn present(colour: vec3f, in: Screen) -> vec4f {
    let from_middle = in.uv - 0.5;
    let framed = colour * (1.0 - 0.3 * dot(from_middle, from_middle));
    let dither = 1.0 + (hash_noise(in.pixel.xy) - 0.5) * 0.012;
    return vec4f(encode(framed * dither), 1.0);
}

@fragment
fn one_sample(in: Screen) -> @location(0) vec4f {
    let pixel = vec2i(in.pixel.xy);
    return present(composite(textureLoad(first, pixel, 0), textureLoad(second, pixel, 0).r, halo_at(in.uv)), in);
}

// The scene has 2 x 2 samples a pixel. Occlusion was measured at the first of them, so on an edge the others take it
// from the neighbouring pixel that lies at their depth.
@fragment
fn four_samples(in: Screen) -> @location(0) vec4f {
    let pixel = vec2i(in.pixel.xy);
    let last = vec2i(textureDimensions(second)) - 1;
    let own = textureLoad(second, pixel, 0).rg;
    let halo = halo_at(in.uv);
    var sum = composite(textureLoad(first, 2 * pixel, 0), own.r, halo);
    for (var index = 1; index < 4; index++) {
        let offset = vec2i(index & 1, index >> 1u);
        let depth = 1.0 / inverse_depth_at(2 * pixel + offset);
        let beside = textureLoad(second, min(pixel + offset, last), 0).rg;
        let open = select(own.r, beside.r, abs(beside.g - depth) < abs(own.g - depth));
        sum += composite(textureLoad(first, 2 * pixel + offset, 0), open, halo);
    }
    return present(0.25 * sum, in);
}

fn shown_at(uv: vec2f) -> vec3f {
    return textureSampleLevel(first, bilinear, uv, 0.0).rgb;
}

// Blurs along edges and not across them, after Lottes's FXAA. It reads the picture as it would be shown.
@fragment
fn fxaa(in: Screen) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(first));
    let around = vec4f(
        luminance(shown_at(in.uv + texel * vec2f(-0.5, -0.5))),
        luminance(shown_at(in.uv + texel * vec2f(0.5, -0.5))),
        luminance(shown_at(in.uv + texel * vec2f(-0.5, 0.5))),
        luminance(shown_at(in.uv + texel * vec2f(0.5, 0.5))),
    );
    let darkest = min(min(around.x, around.y), min(around.z, around.w));
    let brightest = max(max(around.x, around.y), max(around.z, around.w));
    let edge = vec2f(around.z + around.w - around.x - around.y, around.x + around.z - around.y - around.w);
    let along = clamp(edge / (min(abs(edge.x), abs(edge.y)) + 0.05), vec2f(-4.0), vec2f(4.0)) * texel;
    let narrow = 0.5 * (shown_at(in.uv - along / 6.0) + shown_at(in.uv + along / 6.0));
    let wide = 0.5 * narrow + 0.25 * (shown_at(in.uv - along * 0.5) + shown_at(in.uv + along * 0.5));
    let shown = select(wide, narrow, luminance(wide) < darkest || luminance(wide) > brightest);
    return vec4f(select(decode_srgb(shown), shown, ENCODE_SRGB), 1.0);
}

// Stretches a finished picture that was drawn smaller.
@fragment
fn upscale(in: Screen) -> @location(0) vec4f {
    return textureSampleLevel(first, bilinear, in.uv, 0.0);
}
