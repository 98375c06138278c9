"""How far a tensor is from the reference's."""

from dataclasses import dataclass

import numpy as np

from ovkv.check.inputs import Step

# Masks hide a key with -inf or with the lowest float. The two mean the same, and say nothing of a tensor's scale.
_HUGE = 1e30


@dataclass(frozen=True)
class Difference:
    largest: float  # infinite if the shapes differ, or if one has NaN where the other has not
    relative: float  # root mean square, over that of the reference
    scale: float  # the reference's largest magnitude

    @classmethod
    def between(
        cls, actual: np.ndarray, expected: np.ndarray, step: Step, slack: np.ndarray | float = 0
    ) -> "Difference | None":
        """None if the step has padding, at which values are unspecified, and the tensor does not show where.

        `largest` counts only what is beyond `slack`.
        """
        if actual.shape != expected.shape:
            return cls(np.inf, np.inf, 0.0)
        slack = np.broadcast_to(slack, expected.shape)
        if step.real is not None:
            if expected.shape[:2] != step.real.shape:
                return None
            actual, expected, slack = actual[step.real], expected[step.real], slack[step.real]
        actual, expected = (values.astype(np.float64).reshape(-1).clip(-_HUGE, _HUGE) for values in (actual, expected))
        errors = np.abs(actual - expected)
        errors[np.isnan(errors)] = np.inf
        errors[np.isnan(actual) & np.isnan(expected)] = 0
        ordinary = np.abs(expected[np.abs(expected) < _HUGE])
        relative = np.linalg.norm(errors) / max(float(np.linalg.norm(ordinary)), 1 / _HUGE)
        return cls(float((errors - slack.reshape(-1)).max(initial=0)), float(relative), float(ordinary.max(initial=0)))
