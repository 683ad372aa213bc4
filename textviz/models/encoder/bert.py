"""A sentence model read from its folder, as sentence-transformers lays it out: texts in, vectors out."""

import hashlib
import json
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from textviz import progress, threads
from textviz.arrays import unit_rows
from textviz.checks import require_memory
from textviz.errors import TextvizError
from textviz.models.encoder import graph, hub
from textviz.text import clean

Tokens = list[np.ndarray]  # each text's token ids; none for a blank text

# The kinds of model that share BERT's layers, and the place of a text's first token in each.
_FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2, "mpnet": 2}
# Older models, MPNet, and those saved with a head for some task have other names for the same weights.
_RENAMED = {
    r"^(bert|roberta|mpnet)\.": "",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
    r"attn\.q": "self.query",
    r"attn\.k": "self.key",
    r"attn\.v": "self.value",
    r"attn\.o": "output.dense",
    r"attention\.LayerNorm": "attention.output.LayerNorm",
}
_MODULES = {"Transformer", "Pooling", "Normalize"}
_POOLINGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
_BATCH_TOKENS = 256  # a batch's layers then stay in the processor's cache
_TEXTS_A_STEP = 5000
_CHARACTERS_A_TOKEN = 40  # at most, with markup; no more of a long text is looked at
_NOISE = re.compile(rf"https?://[!-~]+|[{clean.SKIP}{clean.TAIL}\ud800-\udfff]")


def readable(text: str) -> str:
    """`text` without markup, links and @names, which would group posts by whom they address."""
    text = clean.clean(text)
    if "@" in text:
        for start, _, end in reversed(list(clean.mentions(text))):
            text = f"{text[:start]} {text[end:]}"
    return " ".join(_NOISE.sub("", text).split())


def _json(path: Path, default: Any) -> Any:
    return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else default


def _pooling(folder: Path) -> str:
    settings = _json(folder / hub.POOLING, {"pooling_mode": "mean"})
    chosen = [_POOLINGS.get(key, key) for key, on in settings.items() if key.startswith("pooling_") and on]
    return str(settings.get("pooling_mode") or "+".join(chosen))


def _prompt(folder: Path, names: str) -> str | None:
    """What stands before each text. None if it is not known, or differs between queries and documents.

    E5 models declare none, but want "query: " wherever texts are compared with each other.
    """
    declared = _json(folder / hub.PROMPTS, {})
    prompts = declared.get("prompts") or {}
    if default := declared.get("default_prompt_name"):
        return str(prompts[default])
    if prompts.get("query") == "query: " or re.search(r"(?i)(?<![a-z\d])e5(?![a-z\d])", names):
        return None if "instruct" in names.lower() else "query: "
    return None if any(prompts.get(role) for role in ("document", "passage", "corpus")) else ""


def _unsupported(folder: Path, config: dict[str, Any], prompt: str | None) -> list[str]:
    """What the model has that would make our vectors differ from its makers'."""
    modules = [module["type"].rpartition(".")[2] for module in _json(folder / hub.MODULES, [])]
    found = [
        (config["model_type"], _FIRST_POSITION),
        (config.get("hidden_act", "gelu"), ["gelu"]),
        (config.get("position_embedding_type", "absolute"), ["absolute"]),
        (_pooling(folder), _POOLINGS.values()),
        *((module, _MODULES) for module in modules),
    ]
    is_pooled = _json(folder / hub.POOLING, {}).get("include_prompt", True)
    has_other_prompt = prompt is None or (prompt and not is_pooled)
    return [part for part, known in found if part not in known] + (["prompts"] if has_other_prompt else [])


