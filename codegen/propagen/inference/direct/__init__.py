"""Numeric marginals for one set of findings, straight from the tables, with no module."""
