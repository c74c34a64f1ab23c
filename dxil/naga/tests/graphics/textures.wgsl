// Every kind of texture call. Each operand is a different constant, so that a comparison with DXC sees its place.

@group(0) @binding(0) var line: texture_1d<f32>;
@group(0) @binding(1) var plane: texture_2d<f32>;
@group(0) @binding(2) var planes: texture_2d_array<f32>;
@group(0) @binding(3) var volume: texture_3d<f32>;
@group(0) @binding(4) var cube: texture_cube<f32>;
@group(0) @binding(5) var cubes: texture_cube_array<f32>;
@group(0) @binding(6) var samples: texture_multisampled_2d<f32>;
@group(0) @binding(7) var ids: texture_2d<u32>;
@group(0) @binding(8) var offsets: texture_2d_array<i32>;
@group(0) @binding(9) var depth: texture_depth_2d;
@group(0) @binding(10) var depths: texture_depth_2d_array;
@group(0) @binding(11) var depth_cube: texture_depth_cube;
@group(0) @binding(12) var depth_samples: texture_depth_multisampled_2d;
@group(0) @binding(13) var smooth_sampler: sampler;
@group(0) @binding(14) var shadow: sampler_comparison;
@group(1) @binding(0) var colors: texture_storage_2d<rgba8unorm, read_write>;
@group(1) @binding(1) var normals: texture_storage_3d<rgba8snorm, write>;
@group(1) @binding(2) var heights: texture_storage_2d_array<r32float, read_write>;
@group(1) @binding(3) var counts: texture_storage_2d<r32uint, atomic>;
@group(2) @binding(0) var atlas: binding_array<texture_2d<f32>, 8>;

@fragment
fn implicit() -> @location(0) vec4f {
    return textureSample(line, smooth_sampler, 1)
        + textureSample(plane, smooth_sampler, vec2(1, 2), vec2(3, -4))
        + textureSample(planes, smooth_sampler, vec2(1, 2), 3)
        + textureSample(volume, smooth_sampler, vec3(1, 2, 3), vec3(4, 5, 6))
        + textureSample(cube, smooth_sampler, vec3(1, 2, 3))
        + textureSample(cubes, smooth_sampler, vec3(1, 2, 3), 4)
        + textureSample(depth, smooth_sampler, vec2(5, 6))
        + textureSampleBias(planes, smooth_sampler, vec2(1, 2), 3, 4, vec2(5, 6));
}

@fragment
fn explicit_levels() -> @location(0) vec4f {
    return textureSampleLevel(plane, smooth_sampler, vec2(1, 2), 3, vec2(4, 5))
        + textureSampleLevel(cubes, smooth_sampler, vec3(1, 2, 3), 4, 5)
        + textureSampleLevel(depths, smooth_sampler, vec2(1, 2), 3, 4)
        + textureSampleGrad(planes, smooth_sampler, vec2(1, 2), 3, vec2(4, 5), vec2(6, 7), vec2(-1, -2))
        + textureSampleGrad(cube, smooth_sampler, vec3(1, 2, 3), vec3(4, 5, 6), vec3(7, 8, 9))
        + textureSampleBaseClampToEdge(plane, smooth_sampler, vec2(1, 2));
}

@fragment
fn comparisons() -> @location(0) vec4f {
    return textureGatherCompare(depths, shadow, vec2(1, 2), 3, 4, vec2(5, 6))
        + textureSampleCompare(depth, shadow, vec2(1, 2), 3, vec2(4, 5))
        + textureSampleCompare(depth_cube, shadow, vec3(1, 2, 3), 4)
        + textureSampleCompareLevel(depths, shadow, vec2(1, 2), 3, 4);
}

@fragment
fn gathers() -> @location(0) vec4f {
    return textureGather(2, plane, smooth_sampler, vec2(3, 4), vec2(5, 6))
        + textureGather(3, cubes, smooth_sampler, vec3(4, 5, 6), 7)
        + textureGather(depth, smooth_sampler, vec2(1, 2))
        + vec4f(textureGather(1, ids, smooth_sampler, vec2(2, 3)));
}

@fragment
fn loads() -> @location(0) vec4f {
    return textureLoad(line, 1, 2)
        + textureLoad(volume, vec3(1, 2, 3), 4)
        + textureLoad(samples, vec2(1, 2), 3)
        + vec4f(textureLoad(offsets, vec2(1, 2), 3, 4))
        + textureLoad(depth_samples, vec2(4, 5), 6)
        + textureLoad(colors, vec2(7, 8))
        + textureLoad(heights, vec2(9, 10), 11);
}

@fragment
fn stores() {
    textureStore(colors, vec2(1, 2), vec4(3, 4, 5, 6));
    textureStore(normals, vec3(1, 2, 3), vec4(4, 5, 6, 7));
    textureStore(heights, vec2(1, 2), 3, vec4(4, 5, 6, 7));
    textureAtomicMax(counts, vec2(1, 2), 3u);
}

@fragment
fn queries() -> @location(0) vec4u {
    let sizes = textureDimensions(volume, 1) + vec3(textureDimensions(cube, 2), textureDimensions(line));
    let layers = textureNumLayers(planes) + textureNumLayers(heights) + textureNumLayers(cubes);
    return vec4(sizes, layers + textureNumLevels(ids) + textureNumSamples(samples));
}

@fragment
fn binding_arrays(@location(0) @interpolate(flat) index: u32) -> @location(0) vec4f {
    return textureLoad(atlas[index], vec2(1, 2), 3) + textureLoad(atlas[5], vec2(4, 5), 6);
}
