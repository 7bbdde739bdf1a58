"""What a reader must know before acting: emergencies, red flags, poisons."""
