"""Passages into indications: findings, and the formula or points that go with them."""

from .model import Indication, Role, following, showing

__all__ = ["Indication", "Role", "following", "showing"]
