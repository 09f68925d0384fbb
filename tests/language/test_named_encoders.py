"""Encoders other than the default, with a stand-in for sentence-transformers and a hub on this machine."""

import hashlib
import json
import pickle
import shutil
import sys
import threading
import zlib
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import psyloom
from psyloom.cli import main
from psyloom.corpus import TextClassifier, predict, simulate_posts
from psyloom.corpus.themes import assign_posts, find_clusters, find_themes, load_stressor_model, read_meanings
from psyloom.distress.builtin.model import built_in_scorer
from psyloom.errors import ModelUnavailableError, SettingError
from psyloom.fluency.options import Options as FluencyOptions
from psyloom.fluency.spaces import load_spaces
from psyloom.language import fetch_models, load_encoder
from psyloom.language.encoders import DEFAULT_THRESHOLDS, load_same_encoder, registry
from psyloom.progress import silent
from psyloom.questionnaire import analyse, review_wording

WIDTH, MOST_TOKENS = 48, 20
NAME = "sentence-transformers/tiny"
FILES = {"modules.json": b'[{"type": "sentence_transformers.models.Pooling"}]', "model.safetensors": b"one"}
POSTS = simulate_posts(40)


class SentenceTransformer:
    """A bag of random word vectors, which share one direction as E5's do. It cuts long texts off."""

    max_seq_length = MOST_TOKENS

    def __init__(self, folder, *, device, local_files_only, trust_remote_code):
        assert local_files_only
        assert not trust_remote_code
        self.weights = Path(folder, "model.safetensors").read_bytes()

    def tokenizer(self, text, verbose):
        return SimpleNamespace(input_ids=text.split())

    def encode(self, texts, show_progress_bar):
        seeds = [zlib.crc32(self.weights + word.encode()) for word in ["", *texts[0].split()[:MOST_TOKENS]]]
        return [1 + np.mean([np.random.default_rng(seed).normal(size=WIDTH) for seed in seeds], axis=0)]


@pytest.fixture(autouse=True)
def _extra(monkeypatch):
    module = module_from_spec(ModuleSpec("sentence_transformers", None))
    module.SentenceTransformer = SentenceTransformer
    monkeypatch.setitem(sys.modules, "sentence_transformers", module)


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "ada-lovelace/my-encoder").mkdir(parents=True)
    for name, content in FILES.items():
        (made / name).write_bytes(content)
    return made


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        if NAME not in self.path:
            return self.send_error(401)
        if self.path.startswith("/api/"):
            wanted = self.path.rpartition("/")[2].partition("?")[0]
            siblings = [
                {"rfilename": name, "lfs": {"sha256": hashlib.sha256(content).hexdigest()}}
                for name, content in server.files.items()
            ]
            body = json.dumps({"sha": server.main if wanted == "main" else wanted, "siblings": siblings})
            body = body.encode()
        else:
            body = server.files[self.path.rpartition("/")[2]] + server.damage
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.main, server.damage = [], "a" * 40, b""
        server.files = FILES | {"modeling.py": b"", "pytorch_model.bin": b"", "../outside.json": b""}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("PSYLOOM_CACHE", str(tmp_path / "cache"))
        yield server
        server.shutdown()


def test_only_the_encoders_know_the_default_model():
    source = Path(psyloom.__file__).parent
    knowing = {path.parent for path in source.rglob("*.py") if "minilm" in path.read_text("utf-8").lower()}
    assert knowing == {source / "language/encoders"}


def test_the_default_needs_no_extra_and_another_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("psyloom.language.encoders.loading.find_spec", lambda name: None)
    for name in ("all-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L6-v2", load_encoder().name):
        assert load_encoder(encoder_model=name) is load_encoder()
    with pytest.raises(ModelUnavailableError, match=r"pip install .*\[multilingual\]"):
        load_encoder(encoder_model="tiny")
    with pytest.raises(SettingError, match="only English"):
        load_encoder("de", encoder_model="all-MiniLM-L6-v2")


def test_a_bare_name_is_fetched_once_as_data_alone(hub):
    encoder = load_encoder(encoder_model="tiny")
    assert (encoder.name, encoder.revision, encoder.dimensions) == (NAME, "a" * 40, WIDTH)
    hub.main = "b" * 40
    assert {path.name for path in fetch_models([NAME])[NAME].iterdir()} == set(FILES)
    assert pickle.loads(pickle.dumps(encoder)) is load_encoder(encoder_model=NAME) is encoder
    assert len(hub.asked) == 1 + len(FILES)


