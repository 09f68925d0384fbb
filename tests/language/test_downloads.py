import huggingface_hub
import pytest
from rattler import Gateway, package_streaming
from rattler.exceptions import GatewayError

from psyloom.cli import main
from psyloom.downloads import ENGLISH_ENCODER, fetch_model
from psyloom.errors import ModelUnavailableError, SettingError
from psyloom.language import word_network
from psyloom.questionnaire import analyse


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PSYLOOM_CACHE", str(tmp_path))
    return tmp_path


@pytest.fixture
def offline(monkeypatch):
    def refuse(*given, **named):
        raise GatewayError("no route")

    monkeypatch.setattr(Gateway, "query", refuse)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_the_first_use_is_announced_and_the_second_needs_no_network(cache, request, capsys):
    said = []
    folder = fetch_model("en_core_web_sm", progress=lambda step, done, total: said.append(step))
    assert "Fetching the spaCy pipeline en_core_web_sm" in said[0]
    request.getfixturevalue("offline")
    network = word_network({"a": "Dogs bark."}, language="en", pipeline="en_core_web_sm")
    assert network.pipeline.startswith("en_core_web_sm 3.8")
    with pytest.raises(SystemExit, match="0"):
        main(["models", "fetch", "en_core_web_sm"])
    assert str(folder) in capsys.readouterr().out


def test_a_wrong_checksum_leaves_nothing(cache, monkeypatch):
    download = package_streaming.download_and_extract

    async def damaged(*given):
        checksum, md5 = await download(*given)
        return checksum[::-1], md5

    monkeypatch.setattr(package_streaming, "download_and_extract", damaged)
    with pytest.raises(ModelUnavailableError, match="checksum is wrong"):
        fetch_model("en_core_web_sm")
    assert not files_in(cache)


@pytest.mark.parametrize("name", ["en_core_web_md", ENGLISH_ENCODER])
def test_with_no_network_the_error_names_the_command(cache, offline, name):
    with pytest.raises(ModelUnavailableError, match=f"psyloom models fetch {name}"):
        fetch_model(name)
    assert not files_in(cache)


def test_a_missing_encoder_costs_only_what_needs_it(demo, request):
    pipeline = str(fetch_model("en_core_web_md"))
    request.getfixturevalue("cache"), request.getfixturevalue("offline")
    result = analyse(*demo, bootstrap=0, pipeline=pipeline)
    assert result.overlap is None
    assert len(result.loadings.significant) >= 3
    assert any("psyloom models fetch" in note for note in result.notes)


def test_a_name_cannot_lead_out_of_the_cache():
    with pytest.raises(SettingError):
        fetch_model("../../elsewhere")
