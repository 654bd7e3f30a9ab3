"""The likeliest explanation of some findings, and what each finding is worth.

May import: core, model, engine.
"""
