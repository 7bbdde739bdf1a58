"""From a person's findings to the formulas that fit them."""
