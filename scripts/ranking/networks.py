"""Several small networks, trained apart and then averaged into one that `Scorer` reads. That steadies them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from ragcore.search.sentences import Floats

SEED = 0


class Networks:
    def __init__(self, sample: Floats, count: int, hidden: int, offset: float = -6.0) -> None:
        torch.manual_seed(SEED)
        self._centre, self._spread = sample.mean(axis=0), sample.std(axis=0) + 0.1
        self._hidden = torch.nn.Linear(sample.shape[1], count * hidden)
        self._output = (torch.randn(count, hidden) / hidden).requires_grad_()
        self._offset = torch.full((count,), offset, requires_grad=True)

    def scaled(self, values: Floats) -> Any:
        return torch.from_numpy((values - self._centre) / self._spread)

    def __call__(self, scaled: Any) -> Any:
        """A column for each network."""
        hidden = torch.tanh(self._hidden(scaled)).view(len(scaled), *self._output.shape)
        return (hidden * self._output).sum(2) + self._offset

    def fit(
        self, loss: Callable[[list[int]], Any], examples: int, epochs: int, batch: int, rate: float, decay: float
    ) -> None:
        """`loss` takes the numbers of a batch of examples."""
        optimizer = torch.optim.AdamW([self._hidden.weight, self._output], rate, weight_decay=decay)
        optimizer.add_param_group({"params": [self._hidden.bias, self._offset], "weight_decay": 0})
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=epochs * -(-examples // batch))
        for _ in range(epochs):
            for chosen in torch.randperm(examples).split(batch):
                optimizer.zero_grad()
                loss(chosen.tolist()).backward()
                optimizer.step()
                schedule.step()

    def averaged(self) -> dict[str, Any]:
        hidden = np.ascontiguousarray(self._hidden.weight.detach().numpy().T / self._spread[:, None])
        return {
            "hidden": hidden,
            "bias": self._hidden.bias.detach().numpy() - self._centre @ hidden,
            "output": self._output.detach().numpy().ravel() / len(self._output),
            "offset": self._offset.detach().numpy().mean(keepdims=True),
        }
