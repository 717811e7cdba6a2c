"""The mathematics of what an action is worth. It works on arrays, and never sees a database."""
