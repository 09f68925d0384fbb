"""From a language, a model's name or a saved model's record to the encoder."""

import hashlib
from functools import lru_cache, partial
from importlib.util import find_spec
from pathlib import Path

from psyloom.doors import option
from psyloom.downloads import (
    ENGLISH_ENCODER,
    MULTILINGUAL_ENCODER,
    EncoderId,
    fetch_from_hub,
    fetch_model,
    file_checksum,
    pinned_encoder,
)
from psyloom.errors import ModelUnavailableError, SettingError
from psyloom.language.encoders.encoder import Encoder
from psyloom.language.encoders.minilm import MiniLM
from psyloom.language.encoders.registry import ENGLISH_ENCODERS, QUANTISED_ENCODER, card_of, registered_name
from psyloom.language.encoders.transformer import Transformer
from psyloom.language.rules import Language, get_language
from psyloom.progress import Progress, silent

_FINGERPRINT = "sha256:"  # how the revision of a folder begins
_MODEL_SUFFIXES = {".json", ".txt", ".model", ".codes", ".safetensors", ".bin"}


def load_encoder(
    language: Language | str = "en", *, encoder_model: str | None = None, progress: Progress = silent
) -> Encoder:
    """Load a sentence encoder. One that is not on this machine is fetched, and announced.

    Parameters
    ----------
    language
        It chooses the default model. The English one is never applied to another language.
    encoder_model
        A sentence-transformers model, by its name on the hub or its folder. All but the default for English
        need the `multilingual` extra.
    progress
        It is told of a download.

    Examples
    --------
    >>> from psyloom.language import load_encoder
    >>> encoder = load_encoder("en")
    >>> encoder.encode(["I sleep badly.", "I am tired."]).shape == (2, encoder.dimensions)
    True
    """
    rules = get_language(language) if isinstance(language, str) else language
    if encoder_model is None:
        if rules.code != "en":
            _require_extra(f"Text in {rules.name} needs the multilingual sentence encoder, which is")
        return _load(ENGLISH_ENCODER if rules.code == "en" else MULTILINGUAL_ENCODER, None, progress)
    source = _source(encoder_model)
    if source in ENGLISH_ENCODERS and rules.code != "en":
        raise SettingError(
            f"{card_of(ENGLISH_ENCODER).title} reads only English. For {rules.name}, name a multilingual "
            f"model, or leave out {option('encoder_model')}."
        )
    return _load(source, None, progress)


def load_encoder_for_posts(
    language: Language | str = "en", *, encoder_model: str | None = None, progress: Progress = silent
) -> Encoder:
    """As `load_encoder`, but English is by default read in 8 bits, which costs themes and classes little."""
    if (
        encoder_model is None
        and (get_language(language) if isinstance(language, str) else language).code == "en"
    ):
        encoder_model = QUANTISED_ENCODER
    return load_encoder(language, encoder_model=encoder_model, progress=progress)


def load_same_encoder(
    recorded: EncoderId, *, encoder_model: str | None = None, progress: Progress = silent
) -> Encoder:
    """Load the encoder that a model was fitted with. An `encoder_model` that is another one is refused.

    Another encoder's vectors mean something else, even where they are of the same length.
    """
    was_folder = recorded.revision.startswith(_FINGERPRINT)
    source = recorded.name if encoder_model is None else _source(encoder_model)
    if was_folder:
        is_same = isinstance(source, Path) and _fingerprint(source) == recorded.revision
    else:
        is_same = source == recorded.name and _pinned(recorded.name) in (None, recorded)
    if is_same:
        return _load(source, recorded.revision, progress)
    if was_folder:
        advice = f"Name its folder, with the files as they were, in {option('encoder_model')}."
    elif source == recorded.name:
        advice = "This psyloom has another revision. Use the psyloom that made the model, or train it again."
    else:
        advice = f"Leave out {option('encoder_model')}, or train a model with that encoder."
    raise SettingError(
        f"The model was made with the sentence encoder {card_of(recorded.name).title} (revision "
        f"{recorded.revision[:19]}), and works with no other. {advice}"
    )


def find_encoder(encoder_model: str, *, progress: Progress = silent) -> Path:
    """A model's folder, without loading it. One that is absent is fetched."""
    return _locate(_source(encoder_model), None, progress)[1]


def _source(encoder_model: str) -> str | Path:
    """A folder, or a full name on the hub."""
    name = str(encoder_model)
    folder = Path(name).expanduser()
    if name and (folder / "modules.json").is_file():
        return folder.resolve()
    if known := registered_name(name):
        return known
    if not name or folder.exists():
        raise SettingError(
            f"{name!r} is not the folder of a sentence-transformers model, which holds a modules.json. Give "
            f"{option('encoder_model')} such a folder, or a name such as all-mpnet-base-v2."
        )
    return name if "/" in name or "\\" in name else f"sentence-transformers/{name}"


def _made_from(name: str) -> str:
    return ENGLISH_ENCODER if name == QUANTISED_ENCODER else name


def _pinned(name: str) -> EncoderId | None:
    pinned = pinned_encoder(_made_from(name))
    return pinned and pinned._replace(name=name)


def is_same_model(first: EncoderId, second: EncoderId) -> bool:
    """Whether they differ at most in their precision."""
    return (_made_from(first.name), first.revision) == (_made_from(second.name), second.revision)


def _locate(source: str | Path, revision: str | None, progress: Progress) -> tuple[EncoderId, Path]:
    if isinstance(source, Path):
        return EncoderId(source.name, _fingerprint(source)), source
    if pinned := _pinned(source):
        return pinned, fetch_model(_made_from(source), progress=progress)
    folder = fetch_from_hub(source, revision, progress)
    return EncoderId(source, folder.name), folder


def _load(source: str | Path, revision: str | None, progress: Progress) -> Encoder:
    if source not in ENGLISH_ENCODERS:
        name = source.name if isinstance(source, Path) else card_of(source).title
        _require_extra(f"The sentence encoder {name} needs sentence-transformers, which is")
    return _open(*_locate(source, revision, progress))


@lru_cache(maxsize=2)  # themes use the chosen encoder beside the default one
def _open(identity: EncoderId, folder: Path) -> Encoder:
    encoder = (MiniLM if identity.name in ENGLISH_ENCODERS else Transformer)(identity, folder)
    own_folder = str(folder) if identity.revision.startswith(_FINGERPRINT) else None
    encoder.reload = partial(load_same_encoder, identity, encoder_model=own_folder)
    return encoder


def _require_extra(opening: str) -> None:
    if find_spec("sentence_transformers") is None:
        raise ModelUnavailableError(
            f"{opening} an extra because it brings PyTorch. Install psyloom with it: "
            'pip install ".[multilingual]" in the project\'s folder.'
        )


def _fingerprint(folder: Path) -> str:
    """Of the files that make the model, so that it may be moved, and its README edited."""
    files = {
        path.relative_to(folder).as_posix(): path
        for pattern in ("[!.]*", "[0-9]*_*/[!.]*")
        for path in folder.glob(pattern)
        if path.suffix in _MODEL_SUFFIXES and path.is_file()
    }
    listing = "".join(f"{name} {file_checksum(files[name])}\n" for name in sorted(files))
    return _FINGERPRINT + hashlib.sha256(listing.encode()).hexdigest()
