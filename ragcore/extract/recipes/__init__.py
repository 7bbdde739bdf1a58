"""Passages into recipes: a formula's name, its drugs with their doses, and its directions."""

from .model import Ingredient, Place, Recipe, containing, named

__all__ = ["Ingredient", "Place", "Recipe", "containing", "named"]
