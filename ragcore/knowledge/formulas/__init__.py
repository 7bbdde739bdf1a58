"""Queries over recipes: a formula's lineages, witnesses, uses and history, and formulas by their drugs."""
