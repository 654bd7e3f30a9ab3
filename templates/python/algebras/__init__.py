"""Ways to hold and multiply tables, which the engine's passes run over.

May import: core, model, engine.
"""
