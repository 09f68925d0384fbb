"""Users' files to tidy frames and plain wording."""

from psyloom.readers.items.constructs import read_constructs
from psyloom.readers.items.drafts import read_wording
from psyloom.readers.lexicons.associations import read_associations
from psyloom.readers.lexicons.liwc import read_liwc
from psyloom.readers.lexicons.ratings import read_lexicon
from psyloom.readers.study.study import Study
from psyloom.readers.survey.inspection import Inspection, inspect_survey
from psyloom.readers.survey.reading import read_survey
from psyloom.readers.survey.survey import Survey
from psyloom.readers.tables.files import read_table
from psyloom.readers.tables.records import Records, read_records
from psyloom.readers.tables.table import Table

__all__ = [
    "Inspection",
    "Records",
    "Study",
    "Survey",
    "Table",
    "inspect_survey",
    "read_associations",
    "read_constructs",
    "read_lexicon",
    "read_liwc",
    "read_records",
    "read_survey",
    "read_table",
    "read_wording",
]
