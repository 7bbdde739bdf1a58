"""Finding quotations in a text, and checking them against the library by string comparison."""
