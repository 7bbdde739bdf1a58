"""Fitting a `LinearClassifier`. Needs scikit-learn, which comes with the `models` extra."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from ragcore.encoders.linear import LinearClassifier, hashed, strength


def fit(
    examples: Sequence[tuple[Iterable[str], str]],
    path: Path,
    *,
    freedom: float = 30,
    least_count: int = 2,
    most: int | None = None,
) -> LinearClassifier:
    """From features and their label. `freedom` is the inverse of the penalty on weights. No chance is involved."""
    codes = [hashed(features) for features, _ in examples]
    sizes = [len(own) for own in codes]
    every, columns, counts = np.unique(np.concatenate(codes), return_inverse=True, return_counts=True)
    matrix = csr_matrix((np.repeat(list(map(strength, sizes)), sizes), columns, np.cumsum([0, *sizes])), dtype="f4")
    kept = counts >= least_count
    model = LogisticRegression(C=freedom, max_iter=200).fit(matrix[:, kept], [label for _, label in examples])
    weights, bias = model.coef_.T, model.intercept_
    if len(model.classes_) == 2:
        # Of two labels, scikit-learn gives only the second its weights.
        weights, bias = np.pad(weights, ((0, 0), (1, 0))), np.pad(bias, (1, 0))
    # The `most` features that tell the labels apart best, in the order of their codes.
    rows = np.sort(np.argsort(-np.ptp(weights, axis=1), kind="stable")[:most])
    tensors = {
        "features": every[kept][rows],
        "weights": weights[rows].astype("f2", order="C"),
        "bias": bias.astype("f4"),
    }
    save_file(tensors, path, {"labels": "\t".join(model.classes_)})
    return LinearClassifier(path)
