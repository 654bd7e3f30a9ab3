"""Entries and derived parameters, evaluated and differentiated as they are written.

May import: core.
"""
