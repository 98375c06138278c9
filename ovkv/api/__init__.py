"""OpenVINO's Python API over ovkv's runtime, and the checks of what callers pass."""
