"""What a server's refusal means, in words that name the fix."""

import re

from ..errors import TcmError
from ..regex import regex
from ..text import squeeze
from .endpoint import Endpoint

FILTERED = "模型服务的内容审核拦下了这次问答"

_NO_CREDIT = regex(r"insufficient.(?:quota|balance)|arrearage|exceeded.(?:your )?current.quota|余额|欠费", re.I)
_FREE_TIER = regex(r"FreeTierOnly|free.tier.{0,40}exhausted", re.I)
_REGION = regex(r"unsupported.country|region.{0,30}not supported", re.I)
_MODERATION = regex(r"exists risk|data.?inspection|content.(?:filter|policy|management)|high risk", re.I)
_NO_MODEL = regex(r"model.{0,80}not.(?:exist|found)|(?:invalid|unknown|no such|not found the) model", re.I)
_OVERFLOW = regex(r"context.(?:length|size|window)|too many tokens|token limit|input length", re.I)


class ModelError(TcmError):
    """The model is of no use for this question."""

    def __init__(self, message: str, *, needs_user: bool = False) -> None:
        super().__init__(message)
        # Whether every later question will fail too, until the user acts.
        self.needs_user = needs_user


def key_advice(endpoint: Endpoint) -> str:
    own = endpoint.provider.key_variable if endpoint.provider.owns(endpoint.base_url) else ""
    return f"设置 {own or 'TCM_API_KEY'}，或运行 tcm config --api-key -"


def lasting_fault(status: int, body: str, endpoint: Endpoint) -> ModelError | None:
    """The fault, if neither waiting nor a plainer request can help."""
    if _FREE_TIER.search(body):
        return ModelError("模型的免费额度已用完。请在控制台关闭“仅使用免费额度”，或换一个模型", needs_user=True)
    if _REGION.search(body):
        return ModelError("模型服务不对所在的国家或地区开放。请换一家，或用 --offline 不经模型作答", needs_user=True)
    if status == 429 and endpoint.provider.quota_is_a_rate:
        return None
    if status == 402 or _NO_CREDIT.search(body):
        return ModelError("模型账户的余额或额度不足。请充值，或用 --offline 不经模型作答", needs_user=True)
    if _MODERATION.search(body):
        return ModelError(FILTERED)
    if status in (401, 403):
        # The body is left out, because it often repeats part of the key.
        problem = f"不接受来自 {endpoint.sources['api_key']} 的" if endpoint.api_key else "需要"
        return ModelError(f"模型服务{problem}密钥（HTTP {status}）。请{key_advice(endpoint)}", needs_user=True)
    if _NO_MODEL.search(body):
        return ModelError(f"模型服务没有“{endpoint.model}”。请用 --model 或 TCM_MODEL 改正名称", needs_user=True)
    if status in (404, 405) or 300 <= status < 400:
        advice = "请检查 --base-url（通常以 /v1 结尾）和 --model"
        return ModelError(f"{endpoint.base_url} 没有这个接口或模型（HTTP {status}）。{advice}", needs_user=True)
    if _OVERFLOW.search(body):
        return ModelError(f"请求超出了模型的上下文。请把 --context 调到 {endpoint.context} 以下", needs_user=True)
    return None


def is_passing(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500


def other_fault(status: int, body: str) -> ModelError:
    if is_passing(status):
        return ModelError(f"模型服务{'限流' if status == 429 else '暂时出错'}（HTTP {status}），请稍后再试")
    message = re.search(r'"(?:message|detail|error)"\s*:\s*"([^"]+)', body)
    return ModelError(f"模型服务拒绝了请求（HTTP {status}）" + (f"：{squeeze(message[1])[:120]}" if message else ""))
