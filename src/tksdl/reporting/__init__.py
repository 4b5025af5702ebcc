"""Scores → tables, sentences and figures."""
