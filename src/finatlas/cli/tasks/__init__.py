"""The `predict`, `train` and `evaluate` commands, one module for each task."""
