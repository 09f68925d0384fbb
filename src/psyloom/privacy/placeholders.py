"""What stands in the place of hidden text."""

import re

KINDS = {
    (LINK := "<link>"): "links",
    (EMAIL := "<email>"): "e-mail addresses",
    (USER := "<user>"): "user names",
    (PHONE := "<phone>"): "phone numbers",
    (ADDRESS := "<address>"): "addresses",
    (BIRTH := "<date>"): "dates of birth",
    (NAME := "<name>"): "names",
    (HIDDEN := "<hidden>"): "words that you chose",
}
PLACEHOLDER = re.compile("|".join(KINDS))
