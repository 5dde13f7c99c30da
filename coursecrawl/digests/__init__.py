"""The messages that tell people of a saved query's news."""
