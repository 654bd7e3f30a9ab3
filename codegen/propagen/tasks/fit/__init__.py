"""Estimating parameters and tables from cases."""
