"""Runs a graph on a device: primitives, the plan, state buffers and their binding, the scheduler, snapshots."""
