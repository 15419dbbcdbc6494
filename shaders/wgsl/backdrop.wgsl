// Sky, ground, water and the top of a table, none of which is made of voxels.

@group(1) @binding(0) var reflection: texture_2d<f32>;
@group(1) @binding(1) var reflection_sampler: sampler;

const GROUND = vec3f(0.215, 0.27, 0.155);
const WOOD = vec3f(0.36, 0.22, 0.11);
const UP = vec3f(0.0, 1.0, 0.0);

// The reciprocal of the depth at which `ray` meets the level plane `height` above the eye. It is linear on the screen.
fn inverse_depth(ray: vec3f, height: f32) -> f32 {
    return ray.y / min(height, -0.01);
}

fn stored_depth(reciprocal: f32) -> f32 {
    return frame.depth_mapping.x + frame.depth_mapping.y * reciprocal;
}

fn farthest_depth() -> f32 {
    return f32(frame.depth_mapping.y < 0.0);
}

fn has_water() -> bool {
    return frame.water + frame.eye.y > 0.0;
}

fn is_over_table(position: vec3f) -> bool {
    return all(position.xz == clamp(position.xz, frame.table.xy, frame.table.zw));
}

struct Painted {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
}

const COLUMNS = 3u;
const ROWS = 20u;

// Low quality: a coarse grid, coloured at its vertices. Half of the rows lie on each side of the horizon and crowd
// toward it. Water is blended over what lies in it, or else over the black that the picture was cleared to.
@vertex
fn grid(@builtin(vertex_index) index: u32) -> Painted {
    let cell = index / 6u;
    let corner = (0x312210u >> (index % 6u * 4u)) & 3u;
    let column = f32(cell % COLUMNS + (corner & 1u)) / f32(COLUMNS) * 2.0 - 1.0;
    let row = f32(cell / COLUMNS + (corner >> 1u)) / f32(ROWS) * 2.0 - 1.0;
    // The grid is turned as the horizon is, and is large enough to cover the picture all the same.
    let rise = vec2f(frame.right.y, frame.up.y + 1e-6);
    let upward = normalize(rise);
    let reach = abs(upward.x) + abs(upward.y);
    let level = clamp(-frame.middle.y / length(rise), -reach, reach);
    let clip = vec2f(upward.y, -upward.x) * column * reach + upward * mix(level, sign(row) * reach, row * row);
    let ray = ray_through(clip);
    let direction = normalize(ray);

    let afloat = has_water() && frame.water < 0.0 && !has_table();
    let near = max(inverse_depth(ray, select(frame.ground, frame.water, afloat)), 0.0);
    let position = ray / max(near, 1e-7);
    let ground = shade_diffuse(GROUND, 0.0, UP, sunlight(UP)).rgb;
    let water = mix(1.6 * DEEP_WATER * frame.daylight, sky(reflect(direction, UP)), 0.1 + 0.8 * fresnel(-direction.y));
    let below = through_haze(vec4f(select(ground, water, afloat), 0.0), position).rgb;
    let light = select(sky(direction), below, near > 0.0);
    let depth = select(farthest_depth(), saturate(stored_depth(near)), afloat);
    let clear = select(0.0, 0.3 * sqrt(saturate(-direction.y)), afloat);
    return Painted(vec4f(clip, depth, 1.0), vec4f(expose(light), 1.0 - clear));
}

@fragment
fn painted(in: Painted) -> @location(0) vec4f {
    return in.colour;
}

struct ViewRay {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn far_plane(@builtin(vertex_index) index: u32) -> ViewRay {
    let clip = screen_corner(index);
    return ViewRay(vec4f(clip, farthest_depth(), 1.0), ray_through(clip));
}

fn cloudy_sky(direction: vec3f) -> vec3f {
    let overhead = direction.xz / (max(direction.y, 0.0) + 0.12) * vec2f(1.1, 1.9) + frame.time * 0.004;
    let billows = 0.55 * value_noise(overhead) + 0.29 * value_noise(overhead * 2.3) + 0.16 * value_noise(overhead * 5.9);
    let cover = smoothstep(0.5, 0.78, billows) * smoothstep(0.01, 0.2, direction.y);
    let cool = frame.colours.cool_horizon;
    let warm = frame.colours.warm_horizon;
    let cloud = mix(warm + 0.42 * cool, mix(cool, warm, 0.3), smoothstep(0.62, 0.9, billows));
    return mix(sky(direction), cloud * frame.daylight, 0.85 * cover);
}

@fragment
fn sky_and_ground(in: ViewRay) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let near = inverse_depth(in.ray, frame.ground);
    if near <= 0.0 {
        let disc = smoothstep(0.9995, 0.9997, dot(direction, frame.sun)) * frame.daylight;
        return expose_opaque(vec4f(cloudy_sky(direction) + 20.0 * disc * frame.colours.sunlight, 0.0));
    }
    let position = in.ray / max(near, 1e-7);
    let place = position.xz + frame.eye.xz;
    // Patches of three sizes give the eye a scale. Each fades out before it would shimmer.
    let pixels = -direction.y * frame.focal * near;
    let tufts = (hash_noise(place / 2.0) - 0.5) * saturate(pixels * 0.7 - 0.4);
    let patches = (value_noise(floor(place / 2.0) / 11.0) - 0.5) * saturate(pixels * 6.0);
    let fields = (value_noise(place / 170.0) - 0.5) * saturate(pixels * 40.0);
    let albedo = GROUND * (1.0 + 0.07 * tufts + 0.09 * patches + vec3f(0.26, 0.12, 0.1) * fields);
    // A table is in no shadow map, so the shadow of its top takes the place of those.
    let below_table = is_over_table(position - frame.sun * (position.y + frame.eye.y) / max(frame.sun.y, 0.01));
    let sun = select(sun_visibility(position, UP), f32(!below_table), has_table());
    var light = shade_diffuse(albedo, 0.0, UP, sunlight(UP) * sun + point_light(position, UP));
    if !has_table() {
        light = through_water(light, position);
    }
    return expose_opaque(through_haze(light, position));
}

