"""Reading many cases, from a CSV file, a DataFrame or a mapping of columns."""
