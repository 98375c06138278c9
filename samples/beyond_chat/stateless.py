"""A model with no state runs as in OpenVINO. This one finds edges with Sobel's filters."""

import numpy as np
import openvino.opset13 as ops

import ovkv

sobel = np.outer([1, 2, 1], [-1, 0, 1]).astype(np.float32) / 4
image = ops.parameter([-1, 1, -1, -1], np.float32)
gradients = ops.convolution(image, ops.constant(np.stack([sobel, sobel.T])[:, None]), [1, 1], [1, 1], [1, 1], [1, 1])
strength = ops.sqrt(ops.reduce_sum(ops.multiply(gradients, gradients), np.int64([1])))
compiled = ovkv.compile_model(ovkv.Model([strength], [image]))

box = np.zeros((1, 1, 9, 24), np.float32)
box[..., 2:7, 4:20] = 1
for row in compiled(box)[0][0]:
    print("".join("#" if value > 0.5 else "." for value in row))
