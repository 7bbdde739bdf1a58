"""The classifier of what a message does in a conversation."""