@pytest.mark.parametrize("name", ["absent", "nobody/absent", "./absent", "/a/b/c", "two words", "", "."])
def test_a_wrong_name_is_one_clear_error(hub, name):
    with pytest.raises(SettingError, match="all-mpnet-base-v2"):
        load_encoder(encoder_model=name)


def test_a_model_that_is_damaged_or_needs_code_is_refused(hub, folder):
    hub.damage = b"!"
    with pytest.raises(ModelUnavailableError, match="checksum"):
        load_encoder(encoder_model="tiny")
    del hub.files["model.safetensors"]
    with pytest.raises(SettingError, match="safetensors"):
        load_encoder(encoder_model="tiny")
    (folder / "modules.json").write_text('[{"type": "custom.Model"}]')
    with pytest.raises(ModelUnavailableError, match="its own code"):
        load_encoder(encoder_model=str(folder))


def test_a_long_text_is_read_to_its_end(folder):
    encoder = load_encoder(encoder_model=str(folder))
    fear, cake = encoder.encode(["road " * 3 * MOST_TOKENS + ending for ending in ("fear", "cake")])
    assert not np.allclose(fear, cake)
    assert encoder.encode([]).shape == (0, WIDTH)


def test_a_saved_model_fetches_its_own_revision_and_refuses_another_encoder(hub, tmp_path, folder):
    model = TextClassifier("embeddings", encoder_model="tiny").fit(POSTS["text"], POSTS["label"])
    expected, saved = model.predict_proba(POSTS["text"]), model.save(tmp_path / "model")
    shutil.rmtree(tmp_path / "cache/encoders")
    hub.main, hub.asked = "b" * 40, []
    assert (predict(POSTS, saved).predictions["p_stress"] == expected[:, 1]).all()
    assert all("a" * 40 in path for path in hub.asked)
    for other in ("all-MiniLM-L6-v2", "all-mpnet-base-v2", str(folder)):
        with pytest.raises(SettingError, match=r"encoder tiny .* no other"):
            TextClassifier.load(saved, encoder_model=other)


def test_a_folder_is_known_by_its_files_and_not_by_its_path(folder, tmp_path):
    model = TextClassifier(encoder_model=str(folder)).fit(POSTS["text"], POSTS["label"])
    expected, saved = model.predict_proba(POSTS["text"]), model.save(tmp_path / "model")
    description = (saved / "model.json").read_text()
    assert "my-encoder" in description
    assert "lovelace" not in description
    moved = folder.rename(tmp_path / "elsewhere")
    (moved / "README.md").write_text("Mine.")
    with pytest.raises(SettingError, match="Name its folder"):
        predict(POSTS, saved)
    loaded = pickle.loads(pickle.dumps(TextClassifier.load(saved, encoder_model=str(moved))))
    assert (loaded.predict_proba(POSTS["text"]) == expected).all()
    (moved / "model.safetensors").write_bytes(b"tuned")
    with pytest.raises(SettingError, match="no other"):
        loaded.predict(POSTS["text"])


