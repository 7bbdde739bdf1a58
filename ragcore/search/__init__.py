"""From an intent to ranked passages: recall, features, scorer."""
