"""A low-pass filter over two audio streams, fed in chunks of any size. The state is the last samples of each."""

import numpy as np
import openvino.opset13 as ops
from openvino.passes import MakeStateful, Manager

import ovkv

SAMPLE_RATE, CUTOFF_HERTZ, TAPS = 16_000, 1000, 63

kernel = np.sinc(2 * CUTOFF_HERTZ / SAMPLE_RATE * (np.arange(TAPS) - TAPS // 2)) * np.hamming(TAPS)
kernel = (kernel / kernel.sum()).astype(np.float32)

chunk, history = ops.parameter([1, 1, -1], np.float32), ops.parameter([1, 1, TAPS - 1], np.float32)
window = ops.concat([history, chunk], 2)
filtered = ops.convolution(window, ops.constant(kernel.reshape(1, 1, TAPS)), [1], [0], [0], [1])
next_history = ops.result(ops.slice(window, np.int64([1 - TAPS]), np.int64([2**31 - 1]), np.int64([1]), np.int64([2])))
model = ovkv.Model([ops.result(filtered), next_history], [chunk, history])
manager = Manager()
manager.register_pass(MakeStateful([(history, next_history)]))  # The input and the output become one variable.
manager.run_passes(model)

compiled = ovkv.compile_model(model)
tones = {hertz: np.sin(2 * np.pi * hertz / SAMPLE_RATE * np.arange(4000), dtype=np.float32) for hertz in (200, 4000)}
requests = {hertz: compiled.create_infer_request() for hertz in tones}
outputs = {hertz: [] for hertz in tones}
for start, end in [(0, 1000), (1000, 1001), (1001, 1040), (1040, 4000)]:
    for hertz, tone in tones.items():
        outputs[hertz].append(requests[hertz].infer(tone[None, None, start:end])[0][0, 0])

for hertz, tone in tones.items():
    output = np.concatenate(outputs[hertz])
    matches = np.allclose(output, np.convolve(tone, kernel)[: len(tone)], rtol=0, atol=1e-5)
    print(f"{hertz} Hz comes out at amplitude {np.abs(output[TAPS:]).max():.2f}; as NumPy filters it whole: {matches}")
