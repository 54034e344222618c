"""A design's equations, in the order in which they are computed."""

from nmtviz.figures.markup import Html, el
from nmtviz.model.config import ModelConfig

_SUMMARIES = {"transform": "tanh(V h_last)", "last": "h_last", "all": "tanh(V mean(h))"}
_OF_TRANSFORMER = {
    "A head": "Attention(q, x) = softmax(Q Kᵀ / √d) V",
    "A reader layer": "x ← x + Attention(x, x), then + FFN(x)",
    "A writer layer": "y ← y + Attention(y, earlier y), then + Attention(y, x), then + FFN(y)",
    "Next piece": "p(yᵢ) = softmax(E W y)",
}


def view(config: ModelConfig) -> Html:
    formulas = _OF_TRANSFORMER if config.is_transformer else _of_rnn(config)
    rows = ([el("dt", "", name), el("dd", "", formula)] for name, formula in formulas.items())
    return el("dl", "equations", rows)


def _of_rnn(config: ModelConfig) -> dict[str, str]:
    formulas = {"Forward reader": "fⱼ = f(fⱼ₋₁, xⱼ)"}
    if config.directions == 2:
        formulas["Backward reader"] = "bⱼ = f(bⱼ₊₁, xⱼ),  hⱼ = [fⱼ ; bⱼ]"
    context = fed = "c"
    if config.attends:
        query, norm = "sᵢ" if config.query == "new" else "sᵢ₋₁", "norm({})" if config.norm else "{}"
        additive = f"vᵀ tanh({norm.format(f'W {query}')} + {norm.format('U hⱼ')})"
        bilinear = f"{norm.format(query)}ᵀ {norm.format('W hⱼ')}"
        formulas["Scores"] = "eᵢⱼ = " + (additive if config.score == "additive" else bilinear)
        formulas["Shares"] = "αᵢⱼ = exp(eᵢⱼ) / Σₖ exp(eᵢₖ)"
        formulas["The blend"] = "cᵢ = Σⱼ αᵢⱼ hⱼ"
        context, fed = "cᵢ", "cᵢ₋₁" if config.query == "new" else "cᵢ"
    else:
        formulas["One vector"] = f"c = {_SUMMARIES[config.summary]}"
    formulas["The writer"] = f"sᵢ = f(sᵢ₋₁, yᵢ₋₁{f', {fed}' if config.context_feeds_state else ''})"
    seen = ["sᵢ", "yᵢ₋₁"] if config.feed == "recurrence" else ["sᵢ"]
    if config.context_feeds_output:
        seen.append(context)
    if config.has_shortcut:
        seen.append("Σⱼ αᵢⱼ xⱼ" if config.attends else "mean(x)")
    return formulas | {"Next piece": f"p(yᵢ) = softmax(g({', '.join(seen)}))"}
