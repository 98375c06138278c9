"""What the tests share: models, inputs, the reference and comparisons."""
