"""Queries over the facts: look-ups, lists, histories, case matching."""
