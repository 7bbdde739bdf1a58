"""Laying out what is known of formulas and recipes."""
