"""Answers for the commands: preparing a question, and running the engine on it."""
