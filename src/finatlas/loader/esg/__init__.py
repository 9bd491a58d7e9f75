"""Environmental, social and governance sentences."""
