"""Options that several commands share."""

from typing import Annotated

import typer


def _complete_book(incomplete: str) -> list[str]:
    from ragcore import Library

    return [stored.book.title for stored in Library().books() if stored.book.title.startswith(incomplete)]


Json = Annotated[bool, typer.Option("--json", help="输出一行 JSON")]
Batch = Annotated[str | None, typer.Option(metavar="FILE", help="每行一条，逐条处理；- 表示标准输入")]
Books = Annotated[
    list[str] | None,
    typer.Option(
        "--book", "-b", metavar="书名", help="只查这部书（简称、作者亦可），可重复", autocompletion=_complete_book
    ),
]
Dynasty = Annotated[str | None, typer.Option(metavar="朝代", help="只限这个朝代的书")]
Genre = Annotated[
    str | None, typer.Option(metavar="类别", help="只限一类书：医论 临证 本草 方书 针灸 诊法 医案 注释 歌诀 养生")
]
Author = Annotated[str | None, typer.Option(metavar="作者", help="只限此人的书（字、号亦可）")]
Years = Annotated[str | None, typer.Option(metavar="起-止", help="只限这些年间写成的书：1600-1700、1644-、-1279")]
Select = Annotated[str | None, typer.Option(metavar="ID", help="名称有歧义时，选定这个候选")]
Embedder = Annotated[str | None, typer.Option(metavar="NAME", help="向量模型：sentence-transformers 的名称或文件夹")]
Reranker = Annotated[str | None, typer.Option(metavar="NAME", help="重排模型：sentence-transformers 的名称或文件夹")]
Trace = Annotated[bool, typer.Option("--trace", help="显示每一步的思考、动作和结果")]
Provider = Annotated[str | None, typer.Option(metavar="NAME", help="deepseek、qwen、moonshot、openai 或 ollama")]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="其他兼容 OpenAI 的服务，如 vLLM、llama.cpp")]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="对话模型的名称")]
Context = Annotated[int | None, typer.Option(metavar="N", help="模型的上下文长度（token）")]
Timeout = Annotated[float | None, typer.Option(metavar="秒", help="每问最多等模型多久（默认 90）")]
Offline = Annotated[bool, typer.Option("--offline", help="不用模型，只摘录原文")]
