"""Messages that outlive a question.

May import: core, model, engine.
"""
