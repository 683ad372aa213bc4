"""Makes vectors_zh.npz, which tells found topics what Chinese words mean: python make_vectors_zh.py

A sentence model encodes the common words of jieba's dictionary. A ridge regression then gives each Chinese
token of that model a vector, such that a word's tokens add up to the word's vector.
"""

import json
import re

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from textviz.arrays import unit_rows
from textviz.models.encoder import bert, hub
from textviz.models.semantic.static import CHINESE_TABLE, pieces_in
from textviz.text.characters import fold
from textviz.text.wordlists import jieba_file

MODEL, N_DIMS = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 64
is_chinese = re.compile("[\u4e00-\u9fff]{1,4}").fullmatch

name, folder = hub.locate(MODEL)
tokens = {x[0].lstrip("▁") for x in json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]}
pieces = sorted(x for x in tokens if is_chinese(x) and fold(x, simplify=True) == x)
listed = pd.read_csv(jieba_file("dict.txt"), sep=" ", names=["word", "uses", "tag"])
common = listed.word[
    (listed.uses > 30) & ~listed.tag.str.match("nr|ns|nt|m|i")
]  # no names, numbers or idioms
words = sorted({*filter(is_chinese, common), *pieces})

model = bert.load(folder, name)
vectors = unit_rows(model.encode(model.tokens(words)[0]).astype(np.float32))
vectors -= vectors.mean(0)
axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :N_DIMS]
held = pieces_in(words, {piece: row for row, piece in enumerate(pieces)})
held = held.multiply(np.array([[len(word) ** -0.5] for word in words])).tocsr()
table = Ridge(0.3, fit_intercept=False, solver="sparse_cg").fit(held, unit_rows(vectors @ axes)).coef_.T
np.savez_compressed(
    CHINESE_TABLE, pieces=pieces, table=np.rint(table * 127 / np.abs(table).max()).astype(np.int8)
)
