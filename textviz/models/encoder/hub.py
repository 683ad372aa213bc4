"""Where sentence models come from: the Hugging Face hub or a folder.

Only `locate` downloads, or reads a folder that it is told of. A project holds a model's digest and never its
place, and `remembered` knows only the places that this user has named. So a project that somebody sent can
do neither.
"""

import hashlib
import os
import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from textviz import progress
from textviz.arrays import sample
from textviz.errors import TextvizError
from textviz.files import data_folder, write_file
from textviz.ingest.cells import is_non_answer
from textviz.text.languages import detect

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MEGABYTES = {ENGLISH: 91, MULTILINGUAL: 480}
# The revision of each, and the digest of its files.
PINNED = {
    ENGLISH: ("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "5508a3683e626e292dac3888fa581316"),
    MULTILINGUAL: ("e8f8c211226b894fcb81acc59f3b34ba3efd5f42", "791e5159fb2d0873412b32e62cc51c1c"),
}
HUB = "https://huggingface.co"
# Data only: no code and no pickles.
CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
MODULES, LENGTH, POOLING = "modules.json", "sentence_bert_config.json", "1_Pooling/config.json"
PROMPTS, TOKENIZER_CONFIG = "config_sentence_transformers.json", "tokenizer_config.json"
FILES = (CONFIG, MODULES, LENGTH, POOLING, TOKENIZER, WEIGHTS)
REQUIRED = (CONFIG, TOKENIZER, WEIGHTS)
_ATTEMPTS = 4  # for a file, where the hub is busy or the file arrives damaged
_CHUNK = 64 * 1024  # bytes; a download resumes after its last whole chunk
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_OTHER_SHARE = 0.02  # of the texts; with more in other scripts, the English model will not do


def suitable(texts: Sequence[str]) -> str:
    """The name of the model that "auto" means for `texts`."""
    some = [texts[row][:300] for row in sample(np.arange(len(texts)), 1000)]
    some = [text for text in some if not is_non_answer(text)]
    is_english = sum(map(_is_other_script, some)) <= _OTHER_SHARE * len(some) and detect(some) in ([], ["en"])
    return ENGLISH if is_english else MULTILINGUAL


def _is_other_script(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    return sum(letter > "\u024f" for letter in letters) > len(letters) / 5  # Latin letters end there


def _client() -> Any:
    """huggingface_hub without telemetry, and without Xet, whose downloads cannot be cancelled."""
    import huggingface_hub
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_XET = True
    constants.DOWNLOAD_CHUNK_SIZE = _CHUNK
    return huggingface_hub


def _wanted(name: str) -> tuple[str, tuple[str, ...]]:
    """The revision and the files. The pinned models have no prompt, and state their length."""
    return (PINNED[name][0], FILES) if name in PINNED else ("main", (PROMPTS, TOKENIZER_CONFIG, *FILES))


def _absence_mark(folder: Path, file: str) -> Path:
    """Where the hub's cache records that the model in `folder` has no such file."""
    return folder.parents[1] / ".no_exist" / folder.name / file


def downloaded(name: str) -> Path | None:
    """The folder of the hub's model `name`, if all of it is on this computer. It asks nothing of the hub.

    Another tool may have fetched only the weights.
    """
    revision, files = _wanted(name)
    weights = _client().try_to_load_from_cache(name, WEIGHTS, revision=revision)
    if not isinstance(weights, str):
        return None
    folder = Path(weights).parent
    lacking = [file for file in files if not (folder / file).is_file()]
    return folder if all(x not in REQUIRED and _absence_mark(folder, x).exists() for x in lacking) else None


def locate(model: str | os.PathLike[str], mirror: str | None = None) -> tuple[str, Path]:
    """The name to show and the folder of `model`, which is a folder or a hub name to download if need be."""
    given = os.fspath(model)
    with suppress(OSError, RuntimeError, ValueError):  # it cannot be a path
        if given and (folder := Path(given).expanduser().resolve()).is_dir():
            return folder.name, folder
    if not isinstance(model, str) or not _HUB_NAME.fullmatch(given) or re.search(r"\.\.|--|[.-]$", given):
        raise TextvizError("encoder.not_found", name=given)
    return given, downloaded(given) or _download(given, mirror)


def _download(name: str, mirror: str | None) -> Path:
    """On a thread of its own, so that Cancel answers at once however slow the line is."""
    if mirror and not re.match(r"https?://[^/\s]+", mirror):
        raise TextvizError("encoder.bad_mirror", mirror=mirror)
    client, transfer = _client(), _Transfer(name, mirror)
    threading.Thread(target=transfer.run, daemon=True).start()
    try:
        while wait([transfer.folder], 0.1).not_done:
            progress.report(transfer.fraction)
    finally:
        transfer.is_wanted = False
    place = transfer.endpoint
    try:
        return transfer.folder.result()
    except client.errors.RepositoryNotFoundError as error:
        raise TextvizError("encoder.not_on_hub", name=name, hub=place) from error
    except TextvizError:
        raise
    except Exception as error:  # the client raises its own errors, those of its HTTP library, and OSError
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:200] or type(error).__name__
        raise TextvizError("encoder.download_failed", name=name, hub=place, cause=cause) from error


class _Transfer:
    """One download. The client keeps a file only when it is whole."""

    def __init__(self, name: str, mirror: str | None) -> None:
        self.name, self.endpoint = name, (mirror or _client().constants.ENDPOINT).rstrip("/")
        self.token = None if self.endpoint == HUB else False  # the user's token is for the hub alone
        self.revision, self.files = _wanted(name)
        self.fraction, self.is_wanted = 0.0, True
        self.folder: Future[Path] = Future()

    def run(self) -> None:
        try:
            paths = {file: self._fetch(file) for file in self.files}
            folder = Path(paths[WEIGHTS]).parent
            for file in (file for file, path in paths.items() if not path):
                write_file(_absence_mark(folder, file), "")
            self.folder.set_result(folder)
        except BaseException as error:
            self.folder.set_exception(error)

    def _fetch(self, file: str, attempt: int = 1) -> str:
        """The file's path, or "" if the model can do without it and has none."""
        client = _client()
        if not self.is_wanted:
            raise progress.Cancelled
        place = {"revision": self.revision, "endpoint": self.endpoint}
        try:
            # Asked first, since a download would try for a minute to reach a hub that is not there.
            address = client.hf_hub_url(self.name, file, **place)
            etag = client.get_hf_file_metadata(address, token=self.token, endpoint=self.endpoint).etag
            path = client.hf_hub_download(
                self.name, file, token=self.token, tqdm_class=self._bar(file), **place
            )
        except client.errors.HfHubHTTPError as error:
            status = error.response.status_code
            if status == 404 and not isinstance(error, client.errors.RepositoryNotFoundError):
                if file in REQUIRED:
                    raise TextvizError("encoder.lacks_file", name=self.name, file=file) from error
                return ""
            if attempt == _ATTEMPTS or (status < 500 and status != 429):
                raise
        else:
            if not re.fullmatch("[0-9a-f]{64}", etag) or sha256(Path(path)).hex() == etag:
                return str(path)
            Path(path).resolve().unlink()
            Path(path).unlink(missing_ok=True)
            if attempt == _ATTEMPTS:
                raise OSError(f"{file} does not have the checksum that the hub gives")
        time.sleep(attempt)
        return self._fetch(file, attempt + 1)

    def _bar(self, file: str) -> type:
        """The client reports its progress to a class like tqdm, which is also where it can be stopped."""
        from tqdm import tqdm

        transfer = self

        class Bar(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(total=options.get("total"), disable=True)
                self.received = self.restarts = 0

            def update(self, n: int = 1) -> None:
                if not transfer.is_wanted:
                    raise progress.Cancelled
                self.received, self.restarts = self.received + n, self.restarts + (n < 0)
                if self.restarts == _ATTEMPTS:
                    raise OSError("the line keeps dropping, and the server cannot resume")
                if file == WEIGHTS and self.total:
                    transfer.fraction = max(transfer.fraction, self.received / self.total)

        return Bar


def sha256(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _pointer(digest: str) -> Path:
    return data_folder() / "models" / f"{digest}.txt"


def remember(digest: str, folder: Path) -> None:
    """Notes where a model that the user asked for is, so that their projects find it again."""
    if remembered(digest) != folder:
        write_file(_pointer(digest), str(folder))


def remembered(digest: str) -> Path | None:
    """The folder of the model with this digest, if this user has used it and it is still there."""
    if re.fullmatch("[0-9a-f]{32}", digest):
        with suppress(OSError):
            folder = Path(_pointer(digest).read_text(encoding="utf-8"))
            if (folder / WEIGHTS).is_file():
                return folder
    return None
