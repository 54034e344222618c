"""From pieces to vectors. One table E serves the source, the target and the readout."""

from torch import Tensor, nn

FORMS = 6  # three letter cases, each with or without a space before


class Embedding(nn.Module):
    def __init__(self, pieces: int, size: int) -> None:
        super().__init__()
        self.E = nn.Embedding(pieces, size)
        self.norm = nn.RMSNorm(size, elementwise_affine=False)
        self.forms = nn.Embedding(FORMS, size)
        nn.init.normal_(
            self.E.weight, std=0.5 / size**0.5
        )  # rows of length 0.5: small first logits
        nn.init.normal_(self.forms.weight, std=0.25)  # a form counts for less than its piece

    def forward(self, pieces: Tensor, forms: Tensor | None = None) -> Tensor:
        # E x, brought to one length. Left free, embeddings grow until the gates saturate.
        embedded = self.norm(self.E(pieces))
        return embedded if forms is None else embedded + self.forms(forms)
