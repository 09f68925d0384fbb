"""The command that builds a short form of a questionnaire."""
