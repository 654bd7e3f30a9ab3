"""The image files of commands: charts by Matplotlib, and plans by Graphviz."""
