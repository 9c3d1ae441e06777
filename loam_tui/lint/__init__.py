"""Lint rules as plain functions, and their fixes."""