struct Place {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn table_corner(@builtin(vertex_index) index: u32) -> Place {
    let corner = (0x312210u >> (index * 4u)) & 3u;
    let place = mix(frame.table.xy, frame.table.zw, vec2f(f32(corner >> 1u), f32(corner & 1u)));
    let position = vec3f(place.x, -frame.eye.y, place.y);
    return Place(frame.clip_from_relative * vec4f(position, 1.0), position);
}

@fragment
fn table_top(in: Place) -> @location(0) vec4f {
    let place = (in.position.xz - frame.table.xy) / (frame.table.z - frame.table.x);
    let albedo = WOOD * (0.85 + 0.3 * value_noise(place * vec2f(3.0, 70.0)));
    let direct = sunlight(UP) * sun_visibility(in.position, UP) + point_light(in.position, UP);
    return expose_opaque(through_haze(through_water(shade_diffuse(albedo, 0.0, UP, direct), in.position), in.position));
}

// Clipping by depth cuts this triangle off at the horizon.
@vertex
fn water_plane(@builtin(vertex_index) index: u32) -> ViewRay {
    let clip = screen_corner(index);
    let ray = ray_through(clip);
    let near = select(inverse_depth(ray, frame.water), ray.y / max(frame.water, 0.01), frame.water > 0.0);
    return ViewRay(vec4f(clip, stored_depth(near), 1.0), ray);
}

// The slope of a few crossing swells. `blur` is the voxels that a pixel spans: shorter waves than that are left out.
fn ripples(place: vec2f, blur: f32) -> vec2f {
    var slope = vec2f(0.0);
    var wave = vec2f(0.09, 0.05);
    var bend = 5.0 * value_noise(place * 0.021);
    for (var octave = 0; octave < 6; octave++) {
        let frequency = length(wave);
        let phase = dot(place, wave) + frame.time * 3.2 * sqrt(frequency) + bend;
        slope += wave * (cos(phase) * saturate(1.3 - frequency * blur) / frequency);
        bend = 1.1 * sin(phase) - 0.8 * bend;
        wave = mat2x2f(-0.74, 1.38, -1.38, -0.74) * wave;
    }
    return 0.022 * slope;
}

// The water adds only its reflection: what lies beneath was tinted when it was drawn.
@fragment
fn water(in: ViewRay) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let near = max(inverse_depth(in.ray, frame.water), 1e-7);
    let position = in.ray / near;
    let slope = ripples(position.xz + frame.eye.xz, 1.0 / (frame.focal * near * max(-direction.y, 0.02)));
    let normal = normalize(vec3f(slope.x, 1.0, slope.y));
    let reflected = reflect(direction, normal);
    let wobble = vec2f(0.3 * dot(slope, frame.right.xz), dot(slope, frame.forward.xz)) * min(60.0 * near, 0.3);
    let mirrored = textureSampleLevel(reflection, reflection_sampler, in.clip.xy / (2.0 * frame.half_size) + wobble, 0.0);
    let sun = sun_visibility(position, UP) * frame.daylight;
    let glitter = 30.0 * sun * exp2(900.0 * (dot(reflected, frame.sun) - 1.0)) * frame.colours.sunlight;
    let above = (sky(reflected) + glitter) * (1.0 - mirrored.a) + mirrored.rgb;
    let mirrored_share = 0.13 + 0.8 * fresnel(-dot(direction, normal));
    // Silt near the surface catches the sun, which is what shows shadows on water.
    let silt = vec3f(0.03, 0.26, 0.27) * (0.12 * frame.daylight + sun * sunlight(normal) + point_light(position, UP));
    let silt_share = 0.25 * (1.0 - mirrored_share);
    let opacity = mirrored_share + silt_share;
    let light = (above * mirrored_share + silt * silt_share) / opacity;
    let is_dry = has_table() && !is_over_table(position);
    return vec4f(expose(through_haze(vec4f(light, 0.0), position).rgb), 1.0) * select(opacity, 0.0, is_dry);
}

// From below, the sky shows within Snell's window, 49° around the zenith. Beyond that the surface mirrors the deep.
@fragment
fn water_from_below(in: ViewRay) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let near = max(in.ray.y / max(frame.water, 0.01), 1e-7);
    let position = in.ray / near;
    let slope = 3.0 * ripples(4.0 * (position.xz + frame.eye.xz), 4.0 / (frame.focal * near * max(direction.y, 0.02)));
    let facing = dot(direction, normalize(vec3f(slope.x, 1.0, slope.y)));
    let clear = exp2(-length(position) * MURK.g);
    let opacity = 1.0 - 0.8 * clear * smoothstep(0.6, 0.72, facing);
    let gleam = clear * (facing * facing + 2.0 * (facing - direction.y)) * vec3f(0.2, 0.6, 0.65) * frame.daylight;
    return vec4f(expose(murk() + max(gleam, vec3f(0.0))), 1.0) * opacity;
}
