"""Zips and kept studies, as the server takes them in. They may be old, damaged or a stranger's."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import httpx
import pytest

from psyloom import questionnaire
from psyloom.app import archives, keeping
from psyloom.app.choices import Choices, Edits, Upload
from psyloom.app.forms import forms
from psyloom.app.reopening import record_of
from psyloom.app.studies import Study, new_id
from psyloom.errors import DataError, SettingError

FORMAT_1 = Path(__file__).parents[1] / "stored/format-1"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    out = tmp_path_factory.mktemp("run") / "out"
    questionnaire.analyse(questionnaire.simulate(100)[0].iloc[:, :6], bootstrap=0).save(out)
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def _own_list(tmp_path, monkeypatch):
    monkeypatch.setenv("PSYLOOM_STUDIES", str(tmp_path / "list" / "studies.json"))


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def drop(server, content):
    return server.ask("POST", "/drops", params={"batch": server.upload("given.zip", content), "results": 1})


def record(**changes):
    stored = {"analysis": "questionnaire", "choices": {}, "edits": {}, "uploads": {}, "settings": {}}
    return json.dumps(stored | {"started": 0, "format": 1} | changes)


def with_results(files, **changes):
    return files | {"results.json": json.dumps(json.loads(files["results.json"]) | changes)}


def with_a_flipped_byte(content):
    return content[:200] + bytes([content[200] ^ 255]) + content[201:]


BAD = {
    "cut short": (lambda files: zipped(files)[:-40], "damaged"),
    "a flipped byte": (lambda files: with_a_flipped_byte(zipped({"report.html": b""} | files)), "damaged"),
    "foreign": (lambda _: zipped({"holiday.jpg": b"x"}), "no results of psyloom"),
    "another program's": (lambda _: zipped({"results.json": b"[1]"}), "cannot be read"),
    "newer": (lambda files: zipped(with_results(files, format=99)), "newer psyloom"),
    "newer choices": (lambda files: zipped(files | {"choices.json": record(format=2)}), "newer psyloom"),
    "no analysis": (lambda files: zipped(with_results(files, command="inspect")), "no report"),
    "odd choices": (lambda files: zipped(files | {"choices.json": record(analysis="x")}), "damaged"),
    "a path for an ID": (
        lambda files: zipped(files | {"choices.json": record(uploads={"../x": {"path": "a", "label": "a"}})}),
        "damaged",
    ),
    "too many": (lambda files: zipped(files | dict.fromkeys(map(str, range(5_000)), b"")), "limit is 5,000"),
    **{
        name: (lambda files, name=name: zipped(files | {name: b"x"}), "outside its own folder")
        for name in ("../escaped", "tables/../../escaped", "/escaped", "..\\escaped", "C:/escaped")
    },
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_zip_is_refused_by_name_and_leaves_nothing(server, files, kind):
    make, refusal = BAD[kind]
    answer = drop(server, make(files))
    assert (answer.status_code, refusal in answer.text, "given.zip" in answer.text) == (400, True, True)
    assert "psyloom-app-" not in answer.text
    assert not [*server.temporary.rglob("escaped"), *server.temporary.rglob("given.zip/*")]


def test_a_zip_that_unpacks_too_large_is_refused_before_anything_is_written(files, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 10**7)
    (path := tmp_path / "large.zip").write_bytes(zipped(files | {"zeros": bytes(10**7)}))
    with pytest.raises(DataError, match="larger than the limit"):
        archives.unpack({path.name: path}, tmp_path / "into")
    assert not (tmp_path / "into").exists()


def test_a_zipped_folder_opens_and_its_report_may_load_nothing(server, files):
    inside = {f"my run/{name}": content for name, content in files.items()} | {"__MACOSX/._x": b""}
    page = server.client.get(drop(server, zipped(inside)).json()["go"]).text
    report = server.client.get(page.split('<iframe title="Report" src="')[1].split('"')[0])
    assert report.content == files["report.html"]
    assert "default-src 'none'" in report.headers["content-security-policy"]


def test_a_zip_cannot_name_a_file_of_this_computer_as_its_data(server, files, tmp_path):
    questionnaire.simulate(100)[0].to_csv(private := tmp_path / "private.csv", index=False)
    upload = {"path": str(private), "label": "a.csv", "is_simulated": True}
    stored = record(uploads={"0" * 16: upload}, choices={"values": {"data": ["0" * 16]}})
    run = httpx.URL(drop(server, zipped(files | {"choices.json": stored})).json()["go"]).path
    form = server.client.post(server.ask("POST", f"{run}/reopen").headers["location"]).json()["html"]
    assert "Give it again: a.csv" in form


def test_a_zip_of_format_1_gives_its_choices_edits_and_names(tmp_path):
    folder = Path(shutil.copytree(FORMAT_1 / "page", tmp_path / "old.zip"))
    (folder / "repeat.py.txt").rename(folder / "repeat.py")  # so named, no formatter changes it
    (folder / "report.html").touch()
    found = record_of(folder)
    assert [upload.label for upload in found.files("data") + found.files("items")] == [
        "answers.csv",
        "edited-items.csv",
    ]
    typed = {name: found.choices.values[name] for name in ("id", "bootstrap", "missing", "scale", "encoder")}
    assert typed == {"id": "person", "bootstrap": "0", "missing": "99", "scale": "1:5", "encoder": False}
    assert [row["name"] for row in found.edits.names["questionnaire"]] == ["Bad nights"]
    assert found.remark == ""


def test_a_folder_of_format_1_gives_its_settings(tmp_path):
    folder = Path(shutil.copytree(FORMAT_1 / "fluency", tmp_path / "old"))
    (folder / "report.html").touch()
    found = record_of(folder)
    assert (found.analysis, found.choices.values["id"], len(found.files("data"))) == ("fluency", "id", 1)


@pytest.fixture
def study(tmp_path):
    (path := tmp_path / "a.csv").write_text("a,b\n1,2\n")
    study = Study(uploads={(key := new_id()): Upload(path, path.name)})
    study.add_draft(forms()["questionnaire"], Choices({"data": [key]}))
    return study


def test_a_kept_study_is_open_in_one_place_at_a_time_and_may_be_moved(study, tmp_path):
    first, second = keeping.Keeper(), keeping.Keeper()
    first.keep(study, str(tmp_path / "kept"))
    study.edit("Wording of a", Edits({"a": {"text": "Half an emoji \ud83d"}}))
    keeping.save(study)
    with pytest.raises(SettingError, match="open in another psyloom"):
        second.open(tmp_path / "kept")
    first.close()
    opened = second.open((tmp_path / "kept").rename(tmp_path / "moved"))
    assert opened.edits == study.edits
    assert [upload.path.read_text() for upload in opened.uploads.values()] == ["a,b\n1,2\n"]
    opened.undo()
    assert opened.edits == Edits()


def test_a_folder_that_is_gone_is_reported_and_not_made_again(study, tmp_path):
    keeping.Keeper().keep(study, str(tmp_path / "drive" / "kept"))
    (tmp_path / "drive").rename(tmp_path / "unplugged")
    keeping.save(study)
    assert ("could not be saved" in study.trouble, (tmp_path / "drive").exists()) == (True, False)
    (tmp_path / "unplugged").rename(tmp_path / "drive")
    keeping.save(study)
    assert study.trouble == ""


def test_a_file_that_was_given_by_mistake_does_not_stay_in_the_folder(study, tmp_path):
    keeping.Keeper().keep(study, str(tmp_path / "kept"))
    next(iter(study.drafts.values())).choices = Choices({"seed": "1"})
    keeping.save(study)
    assert not list((tmp_path / "kept").rglob("a.csv"))
    assert (tmp_path / "a.csv").exists()


def test_nothing_is_listed_unless_it_was_kept(study, tmp_path):
    keeping.save(study)
    assert (keeping.kept_studies(), (tmp_path / "list").exists()) == ({}, False)
