import gzip
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from psyloom.errors import PsyloomError
from psyloom.language.vectors import load_word_vectors

TABLE = {"cat": [1, 0, 2], "polar": [0, 2, 0], "bear": [2, 0, 0], "sea_lion": [5, 5, 5], "void": [0, 0, 0]}


@pytest.mark.parametrize("form", ["text", "binary", "glove", "gzip"])
def test_files_give_their_vectors_and_never_zeros(tmp_path, form):
    table = pytest.importorskip("gensim.models").KeyedVectors(3)
    table.add_vectors(list(TABLE), np.array(list(TABLE.values()), dtype=float))
    path = tmp_path / "vectors"
    table.save_word2vec_format(str(path), binary=form == "binary", write_header=form != "glove")
    if form == "gzip":
        (tmp_path / "vectors.gz").write_bytes(gzip.compress(path.read_bytes()))
        path = tmp_path / "vectors.gz"
    space = load_word_vectors(path)
    found = space.vectors(["Cat", "polar bear", "sea lion", "void", "polar fox", ""])
    assert_allclose(found, [[1, 0, 2], [1, 1, 0], [5, 5, 5], *[[np.nan] * 3] * 3])
    assert "cat" in space
    assert "void" not in space


def test_fasttext_makes_up_no_vectors(tmp_path):
    fasttext = pytest.importorskip("gensim.models.fasttext")
    model = fasttext.FastText([["cat", "dog"]] * 5, vector_size=4, min_count=1, bucket=20, workers=1)
    fasttext.save_facebook_model(model, str(tmp_path / "model.bin"))
    space = load_word_vectors(tmp_path / "model.bin")
    assert_allclose(space.vectors(["cat", "catt"]), [model.wv["cat"], [np.nan] * 4], rtol=1e-5)


def test_only_a_fasttext_model_needs_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    (tmp_path / "words.vec").write_text("2 2\ncat 1 2 \nsea lion 3 4 \n")
    assert_allclose(load_word_vectors(tmp_path / "words.vec").vectors(["sea lion"]), [[3, 4]])
    (tmp_path / "model.bin").write_bytes((793712314).to_bytes(4, "little") + bytes(100))
    with pytest.raises(PsyloomError, match=r"\.\[fasttext\]"):
        load_word_vectors(tmp_path / "model.bin")


@pytest.mark.parametrize("ending", [b"", b"\n"])
def test_a_large_binary_file_is_read_exactly_and_a_cut_one_is_refused(tmp_path, ending):
    rows = np.random.default_rng(0).normal(size=(3_000, 300)).astype("<f4")
    words = [f"wörd{number}" for number in range(len(rows))]
    entries = (f"{word} ".encode() + row.tobytes() + ending for word, row in zip(words, rows, strict=True))
    (tmp_path / "whole.bin").write_bytes(content := b"3000 300\n" + b"".join(entries))
    assert (load_word_vectors(tmp_path / "whole.bin").vectors(words) == rows).all()
    (tmp_path / "cut.bin").write_bytes(content[:-50])
    with pytest.raises(PsyloomError, match="ends after 2,999 of its 3,000 words"):
        load_word_vectors(tmp_path / "cut.bin")


@pytest.mark.parametrize("name", ["en_core_web_lg", "encoder"])
def test_named_spaces_know_which_animals_are_alike(name):
    lion, tiger, trout = load_word_vectors(name).vectors(["lion", "tiger", "trout"])
    assert np.corrcoef(lion, tiger)[0, 1] > np.corrcoef(lion, trout)[0, 1] + 0.1


def test_what_is_not_vectors_is_refused(tmp_path):
    (tmp_path / "lists.csv").write_text("id,word\n1,cat\n")
    for source in (tmp_path / "lists.csv", tmp_path / "absent.vec", tmp_path):
        with pytest.raises(PsyloomError, match="vectors"):
            load_word_vectors(source)
