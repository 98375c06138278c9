// y[r] = (x[r] - mean) / sqrt(variance + epsilon) * gain + bias, where mean is 0 unless the norm is centered.
//
// x, y    f32 [rows, width]
// affine  f32 [2, width]: gain, then bias
//
// One work-group normalizes one row.
//
// LANES  1, or a power of two: the work-items that share a row

#include "row_vectors.cl"

#if LANES == 1

kernel void norm(WORK_ITEM global const float *x, global float *y, global const float *affine, int width,
                 NormArguments spec) {
    x += get_group_id(0) * width;
    y += get_group_id(0) * width;
    const RowStatistics statistics = row_statistics(x, width, spec.centered, spec.epsilon);
    for (int k = 0; k < width; k += 8) {
        const int count = width - k;
        const float8 gain = load_up_to_8(affine + k, count), bias = load_up_to_8(affine + width + k, count);
        store_up_to_8(normalize8(load_up_to_8(x + k, count), statistics, gain, bias), y + k, count);
    }
}

MEGAKERNEL_ENTRY(norm, (item, THREE_BUFFERS(0), VALUE_AT(int, 3), VALUE_AT(NormArguments, 4)))

#else

INLINE float group_sum(float value, local float *partial) {
    const int lane = get_local_id(0);
    partial[lane] = value;
    for (int stride = LANES / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride) partial[lane] += partial[lane + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return partial[0];
}

kernel __attribute__((reqd_work_group_size(LANES, 1, 1)))
void norm(global const float *x, global float *y, global const float *affine, int width, NormArguments spec) {
    // Two arrays, so that the second sum cannot overwrite the first while a slower work-item reads it.
    local float sums[LANES], squares[LANES];
    const int lane = get_local_id(0);
    x += get_group_id(0) * width;
    y += get_group_id(0) * width;

    float sum = 0.0f;
    if (spec.centered)
        for (int k = lane; k < width; k += LANES) sum += x[k];
    const float mean = group_sum(sum, sums) / width;

    float square = 0.0f;
    for (int k = lane; k < width; k += LANES) square = fma(x[k] - mean, x[k] - mean, square);
    const float inverse_deviation = 1.0f / sqrt(group_sum(square, squares) / width + spec.epsilon);

    for (int k = lane; k < width; k += LANES)
        y[k] = fma((x[k] - mean) * inverse_deviation, affine[k], affine[width + k]);
}

#endif
