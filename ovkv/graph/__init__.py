"""ovkv's own graph: import, symbolic shapes, rewrites and host evaluation. No OpenCL."""
