"""Tries a model on a device: against OpenVINO, and against the promises about state."""
