"""The baseline: BM25 on characters and character pairs, citing its top three passages of the same library.

python eval/score.py --tcm "python eval/bm25.py" --sets eval/heldout lay study tasks topics
"""

import json
import sys
from pathlib import Path

from ragcore import Library
from ragcore.store.words import TEXT
from ragcore.text import bigrams, key, simplify

CITED, LISTED = 3, 5


def reply(question, snapshot):
    grams = {(TEXT, gram): 1.0 for gram in (*key(question), *bigrams(key(question)))}
    found = [
        {"n": n, "book": passage.book.title, "section": passage.heading, "quote": simplify(passage.text)}
        for n, passage in enumerate(snapshot.passages(snapshot.words.ranked(grams, (), LISTED)), 1)
    ]
    return {
        "answer": "\n".join(citation["quote"] for citation in found[:CITED]),
        "citations": found[:CITED],
        "passages": [{"text": citation["quote"]} for citation in found],
    }


if __name__ == "__main__":
    with Library(offline=True).open() as snapshot:
        for line in Path(sys.argv[-1]).read_text("utf-8").splitlines():
            print(json.dumps(reply(json.loads(line)["question"], snapshot), ensure_ascii=False))
