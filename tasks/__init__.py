"""Prefect tasks: paths in, paths out."""
