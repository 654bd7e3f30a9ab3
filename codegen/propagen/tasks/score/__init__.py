"""Scoring a CSV file of cases."""
