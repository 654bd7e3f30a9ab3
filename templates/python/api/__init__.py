"""The public functions, which stay in a module even where the rest is shared.

May import: core, model, engine, algebras, symbolic, batch, sessions, analysis,
diagnosis.
"""
