"""Many cases at once.

May import: core, expressions, model, engine, algebras.
"""
