"""One probability as a function of the tables: values and derivatives, at many points.

It keeps every table and every step, since any entry may move. `direct` is the opposite:
it takes the numbers as fixed, and so drops what the findings settle.

The last axis of every array here runs over the points.
"""