@pytest.mark.parametrize("home", ["{}", "~"])
def test_the_commands_keep_a_classifier_to_its_encoder(home, folder, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    POSTS.to_csv("posts.csv", index=False)
    own = f"{home.format(tmp_path)}/{folder.relative_to(tmp_path)}"

    def run(command, encoder):
        with pytest.raises(SystemExit) as end:
            main(["corpus", *command.split(), "--encoder-model", encoder, "--jobs", "1"])
        return end.value.code

    assert run("classify posts.csv --label label --method combined --no-compare --out trained", own) == 0
    assert "my-encoder embeddings" in Path("trained/report.html").read_text("utf-8")
    assert run("predict posts.csv --model trained --out applied", "all-MiniLM-L6-v2") == 2
    assert "works with no other" in " ".join(capsys.readouterr().err.split())
    assert run("predict posts.csv --model trained --out applied", own) == 0
    for out in ("trained", "applied"):
        settings = psyloom.load(out).settings
        assert settings["encoder_model"] == "my-encoder"
        assert settings["encoder_revision"].startswith("sha256:")
        assert not [path for path in Path(out).rglob("*.*") if b"lovelace" in path.read_bytes()]


def test_a_model_without_an_encoder_takes_none():
    model = TextClassifier("tfidf-linear").fit(POSTS["text"], POSTS["label"])
    with pytest.raises(SettingError, match="uses no sentence encoder"):
        model.with_encoder("tiny")


def test_the_shipped_models_state_their_encoder_and_refuse_another(folder):
    scorer = built_in_scorer()
    assert scorer.encoder == load_stressor_model().encoder == load_encoder().identity
    with pytest.raises(SettingError, match="no other"):
        load_same_encoder(scorer.encoder, encoder_model=str(folder))
    with pytest.raises(SettingError, match="another revision"):
        replace(scorer, encoder=scorer.encoder._replace(revision="c" * 40)).fetch_models(True, silent)


def test_clusters_use_the_chosen_encoder_and_stressors_their_own(folder):
    texts, chosen = list(POSTS["text"][:24]), str(folder)
    meanings = read_meanings(texts, encoder_model=chosen)
    assert meanings.vectors.shape == (24, WIDTH)
    assert meanings.stressors.equals(read_meanings(texts, encoder_model="full-precision").stressors)
    found = find_clusters(meanings.vectors, k=2)
    centroids = found.centroids._replace(encoder=load_encoder(encoder_model=chosen).identity)
    assert assign_posts(texts, centroids, encoder_model=chosen)["cluster"].tolist() == found.labels.tolist()
    with pytest.raises(SettingError, match="no other"):
        assign_posts(texts, centroids, encoder_model="all-MiniLM-L6-v2")


def test_themes_are_found_and_recorded_with_the_chosen_encoder(folder):
    result = find_themes(POSTS, n_clusters=2, sample=30, encoder_model=str(folder))
    assert result.clusters.centroids.centres.shape == (2, WIDTH)
    assert result.posts["stressor"].equals(read_meanings(list(POSTS["text"])).stressors["stressor"])
    assert result.settings.encoder_model == "my-encoder"
    methods = " ".join(result.document.methods)
    assert "embedded with my-encoder" in methods
    assert "regression on all-MiniLM-L6-v2 embeddings" in methods
    assert "lovelace" not in str([result.recorded_settings, result.document])


def test_the_space_called_encoder_is_the_chosen_one(folder):
    (space,), _ = load_spaces(
        [], "en", FluencyOptions("lists.csv", vectors="encoder", encoder_model=str(folder))
    )
    assert (space.name, space.dimensions, space.encoder.name) == ("encoder", WIDTH, "my-encoder")
    with pytest.raises(SettingError, match="both, or neither"):
        load_spaces([], "en", FluencyOptions("lists.csv", encoder_model=str(folder)))


def test_the_default_is_the_yardstick_of_thresholds():
    encoder = load_encoder()
    assert encoder.unrelated_cosine() == pytest.approx(registry.UNRELATED_COSINE, abs=0.001)
    assert registry.rescaled_thresholds(registry.UNRELATED_COSINE) == pytest.approx(DEFAULT_THRESHOLDS)
    assert (encoder.thresholds, encoder.threshold_notes) == (DEFAULT_THRESHOLDS, [])


@pytest.mark.parametrize("with_responses", [True, False])
def test_high_cosines_of_another_model_do_not_make_all_items_alike(folder, demo, with_responses):
    run = partial(analyse, *demo, bootstrap=0) if with_responses else partial(review_wording, demo[1])
    result = run(encoder_model=str(folder))
    words, texts = result.words, demo[1]["text"]
    cosines = (words.vectors @ words.vectors.T).to_numpy()[np.triu_indices(len(texts), 1)]
    assert (cosines >= DEFAULT_THRESHOLDS.alike).mean() > 0.9
    assert (cosines >= words.thresholds.alike).mean() < 0.05
    assert "rescaled_thresholds" in [note.code for note in result.notes]
    assert (result.settings.encoder_model, result.settings.encoder_revision) == words.encoder.identity
    assert "embedded with my-encoder" in " ".join(result.document.methods)
    assert "ada-lovelace" not in str(result.recorded_settings) + str(result.settings)
    with pytest.raises(SettingError, match="Leave one out"):
        run(encoder_model=str(folder), encoder=False)
