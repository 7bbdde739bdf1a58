"""From the words of a question to a typed intent."""
