"""A result in words: findings, sections and methods. Nothing is estimated here."""

from psyloom.questionnaire.reporting.document import build_document
from psyloom.questionnaire.reporting.plain_words import findings

__all__ = ["build_document", "findings"]
