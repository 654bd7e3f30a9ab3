"""Marginals, as numbers or as formulas."""
