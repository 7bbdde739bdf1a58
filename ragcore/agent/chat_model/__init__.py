"""The policy that a chat model drives: what it is told, and how its replies are read."""
