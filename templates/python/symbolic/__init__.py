"""Polynomials, formulas and exact answers.

May import: core, expressions, model, engine, algebras.
"""
