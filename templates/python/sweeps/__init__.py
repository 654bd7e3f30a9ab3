"""Numeric marginals from every step as planned, which is quickest when most are needed.

May import: core, model, engine, algebras.
"""
