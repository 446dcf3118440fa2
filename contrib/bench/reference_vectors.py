#!/usr/bin/env python3
"""Print tests/fixtures/reference-vectors.jsonl from a copy of the model's hub repository.

Needs `pip install 'tokenizers<0.23' onnxruntime`. Usage: reference_vectors.py TOKENIZER_JSON MODEL_ONNX
"""

import importlib
import json
import sys

EMBEDDED = ["Keep the ledger in PostgreSQL.", "Why does maxRetryCount=3 fail on the café's HTTP/2 API?", "数据库连接池"]
TOKENIZED = [
    "",
    "İstanbul, STRAẞE, Ångström and naïve e\u0301tudes; ΟΔΟΣ Привет 한국어 ひらがな ガギグ",
    "tab\tnul\x00bell\x07nel\x85nbsp\xa0zero\u200bwidth soft\xadhyphen \ufffd private\ue000use line\u2028break",
    "“curly” — dashes… «guillemets» ¿qué? $5 ^_^ ~/a|b <tag> ©®°±€ 🙂 ｆｕｌｌ ﬁne ½",
    "unaffordableness " + "x" * 100 + " " + "y" * 101 + " a🙂b 3f786850e387550fdab8",
]


def main() -> None:
    tokenizer = importlib.import_module("tokenizers").Tokenizer.from_file(sys.argv[1])
    tokenizer.no_padding()
    tokenizer.no_truncation()
    session = importlib.import_module("onnxruntime").InferenceSession(sys.argv[2])
    for text in EMBEDDED + TOKENIZED:
        ids, vector = tokenizer.encode(text).ids, []
        if text in EMBEDDED:
            inputs = {"input_ids": [ids], "attention_mask": [[1] * len(ids)], "token_type_ids": [[0] * len(ids)]}
            mean = session.run(None, inputs)[0][0].mean(0)
            vector = [round(float(value), 3) for value in mean / (mean @ mean) ** 0.5]
        print(json.dumps([text, ids[1:-1], vector], separators=(",", ":")))


if __name__ == "__main__":
    main()
