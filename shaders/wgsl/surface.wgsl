// Faces lit at each pixel: opaque ones and glass.

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) pattern: vec2f,
    @location(2) @interpolate(flat, either) normal: vec3f,
    // x: the quad's material. y: the mesh's list of scorch marks. z: its list of glows.
    @location(3) @interpolate(flat, either) tags: vec3u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: MeshInstance) -> Varyings {
    let corner = pull_corner(index, instance);
    return Varyings(corner.clip, corner.position, corner.pattern, corner.normal, vec3u(corner.material, instance.tags.yz));
}

// How much of its colour a voxel keeps. Soot ends raggedly, voxel by voxel. `list` is where the mesh's marks begin,
// times 256, plus their number.
fn unburnt(position: vec3f, list: u32, chance: f32) -> f32 {
    var kept = 1.0;
    for (var index = 0u; index < (list & 255u); index++) {
        let mark = scorch_marks[(list >> 8u) + index];
        kept = min(kept, smoothstep(0.45, 1.0, distance(position, mark.xyz) / mark.w + 0.2 * chance));
    }
    return 0.07 + 0.93 * kept;
}

fn sun_specular(reflected: vec3f, sharpness: f32) -> f32 {
    return exp2(sharpness * (dot(reflected, frame.sun) - 1.0));
}

fn lit_opaque(in: Varyings) -> vec4f {
    let material = in.tags.x;
    let chance = hash_noise(in.pattern);
    let kept = unburnt(in.position - 0.5 * in.normal, in.tags.y, chance);
    let grain = 1.0 + 2.0 * grain_at(dot(in.position, frame.forward)) * (chance - 0.5);
    let albedo = decode_srgb(stored_colour(material)) * (grain * kept);
    let sun = sunlight(in.normal) * sun_visibility(in.position, in.normal);
    var lamps = point_light(in.position, in.normal);
    if DETAILED {
        lamps += emissive_light(in.position, in.normal, select(in.tags.z, 0u, glow_of(material) > 0.0));
    }
    var light = shade_diffuse(albedo, glow_of(material), in.normal, sun + lamps);
    if DETAILED {
        let sight = normalize(in.position);
        let reflected = reflect(sight, in.normal);
        let metal = (0.25 * sky(reflected) + 1.6 * sun * sun_specular(reflected, 14.0)) * (albedo + 0.04);
        let sheen = 0.05 * kept * sun * sun_specular(reflected, 6.0);
        light = vec4f(select(light.rgb + sheen, 0.8 * light.rgb + metal, is_shiny(material)), light.a);
        light = through_water(light, in.position);
    }
    return through_haze(light, in.position);
}

@fragment
fn opaque(in: Varyings) -> @location(0) vec4f {
    return expose_opaque(lit_opaque(in));
}

// The fragment stage of the water's planar reflection. Alpha tells the volumes from the sky.
@fragment
fn mirrored(in: Varyings) -> @location(0) vec4f {
    if in.position.y < frame.water {
        discard;
    }
    return vec4f(lit_opaque(in).rgb, 1.0);
}

@fragment
fn glass(in: Varyings) -> @location(0) vec4f {
    let sight = normalize(in.position);
    let reflected = reflect(sight, in.normal);
    let sun = sunlight(in.normal) * sun_visibility(in.position, in.normal);
    let tint = decode_srgb(stored_colour(in.tags.x));
    let glow = glow_of(in.tags.x);
    let body = shade_diffuse(tint, glow, in.normal, 0.3 * sun + point_light(in.position, in.normal)).rgb;
    // Most windows would mirror only ground or haze. Show them blue sky, with the slanted bands that say "glass".
    let along = dot(in.position + frame.eye, vec3f(0.11)) + 5.0 * dot(reflected, vec3f(1.0));
    let bands = smoothstep(0.45, 0.7, value_noise(vec2f(1.6 * along, 0.0)));
    let heavens = sky(normalize(vec3f(reflected.x, abs(reflected.y) + 0.3, reflected.z)));
    let mirror = heavens + 0.45 * bands * frame.daylight + 12.0 * sun * sun_specular(reflected, 300.0);
    let mirrored_share = 0.17 + 0.8 * fresnel(-dot(sight, in.normal));
    let body_share = (1.0 - mirrored_share) * min(0.15 + 0.25 * glow, 0.9);
    let opacity = mirrored_share + body_share;
    let light = (mirror * mirrored_share + body * body_share) / opacity;
    return vec4f(expose(through_haze(vec4f(light, 0.0), in.position).rgb) * opacity, opacity);
}
