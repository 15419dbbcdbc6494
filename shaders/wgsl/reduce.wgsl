// Builds the depth pyramid. A thread makes one fine texel, and a workgroup one coarse texel.

@group(1) @binding(0) var depth: texture_2d<f32>;
@group(1) @binding(1) var pyramid: texture_storage_2d<r32float, write>;

var<workgroup> fine_texels: array<f32, 64>;

@compute @workgroup_size(8, 8)
fn reduce(
    @builtin(global_invocation_id) fine: vec3u,
    @builtin(workgroup_id) coarse: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    var farthest = 1e30;
    for (var index = 0; index < FINE * FINE; index++) {
        let pixel = min(FINE * vec2i(fine.xy) + vec2i(index % FINE, index / FINE), picture_size() - 1);
        farthest = min(farthest, (textureLoad(depth, pixel, 0).r - frame.depth_mapping.x) / frame.depth_mapping.y);
    }
    textureStore(pyramid, vec2i(fine.xy), vec4f(farthest));
    fine_texels[lane] = farthest;
    workgroupBarrier();
    if lane == 0u {
        for (var index = 1; index < 64; index++) {
            farthest = min(farthest, fine_texels[index]);
        }
        textureStore(pyramid, coarse_level_start() + vec2i(coarse.xy), vec4f(farthest));
    }
}
