"""The jobs that join the steps."""
