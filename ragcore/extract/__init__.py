"""Reading passages into facts."""
