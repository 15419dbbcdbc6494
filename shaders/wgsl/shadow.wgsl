// Depth alone: as the sun or the sky straight above sees it, for shadow maps, or as the eye does, for occlusion culling.

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: MeshInstance) -> @builtin(position) vec4f {
    return pull_corner(index, instance).clip;
}

// Clears what the scissor rectangle lets through, which a pass's own clear cannot do.
@vertex
fn erase(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(screen_corner(index), 1.0, 1.0);
}
