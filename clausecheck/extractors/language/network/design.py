"""The choice of parts that makes a network, as recipes and saved taggers state it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from clausecheck.extractors.language.conll import Layer

Share = Annotated[float, Field(ge=0, lt=1)]
Size = Annotated[int, Field(gt=0, le=4096)]
HeadKind = Literal["softmax", "perceptron", "crf"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Words(Settings):
    """A vector for each word: random, from a GloVe file, or from a hub encoder's input table."""

    kind: Literal["words"]
    size: Size = 50
    glove: str | None = None
    hub: str | None = None
    trainable: bool = True
    least_count: PositiveInt = 1
    dropout: Share = 0.05


class Characters(Settings):
    kind: Literal["characters"]
    size: Size = 20


class Hub(Settings):
    """A pretrained transformer that reads the sentence, the words so far, or the word alone."""

    kind: Literal["hub"]
    name: str
    view: Literal["sentence", "prefix", "word"] = "sentence"
    tuning: Literal["frozen", "adapters", "full"] = "frozen"
    rank: Size = 16


class Tags(Settings):
    """The Penn tag that another tagger gives the word."""

    kind: Literal["tags"]
    tagger: str = "compact"


Embedder = Annotated[Words | Characters | Hub | Tags, Field(discriminator="kind")]


class Encoder(Settings):
    """`window` joins that many neighbours on each side to a word's vector."""

    kind: Literal["none", "lstm", "gru", "bilstm", "bigru"] = "none"
    size: Size = 128
    layers: Annotated[int, Field(gt=0, le=16)] = 1
    window: Annotated[int, Field(ge=0, le=8)] = 0
    dropout: Share = 0.0
    recurrent_dropout: Share = 0.0


class Design(Settings):
    embedders: tuple[Embedder, ...] = ()
    encoder: Encoder = Encoder()
    heads: dict[Layer, HeadKind] = Field(min_length=1)

    @property
    def has_transformer(self) -> bool:
        return any(isinstance(part, Hub) for part in self.embedders)

    @property
    def causal(self) -> bool:
        """True if no word's label can depend on a later word."""
        looks_ahead = any(
            isinstance(part, Tags) or (isinstance(part, Hub) and part.view == "sentence")
            for part in self.embedders
        )
        two_way = self.encoder.kind.startswith("bi") or self.encoder.window > 0
        return not (looks_ahead or two_way or "crf" in self.heads.values())


class Blueprint(Settings):
    """A design with the symbols that training gave it: all but the weights."""

    format: Literal[1] = 1
    design: Design
    labels: dict[Layer, tuple[str, ...]]
    vocabularies: tuple[tuple[str, ...], ...]
