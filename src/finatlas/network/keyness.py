"""Which items tell two samples apart."""

import numpy as np
from scipy.special import xlogy

Size = np.ndarray | float  # of a sample, in words: one for all items, or one for each


def log_likelihood(first: np.ndarray, first_size: Size, second: np.ndarray, second_size: Size) -> np.ndarray:
    """G² (Rayson and Garside, 2000), negative where the item is commoner in the second sample.

    10 against 0 in samples of equal size gives 20 · ln 2 = 13.86. Beyond ±10.83, p < 0.001.
    """
    rate = np.maximum(first + second, 1e-12) / (first_size + second_size)
    score = 2 * (xlogy(first, first / (rate * first_size)) + xlogy(second, second / (rate * second_size)))
    return np.sign(first / first_size - second / second_size) * np.abs(score)


def log_ratio(first: np.ndarray, first_size: Size, second: np.ndarray, second_size: Size) -> np.ndarray:
    """The size of the difference: log2 of the ratio of rates, with 0.5 for a count of 0 (Hardie, 2014)."""
    return np.log2(np.maximum(first, 0.5) / first_size) - np.log2(np.maximum(second, 0.5) / second_size)
