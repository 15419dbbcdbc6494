// Small boxes that are no part of a volume: chips, projectiles, tracers and the player's figure.

struct BoxInstance {
    @location(0) centre: vec3f,
    @location(1) half_size: vec3f,
    @location(2) rotation: vec4f,
    // rgb: as stored. a: glow, in multiples of the colour.
    @location(3) colour: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
}

fn rotate(rotation: vec4f, point: vec3f) -> vec3f {
    return point + 2.0 * cross(rotation.xyz, cross(rotation.xyz, point) + rotation.w * point);
}

// Eighteen vertices: of each pair of opposite faces, the one toward the eye.
@vertex
fn vertex(@builtin(vertex_index) index: u32, cuboid: BoxInstance) -> Varyings {
    let axis = select(vec3f(0.0), vec3f(1.0), vec3u(index / 6u) == vec3u(0u, 1u, 2u));
    let side = select(1.0, -1.0, dot(rotate(cuboid.rotation, axis), cuboid.centre) > 0.0);
    let corner = (0x312210u >> (index % 6u * 4u)) & 3u;
    let end = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let local = (axis + axis.zxy * end.x) * side + axis.yzx * end.y;
    let position = cuboid.centre + rotate(cuboid.rotation, local * cuboid.half_size);
    let normal = rotate(cuboid.rotation, axis * side);
    let direct = sunlight(normal) * sun_visibility(position, normal) + point_light(position, normal);
    let light = shade_diffuse(decode_srgb(cuboid.colour.rgb), cuboid.colour.a, normal, direct);
    return Varyings(frame.clip_from_relative * vec4f(position, 1.0), expose_opaque(through_haze(light, position)));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.colour;
}
