"""The smallest change that makes probabilities reach their thresholds."""
