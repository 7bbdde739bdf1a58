"""Fit the weights that choose the books' statements on a complaint. Needs the `models` extra and the default library.

python -m scripts.complaints.accounts
"""

import json
from collections.abc import Iterator
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score

from ragcore import Library
from ragcore.knowledge.cases.accounts import WEIGHTS, statements_on
from ragcore.question.understand import understand
from ragcore.store import Snapshot
from ragcore.text import key

_OPENING = 12


def labelled(snapshot: Snapshot) -> Iterator[tuple[str, dict[str, float], bool]]:
    for line in Path(__file__).with_name("statements.txt").read_text("utf-8").splitlines()[1:]:
        complaint, good, poor = line.split("|")
        labels = dict.fromkeys(good.split(), True) | dict.fromkeys(poor.split(), False)
        intent = understand(f"{complaint}怎么办", snapshot)
        for statement in statements_on(intent.topics[0], intent, snapshot, ()):
            opening = key(statement.passage.text[slice(*statement.span)])[:_OPENING]
            if opening in labels:
                yield complaint, statement.features, labels.pop(opening)


def main() -> None:
    with Library(offline=True).open() as snapshot:
        complaints, features, labels = zip(*labelled(snapshot), strict=True)
    columns, model = DictVectorizer(), LogisticRegression(fit_intercept=False, max_iter=500)
    matrix = columns.fit_transform(features)
    areas = cross_val_score(model, matrix, labels, groups=complaints, cv=GroupKFold(8), scoring="roc_auc")
    print(f"{len(labels)} statements; area under the ROC curve on complaints left out: {areas.mean():.3f}")
    fitted = model.fit(matrix, labels).coef_[0].round(2).tolist()
    WEIGHTS.write_text(json.dumps(dict(zip(columns.feature_names_, fitted, strict=True)), indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
