import base64
import re
import zipfile

import pytest


def _text_of(path):
    if path.suffix == ".docx":
        with zipfile.ZipFile(path) as archive:
            return re.sub(r"<[^>]*>", " ", archive.read("word/document.xml").decode())
    if path.suffix == ".npz":
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if re.search(r"(terms|words|phrases)\.npy", name)]
            return " ".join(archive.read(name).decode(errors="replace") for name in names)
    text = path.read_text("utf-8")
    figures = re.findall(r"svg\+xml;base64,([\w+/=]+)", text)
    text += "".join(base64.b64decode(figure).decode() for figure in figures)
    return re.sub(
        r"base64,[\w+/=\s]+|<style.*?</style>|<script>.*?</script>| d=\"[^\"]*\"", " ", text, flags=re.DOTALL
    )


class Output:
    """All the text of an output folder. A PNG shows what its SVG does."""

    def __init__(self, folder):
        files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".png")
        self.texts = {path.relative_to(folder).as_posix(): _text_of(path).lower() for path in files}
        self.texts.pop(".psyloom-manifest.json")
        listing = (folder / "SHARING.txt").read_text("utf-8").partition("meant for sharing")[0]
        self.personal = set(re.findall(r"^  (\S+\.\w+) ", listing, re.MULTILINE))

    def holding(self, *words):
        """The files with any of these whole words."""
        pattern = re.compile(rf"(?<![^\W_])(?<!\d\.)(?:{'|'.join(map(re.escape, words))})(?![^\W_])")
        return {name for name, text in self.texts.items() if pattern.search(text)}


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    def save(result):
        return Output(result.save(tmp_path_factory.mktemp("saved") / "out").parent)

    return save


@pytest.fixture(scope="session")
def read_output():
    return Output
