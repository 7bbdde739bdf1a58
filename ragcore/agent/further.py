"""The policy for 还有吗: the best passages that have not been quoted yet."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..answers import passages
from ..answers.draft import Draft
from ..search.rank import Hit
from .context import Context
from .extractive import ExtractivePolicy
from .gates import usefulness
from .policy import Call, Decision


class FurtherPolicy(ExtractivePolicy):
    """It calls no fact tool, which would only say the same again."""

    def decide(self, context: Context, observations: Sequence[str]) -> Decision:
        if context.evidence.searches:
            return Decision("可以作答了")
        search = Call("searchClassicChunks", {"query": context.intent.question})
        return Decision("找前面没有引过的段落", (search, Call("rerank", {})))

    def select(self, context: Context, hits: Sequence[Hit]) -> list[Hit]:
        return super().select(context, [hit for hit in hits if hit.passage.id not in context.earlier.shown])

    def compose(self, context: Context, hits: Sequence[Hit]) -> Draft:
        draft = passages.best_passages(context.intent, hits, context.snapshot)
        draft = usefulness.with_fit(draft, context.intent, hits, context.snapshot, of_facts=False)
        return replace(draft, summary=f"以下各段前面没有引过。{draft.summary}") if draft.claims else draft
