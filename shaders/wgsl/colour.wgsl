// Colour spaces: sRGB decoding, tone mapping, and encoding for the target.

// A cubic fit to the sRGB curve, within 0.002 of it.
fn decode_srgb(colour: vec3f) -> vec3f {
    return colour * (colour * (colour * 0.305306 + 0.682171) + 0.012523);
}

// Square roots are much cheaper than powers on a software driver. Within one step in 255 but for the darkest tones.
fn encode_srgb(light: vec3f) -> vec3f {
    let root = sqrt(light);
    let fourth = sqrt(root);
    return max(0.585122 * root + 0.783140 * fourth - 0.368263 * sqrt(fourth), min(12.92 * light, vec3f(0.04)));
}

fn luminance(light: vec3f) -> f32 {
    return dot(light, vec3f(0.2126, 0.7152, 0.0722));
}

// Filmic tone mapping: a slight toe, straight through the middle tones, and a shoulder on which colours pale to white.
fn tone_map(light: vec3f) -> vec3f {
    let x = max(light, vec3f(0.0)) + 0.05 * max(max(light.r, max(light.g, light.b)) - 1.5, 0.0);
    let toed = 1.25 * x * (x + 0.035) / (x + 0.075);
    return saturate(1.03 * toed * inverseSqrt(1.0 + toed * toed));
}

// `colour` is linear and within [0, 1].
fn encode(colour: vec3f) -> vec3f {
    if ENCODE_SRGB {
        return encode_srgb(colour);
    }
    return colour;
}

fn expose(light: vec3f) -> vec3f {
    if TONE_MAP {
        return encode(tone_map(light));
    }
    return light;
}

// Until it is tone mapped, a pixel's alpha is the share of its light that ambient occlusion may take away.
fn expose_opaque(light: vec4f) -> vec4f {
    return vec4f(expose(light.rgb), select(light.a, 1.0, TONE_MAP));
}