class Bert:
    """`digest` names the model by its content, and `max_tokens` is how much of a text it reads."""

    def __init__(self, folder: Path, name: str) -> None:
        from safetensors import safe_open
        from tokenizers import Tokenizer, Truncation

        config = _json(folder / hub.CONFIG, {})
        prompt = _prompt(folder, f"{name} {config.get('_name_or_path', '')}")
        if parts := _unsupported(folder, config, prompt):
            raise TextvizError("encoder.unsupported", name=name, part=str(parts[0])[:60])
        require_memory(2 * (folder / hub.WEIGHTS).stat().st_size, "encoder.memory")
        with safe_open(folder / hub.WEIGHTS, "numpy") as file:
            stored = {_usual_name(key): key for key in file.keys()}  # noqa: SIM118  it is no dict

            def weight(key: str) -> np.ndarray:
                progress.report(0)
                return file.get_tensor(stored[key]).astype(np.float32, copy=False)

            self._layers = graph.layers(weight, config)
            self.token_vectors = weight("embeddings.word_embeddings.weight")
            places = weight("embeddings.position_embeddings.weight")[_FIRST_POSITION[config["model_type"]] :]
            kinds = "embeddings.token_type_embeddings.weight"
            self._places = places + weight(kinds)[0] if kinds in stored else places
        length = _json(folder / hub.LENGTH, {})
        stated = min(length.get("max_seq_length") or len(places), len(places))
        # Newer models state their length only as their tokenizer's.
        of_tokenizer = _json(folder / hub.TOKENIZER_CONFIG, {}).get("model_max_length") or stated
        self.max_tokens = stated if length.get("max_seq_length") else int(min(of_tokenizer, stated))
        self._prompt = prompt or ""
        self._is_lower_case, self._pooling = bool(length.get("do_lower_case")), _pooling(folder)
        tokenizer = Tokenizer.from_file(str(folder / hub.TOKENIZER))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=self.max_tokens + 1)
        self._tokenizer = tokenizer.compile()
        self._n_marks = len(self._tokenizer.encode(""))  # such as [CLS] and [SEP]
        if self._tokenizer.get_vocab_size() > len(self.token_vectors):
            raise ValueError(f"{hub.TOKENIZER} belongs to another model")
        self.n_dims = self.token_vectors.shape[1]
        self.work_a_token = config["num_hidden_layers"] * self.n_dims**2
        reading = self._prompt + (str(self.max_tokens) if self.max_tokens != stated else "")
        self.digest = hashlib.sha256(
            b"".join([*map(hub.sha256, _files(folder)), reading.encode()])
        ).hexdigest()[:32]
        if name in hub.PINNED and self.digest != hub.PINNED[name][1]:
            raise ValueError("its files are not the published ones")

    def tokens(self, texts: Sequence[str]) -> tuple[Tokens, np.ndarray]:
        """Each text's tokens, as far as the model reads, and whether it has more."""
        found: Tokens = []
        longest = _CHARACTERS_A_TOKEN * self.max_tokens
        cut = np.array([len(text) > longest for text in texts], bool)
        for some in threads.slices(len(texts), _TEXTS_A_STEP):
            progress.report(some.start / len(texts))
            plain = [readable(text[:longest]) for text in texts[some]]
            plain = [text and self._prompt + text for text in plain]
            if self._is_lower_case:
                plain = [text.lower() for text in plain]
            for encoding in self._tokenizer.encode_batch(plain):
                ids = encoding.ids if len(encoding) > self._n_marks else []
                if len(ids) > self.max_tokens:
                    cut[len(found)] = True
                    del ids[-2]  # the last one marks the end
                found.append(np.array(ids, np.int32))
        return found, cut

    def encode(self, tokens: Tokens) -> np.ndarray:
        """(texts, dimensions), each of length 1, or zero for a blank text."""
        lengths = np.array([len(ids) for ids in tokens], int)
        batches = []
        for length in np.unique(lengths[lengths > 0]).tolist():
            rows = np.flatnonzero(lengths == length)
            batches += [rows[some] for some in threads.slices(len(rows), max(1, _BATCH_TOKENS // length))]

        def pooled(rows: np.ndarray) -> np.ndarray:
            ids = np.array([tokens[row] for row in rows])
            last = self._layers(self.token_vectors[ids] + self._places[: ids.shape[1]])
            return unit_rows(last[:, 0] if self._pooling == "cls" else last.mean(1))

        vectors = np.zeros((len(tokens), self.n_dims), np.float32)
        for rows, found in zip(batches, threads.in_turns(pooled, batches), strict=True):
            vectors[rows] = found
        return vectors


def _usual_name(key: str) -> str:
    for pattern, usual in _RENAMED.items():
        key = re.sub(pattern, usual, key)
    return key


def _files(folder: Path) -> list[Path]:
    return [folder / name for name in hub.FILES if (folder / name).is_file()]


def load(folder: Path, name: str) -> Bert:
    """The model in `folder`, which messages call `name`. The last one stays in memory."""
    for file in hub.REQUIRED:
        if not (folder / file).is_file():
            raise TextvizError("encoder.lacks_file", name=name, file=file)
    return _loaded(folder, name, tuple(path.stat().st_mtime_ns for path in _files(folder)))


@lru_cache(maxsize=1)
def _loaded(folder: Path, name: str, changed: tuple[int, ...]) -> Bert:
    try:
        model = Bert(folder, name)
        model.encode([np.zeros(2, np.int32)])  # weights of the wrong shapes show only in use
    except (TextvizError, ImportError):
        raise
    except Exception as error:  # safetensors and onnxruntime raise errors of their own
        cause = str(error).partition("\n")[0][:200]
        raise TextvizError("encoder.damaged", name=name, folder=str(folder), cause=cause) from error
    return model
