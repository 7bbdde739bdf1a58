"""How long work tells its caller where it is."""

from collections.abc import Callable

# What is being done, how much is done, and of how much.
Progress = Callable[[str, int, int], None]
