"""Entries and derived parameters, evaluated and differentiated as they are written.

It may import core.
"""
