// Sun, sky, haze, shadows and lamps.

const BOUNCED_LIGHT = vec3f(0.19, 0.16, 0.14);
const DEEP_WATER = vec3f(0.008, 0.07, 0.11);
// How often light is halved on a voxel of its way to an eye under water.
const MURK = vec3f(0.05, 0.022, 0.02);

// The tangent of the sun's radius, as shadows show it, and the widest penumbra, in voxels.
const SUN_RADIUS = 0.028;
const PENUMBRA = 2.2;

fn horizon(direction: vec3f) -> vec3f {
    let sunward = 0.5 + 0.5 * dot(direction.xz, frame.sunward.xy);
    return mix(frame.colours.cool_horizon, frame.colours.warm_horizon, sunward * sunward) * frame.daylight;
}

fn sky(direction: vec3f) -> vec3f {
    let height = max(direction.y, 0.0);
    let near_sun = max(dot(direction, frame.sun), 0.0);
    let halo = vec3f(0.0206, 0.0265, 0.0244) * frame.colours.sunlight * height / (1.03 - near_sun);
    return mix(horizon(direction), (frame.colours.zenith + halo) * frame.daylight, 1.22 * height / (height + 0.22));
}

// What an eye under water sees where it sees nothing.
fn murk() -> vec3f {
    return 3.0 * DEEP_WATER * frame.daylight * exp2(-frame.water * MURK);
}

// Alpha is the share that ambient occlusion may darken, which haze dilutes. Under water, the haze is the water.
fn through_haze(light: vec4f, position: vec3f) -> vec4f {
    let range = length(position);
    if frame.submerged != 0u {
        let clear = exp2(-range * frame.water / max(position.y, frame.water) * MURK);
        return vec4f(mix(murk(), light.rgb * vec3f(0.45, 0.8, 0.85), clear), light.a * clear.g);
    }
    let thickness = range * frame.haze * (range * frame.haze + 0.12);
    let clear = 1.0 / (1.0 + thickness);
    return vec4f(mix(horizon(position / range), light.rgb, clear), light.a * clear);
}

// What lies in the water, seen from above it. Water absorbs red light fastest.
fn through_water(light: vec4f, position: vec3f) -> vec4f {
    let depth = select(max(frame.water - position.y, 0.0), 0.0, frame.water > 0.0);
    let path = min(depth * length(position) / max(abs(position.y), 0.001), length(position));
    let clear = exp2(-(path + depth) * vec3f(0.30, 0.13, 0.12));
    return vec4f(mix(DEEP_WATER * frame.daylight, light.rgb, clear), light.a * clear.g);
}

// Schlick's approximation, for glass and water.
fn fresnel(cosine: f32) -> f32 {
    let grazing = 1.0 - saturate(cosine);
    let square = grazing * grazing;
    return 0.04 + 0.96 * square * square * grazing;
}

fn shadow_at(place: vec3f, layer: i32, offset: vec2f, nearer: f32) -> f32 {
    return textureSampleCompareLevel(sun_shadows, shadow_sampler, place.xy + offset, layer, saturate(place.z - nearer));
}

// A shadow blurs with the distance from what casts it. Each tap takes the shadow of all that lies beyond some
// distance, and moves it as far as that distance allows; what is nearer stays sharp. `voxel` is in texture units.
fn filter_penumbra(sharp: f32, place: vec3f, layer: i32, voxel: f32, chance: f32) -> f32 {
    let depth_of_voxel = -(frame.shadow_from_relative[0] * vec4f(frame.sun, 0.0)).z;
    var heading = vec2f(cos(6.283185 * chance), sin(6.283185 * chance));
    var lit = 0.0;
    for (var tap = 0u; tap < frame.penumbra_taps; tap++) {
        let along = (f32(tap) + fract(3.0 * chance)) / f32(frame.penumbra_taps);
        let radius = PENUMBRA * (0.12 + 0.88 * along * along);
        let nearer = radius / SUN_RADIUS * depth_of_voxel;
        let moved = shadow_at(place, layer, heading * (radius * voxel), nearer);
        lit += mix(moved, sharp * moved, shadow_at(place, layer, vec2f(0.0), nearer));
        heading = GOLDEN_TURN * heading;
    }
    return lit / f32(frame.penumbra_taps);
}

fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    if !DETAILED {
        return 1.0;
    }
    if dot(normal, frame.sun) <= 0.0 {
        return 0.0;
    }
    var place = vec3f(-1.0);
    var layer = 0;
    for (var cascade = i32(frame.cascades) - 1; cascade >= 0; cascade--) {
        let lifted = position + normal * (1.9 * frame.shadow_texel[cascade] + 0.03);
        let candidate = (frame.shadow_from_relative[cascade] * vec4f(lifted, 1.0)).xyz;
        if all(abs(candidate.xy - 0.5) < vec2f(0.498)) {
            place = candidate;
            layer = cascade;
        }
    }
    let texel = 1.0 / f32(textureDimensions(sun_shadows).x);
    let a = vec2f(0.9, 0.32) * texel;
    let b = vec2f(-a.y, a.x);
    var lit = 0.25 * (shadow_at(place, layer, a, 0.0) + shadow_at(place, layer, -a, 0.0)
        + shadow_at(place, layer, b, 0.0) + shadow_at(place, layer, -b, 0.0));
    if frame.penumbra_taps > 0u {
        // The four samples of a pixel take their taps a quarter turn apart.
        let clip = frame.clip_from_relative * vec4f(position, 1.0);
        let sample = floor((clip.xy / clip.w + 1.0) * frame.half_size);
        let chance = dot(fract(sample / 2.0), vec2f(1.0, 0.5)) + 0.25 * fract(dot(floor(sample / 2.0), vec2f(0.755, 0.57)));
        lit = filter_penumbra(lit, place, layer, texel / frame.shadow_texel[layer], chance);
    }
    return select(lit, 1.0, place.x < 0.0);
}

// The sky is brighter on the sun's side, which also tells apart the faces that lie in shade.
fn ambient_light(normal: vec3f) -> vec3f {
    let open = mix(BOUNCED_LIGHT, frame.colours.skylight, 0.5 + 0.5 * normal.y);
    let sides = 1.0 + 0.16 * dot(normal.xz, frame.sun.xz) - 0.09 * normal.x;
    return (open * frame.daylight + frame.ambient_floor * (1.0 + 0.35 * normal.y)) * sides;
}

fn sunlight(normal: vec3f) -> vec3f {
    return frame.colours.sunlight * (max(dot(normal, frame.sun), 0.0) * frame.daylight);
}

fn point_light(position: vec3f, normal: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; index < frame.light_count; index++) {
        let light = frame.lights[index];
        let toward = (light.place.xyz - position) / light.place.w;
        let square = dot(toward, toward);
        let window = saturate(1.0 - square);
        let facing = saturate(0.3 + 0.7 * dot(normal, toward) * inverseSqrt(square + 1e-8));
        sum += light.colour.rgb * (facing * window * window / (1.0 + 24.0 * square));
    }
    return sum;
}

// Diffuse shading. Alpha is the share that occlusion may darken, with most of the direct light, so corners show in the
// sun.
fn shade_diffuse(albedo: vec3f, glow: f32, normal: vec3f, direct: vec3f) -> vec4f {
    let ambient = ambient_light(normal);
    let total = ambient + direct + glow;
    return vec4f(albedo * total, luminance(ambient + 0.7 * direct) / (luminance(total) + 1e-4));
}
