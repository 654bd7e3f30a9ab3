"""Derived parameters: their expressions, and what can be computed from them."""
