"""Formulas for people to read: in lowest terms, truncated or rounded."""
