"""A network's tables and steps, and reading a caller's arguments against them.

May import: core, expressions.
"""
