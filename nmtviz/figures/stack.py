"""A Transformer at work on one sentence: its layers of reading, and one step of writing."""

from nmtviz.figures import vectors
from nmtviz.figures.markup import Html, el, join
from nmtviz.figures.network import next_piece, shares, steps
from nmtviz.lesson.wording import counted
from nmtviz.model.config import ModelConfig
from nmtviz.results import Layers

EQUATIONS = {
    "read": "x ← x + Attention(x, x),  x ← x + FFN(x)",
    "weights": "softmax(Q Kᵀ / √d)",
    "write": "y ← y + Attention(y, earlier y), then + Attention(y, x), then + FFN(y)",
    "output": "p(yᵢ) = softmax(E W y)",
}


def view(inside: Layers, config: ModelConfig, with_equations: bool) -> Html:
    translation = inside.translation
    guess = translation.hypotheses[0]

    def told(name: str, sentence: str, key: str = "") -> Html:
        formula = with_equations and key and el("code", "", EQUATIONS[key])
        return el("div", "told", el("b", "", name), " ", sentence, formula)

    rows = [
        told("The sentence,", "in the pieces that the model reads."),
        join(el("div", "cell source", word) for word in translation.source_words),
    ]
    for number, layer in enumerate(inside.encoder, 1):
        if number == 1:
            rows.append(told("Reader layer 1.", "Every piece looks at all the others.", "read"))
        else:
            rows.append(told(f"Reader layer {number}.", "And again."))
        rows.append(join(el("div", "cell layer", vectors.dots(notes)) for notes in layer))
    heads = counted(config.heads, "head")
    looks = f"The mean of the {heads} in writer layer {config.links_layer}."
    rows.append(told("Attention.", looks, "weights"))
    rows.append(join(el("div", "cell weights", cell) for cell in shares(guess)))

    writer = el(
        "section",
        "card stack",
        told(
            f"The writer: {counted(config.decoder_layers, 'layer')}.",
            "Each looks back at what is written so far, and then at the reader's last layer.",
            "write",
        ),
        el("div", "layers", map(vectors.changing, inside.decoder)),
    )
    output = told("The next piece.", "A chance for each, from the last layer.", "output")
    return steps(translation, rows, [writer, next_piece(output, guess)])
