// Billboard particles for smoke, dust and fire: soft, lumpy discs that face the eye.

struct Billboard {
    // w: radius.
    @location(0) centre: vec4f,
    // rgb: as stored. a: opacity.
    @location(1) colour: vec4f,
    // x: from 0 for smoke to 1 for flame. y: a number of its own, in [0, 1).
    @location(2) state: vec2f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    // xy: within the disc. zw: within the noise.
    @location(0) place: vec4f,
    // rgb: the lit colour of the smoke, without flame. a: opacity.
    @location(1) light: vec4f,
    @location(2) heat: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, billboard: Billboard) -> Varyings {
    let corner = (0x312210u >> (index * 4u)) & 3u;
    let end = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    // Smoke stays level when the camera rolls. Straight up or down, only the camera can say what level is.
    let right = normalize(vec3f(-frame.forward.z, 0.0, frame.forward.x) + 1e-4 * frame.right);
    let across = right * end.x + cross(right, frame.forward) * end.y;
    let range = length(billboard.centre.xyz);
    // The billboard is moved toward the eye, so that the surface that it rose from does not cut it in half.
    let nearer = max(1.0 - 0.7 * billboard.centre.w / range, 0.3);
    let position = (billboard.centre.xyz + across * billboard.centre.w) * nearer;

    let normal = normalize(across - 0.6 * frame.forward);
    let sun = frame.colours.sunlight * (0.3 + 0.3 * dot(normal, frame.sun)) * frame.daylight * sun_visibility(position, frame.sun);
    let smoke = shade_diffuse(decode_srgb(billboard.colour.rgb), 0.0, normal, sun + point_light(position, normal)).rgb;
    let light = through_haze(vec4f(smoke, 0.0), position).rgb;
    // Smoke thins out as the eye enters it.
    let opacity = billboard.colour.a * saturate(range / billboard.centre.w - 0.8);
    let place = vec4f(end, end * 1.7 + 90.0 * billboard.state.y);
    return Varyings(frame.clip_from_relative * vec4f(position, 1.0), place, vec4f(light, opacity), billboard.state.x);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var lumps = value_noise(in.place.zw);
    if DETAILED {
        lumps = 0.65 * lumps + 0.35 * value_noise(2.7 * in.place.zw);
    }
    let density = saturate((1.0 - dot(in.place.xy, in.place.xy)) * 1.5 - 0.9 * (1.0 - lumps));
    let opacity = in.light.a * density * density * (3.0 - 2.0 * density);
    // Flame cools from white through orange to a dull red, first at the rim and between the lumps.
    let heat = in.heat * (0.25 + 0.85 * lumps) * (0.6 + 0.4 * density);
    let flame = vec3f(8.0, 4.0 * heat, 1.4 * heat * heat * heat) * (heat * heat);
    let smoke = in.light.rgb * ((0.6 + 0.75 * lumps) * (1.0 - 0.85 * sqrt(in.heat)));
    return vec4f(expose(smoke + flame), 1.0) * opacity;
}
