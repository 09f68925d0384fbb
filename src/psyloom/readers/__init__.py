"""Users' files to tidy frames and plain wording."""

from psyloom.readers.files import read_table
from psyloom.readers.survey import Survey, read_survey
from psyloom.readers.table import Table

__all__ = ["Survey", "Table", "read_survey", "read_table"]
