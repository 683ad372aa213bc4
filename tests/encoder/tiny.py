"""A tiny BERT with random weights, a slow reference for it, and a hub on loopback that serves it."""

import hashlib
import json
import string
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax

WIDTH, HEADS, LAYERS, LONGEST = 32, 4, 2, 24
THEMES = {
    "travel": "flight luggage airport delayed pilot ticket",
    "food": "soup salty waiter dinner menu dessert",
    "bank": "card payment refund account transfer balance",
}
REVISION = "a" * 40
UNSEEN = "suitcase"  # in no document, but to the model the same as "luggage"
MARKS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
LETTERS = [*string.ascii_lowercase, *string.digits]
VOCABULARY = [*MARKS, *" ".join(THEMES.values()).split(), UNSEEN, *LETTERS, *(f"##{x}" for x in LETTERS)]


def documents(n=90, seed=0):
    """Texts, and the theme of each."""
    random = np.random.default_rng(seed)
    labels = [list(THEMES)[i % 3] for i in range(n)]
    return [" ".join(random.choice(THEMES[x].split(), random.integers(4, 9))) for x in labels], labels


def write_model(folder, seed=0, pooling="mean_tokens", **config):
    random, weights = np.random.default_rng(seed), {}

    def add(name, *shape, scale=0.15):
        weights[name] = random.normal(0, scale, shape).astype(np.float32)

    def add_norm(name):
        add(f"{name}.LayerNorm.weight", WIDTH)
        add(f"{name}.LayerNorm.bias", WIDTH)
        weights[f"{name}.LayerNorm.weight"] += 1

    add("embeddings.word_embeddings.weight", len(VOCABULARY), WIDTH, scale=1)
    add("embeddings.position_embeddings.weight", 40, WIDTH)
    add("embeddings.token_type_embeddings.weight", 2, WIDTH)
    words = weights["embeddings.word_embeddings.weight"]
    words[VOCABULARY.index(UNSEEN)] = words[VOCABULARY.index("luggage")]
    add_norm("embeddings")
    square = [f"attention.{x}" for x in ("self.query", "self.key", "self.value", "output.dense")]
    shapes = dict.fromkeys(square, (WIDTH, WIDTH))
    shapes |= {"intermediate.dense": (2 * WIDTH, WIDTH), "output.dense": (WIDTH, 2 * WIDTH)}
    for layer in (f"encoder.layer.{i}" for i in range(LAYERS)):
        for name, shape in shapes.items():
            add(f"{layer}.{name}.weight", *shape)
            add(f"{layer}.{name}.bias", shape[0])
        add_norm(f"{layer}.attention.output")
        add_norm(f"{layer}.output")
    sizes = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    files = {
        "config.json": {"model_type": "bert", **sizes, **config},
        "sentence_bert_config.json": {"max_seq_length": LONGEST},
        "1_Pooling/config.json": {f"pooling_mode_{pooling}": True},
        "tokenizer.json": _tokenizer(),
    }
    (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content), encoding="utf-8")
    save_file(weights, folder / "model.safetensors")
    return folder


def _tokenizer():
    cleaning = {"clean_text": True, "handle_chinese_chars": True, "strip_accents": None, "lowercase": True}
    pieces = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "BertNormalizer", **cleaning},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {"type": "WordPiece", **pieces, "vocab": {x: i for i, x in enumerate(VOCABULARY)}},
    }


def reference(folder, text, first_position=0, bias=(0,) * HEADS):
    """(tokens, dimensions): BERT's last layer, in double precision, for a text of whole words."""
    weights = {name: x.astype(float) for name, x in load_file(folder / "model.safetensors").items()}

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        scaled = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return scaled * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    ids = [VOCABULARY.index(word) for word in ["[CLS]", *text.split(), "[SEP]"]]
    words, places, kinds = (
        weights[f"embeddings.{x}_embeddings.weight"] for x in ("word", "position", "token_type")
    )
    x = norm(words[ids] + places[first_position:][: len(ids)] + kinds[0], "embeddings")
    for layer in (f"encoder.layer.{i}" for i in range(LAYERS)):
        parts = [
            np.split(dense(x, f"{layer}.attention.self.{y}"), HEADS, 1) for y in ("query", "key", "value")
        ]
        heads = [
            softmax(q @ k.T / (WIDTH / HEADS) ** 0.5 + b, 1) @ v
            for q, k, v, b in zip(*parts, bias, strict=True)
        ]
        x = norm(x + dense(np.hstack(heads), f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        wide = dense(x, f"{layer}.intermediate.dense")
        x = norm(x + dense(wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output")
    return x


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        hub.requests.append((self.command, self.path, dict(self.headers)))
        name, _, rest = self.path[1:].partition("/resolve/")
        path = hub.folder / rest.partition("/")[2]
        problem = "RepoNotFound" if name == "no/such" else "" if path.is_file() else "EntryNotFound"
        content = b"" if problem else path.read_bytes()
        etag, start = hashlib.sha256(content).hexdigest(), int(self.headers.get("Range", "bytes=0-")[6:-1])
        if hub.busy and self.command == hub.busy[0]:
            problem, status = hub.busy.pop(0), 503
        else:
            status = 404 if problem else 206 if start else 200
        content = b"" if problem else content[start:]
        self.send_response(status)
        if not problem or (status == 404 and hub.names_errors):
            self.send_header("X-Error-Code" if problem else "ETag", problem or etag)
            self.send_header("X-Repo-Commit", REVISION)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        content = self.do_HEAD()
        if self.path.endswith("safetensors"):
            self.server.reached.set()
            self.server.flowing.wait(30)
            content = content[: self.server.cut_at]
            content = content[:-99] + bytes(99) if self.server.damages else content
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    """A hub with the model in `folder` under any name but no/such.

    Its weights wait while `flowing` is clear, and end after `cut_at` bytes, and are spoiled if it `damages`
    them. The next requests of the kinds in `busy` get a 503.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as hub:
        hub.folder, hub.requests, hub.cut_at = folder, [], None
        hub.busy, hub.names_errors, hub.damages = [], True, False
        hub.reached, hub.flowing = threading.Event(), threading.Event()
        hub.url = f"http://127.0.0.1:{hub.server_port}"
        hub.flowing.set()
        threading.Thread(target=hub.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.flowing.set()
            hub.shutdown()
