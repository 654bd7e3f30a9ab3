"""Canonical components, derivatives and bounds.

May import: core, expressions, model, engine, algebras, symbolic.
"""
