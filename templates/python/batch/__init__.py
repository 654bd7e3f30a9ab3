"""Many cases at once.

May import: core, model, engine, algebras.
"""
