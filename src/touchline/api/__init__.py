"""Everything that Touchline can do, once. Python programs and the command line both call this.

A method imports what it needs when it is called, so that a quick command stays quick.
"""
