// The light that glowing voxels cast on faces near them. Nothing shadows it.

struct EmissiveLight {
    position: vec3f,
    // The distance at which it has faded out.
    reach: f32,
    // The light that it would give at one voxel, if it were a point.
    intensity: vec3f,
    // About the square of its own size, which keeps the light finite beside it.
    spread: f32,
    // The mean normal of its faces.
    lean: vec3f,
}

@group(0) @binding(5) var<storage, read> glows: array<EmissiveLight>;

// `list` is where the mesh's glows begin, times 256, plus their number.
fn emissive_light(position: vec3f, normal: vec3f, list: u32) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; index < (list & 255u); index++) {
        let glow = glows[(list >> 8u) + index];
        // Its light comes from a little before a panel, so that some spills on the wall that holds it.
        let toward = glow.position + glow.lean - position;
        let square = dot(toward, toward);
        let heading = toward * inverseSqrt(square + 1e-4);
        let window = saturate(1.0 - square / (glow.reach * glow.reach));
        let shown = max(1.0 - 2.0 * dot(glow.lean, heading), 0.0);
        sum += glow.intensity * (sqrt(saturate(dot(normal, heading))) * shown * window * window / (square + glow.spread));
    }
    return sum;
}
