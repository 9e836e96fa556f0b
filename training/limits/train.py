"""Train the limit heads: python -m training.limits.train -o runs/limits

Each member resumes from its checkpoint. `--hold-out` names label files to score on, not learn from.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from clausecheck.extractors.language.limits.heads import Labels, LimitHeads
from clausecheck.extractors.language.limits.inputs import Encoder
from clausecheck.extractors.language.limits.network import LimitNetwork
from clausecheck.extractors.language.markup import COMPARATORS, ELEMENTS, ROLES, LabelledSentence
from clausecheck.extractors.language.offset_labels import source_text
from clausecheck.extractors.language.tokens import words_of
from clausecheck.reasoning.measures import MEASURES
from training.held_out import data_folder
from training.limits.composed import PHRASES, Composer
from training.limits.examples import (
    IGNORED,
    Batch,
    batches,
    labelled_sentences,
    passage_of,
    qualifying_phrases,
)
from training.limits.vectors import word_vectors

_COMPOSED_SHARE = 0.3
_SMOOTHING = 0.02
_PEAK_RATE = 4e-3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=24)
    parser.add_argument("--members", type=int, default=2)
    parser.add_argument("--hold-out", nargs="*", default=[])
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    sentences = labelled_sentences(data_folder())
    held = [s for s in sentences if s.source in options.hold_out]
    sentences = [s for s in sentences if s.source not in options.hold_out]
    vocabulary, vectors = _vectors(sentences, options.output)
    labels = Labels(vocabulary, tuple(ROLES.values()), COMPARATORS, (None, *MEASURES))
    members = []
    for seed in range(options.members):
        checkpoint = options.output / f"member-{seed}.pt"
        members.append(_train(sentences, labels, vectors, options.epochs, seed, checkpoint))
        heads = LimitHeads(labels, vectors, members)
        heads.save(options.output / "heads.safetensors")
        if held:
            print(f"{len(members)} members:", score(heads, held), flush=True)


def score(heads: LimitHeads, sentences: Sequence[LabelledSentence]) -> dict[str, float]:
    """Accuracy of each head, and how well they find required limits on listed measures together."""
    n: Counter[str] = Counter()
    guessed = heads.guess([passage_of(sentence) for sentence in sentences])
    for sentence, guesses in zip(sentences, guessed, strict=True):
        for limit, guess in zip(sentence.limits, guesses, strict=True):
            said = [
                max(c, key=c.__getitem__) for c in (guess.roles, guess.comparators, guess.measures)
            ]
            true = [limit.role, limit.comparator or said[1], limit.measure]
            n.update(
                name
                for name, a, b in zip(("role", "comparator", "measure"), said, true, strict=True)
                if a == b
            )
            is_rule = limit.role == "require" and limit.measure is not None
            n.update(all=1, rules=is_rule, said=said[0] == "require" and said[2] is not None)
            n.update(found=is_rule and said == true)
    shares = {name: n[name] / n["all"] for name in ("role", "comparator", "measure")}
    shares |= {"recall": n["found"] / n["rules"], "precision": n["found"] / max(1, n["said"])}
    return {name: round(share, 3) for name, share in shares.items()} | {"quantities": n["all"]}


def _vectors(sentences: Sequence[LabelledSentence], folder: Path) -> tuple[list[str], Tensor]:
    words, numbers = folder / "vocabulary.json", folder / "vectors.safetensors"
    if not numbers.exists():
        texts = [" ".join((*s.words, *s.headings, s.lead_in)) for s in sentences] + [
            str(PHRASES)
        ] * 5
        handbooks = (source_text(path) for path in sorted(data_folder().glob("corpora/*.json")))
        vocabulary, vectors = word_vectors(words_of(" ".join(texts)), words_of(" ".join(handbooks)))
        words.write_text(json.dumps(vocabulary), encoding="utf-8")
        save_file({"vectors": vectors}, numbers)
    return json.loads(words.read_text(encoding="utf-8")), load_file(numbers)["vectors"]


def _train(
    sentences: list[LabelledSentence],
    labels: Labels,
    vectors: Tensor,
    epochs: int,
    seed: int,
    checkpoint: Path,
) -> LimitNetwork:
    torch.manual_seed(seed)
    network = labels.network(vectors.shape[1])
    # Tagging the elements is a second task that teaches the first layer some syntax.
    tagger = nn.Linear(network.narrow.out_features, len(ELEMENTS))
    both = nn.ModuleList((network, tagger)).train()
    optimizer = torch.optim.AdamW(
        both.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        both.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    encoder, qualifiers = Encoder(labels.vocabulary), qualifying_phrases(sentences)
    for epoch in range(done, epochs):
        epoch_seed = 1000 * seed + epoch
        torch.manual_seed(epoch_seed)
        composer = Composer(qualifiers, epoch_seed)
        count = int(_COMPOSED_SHARE * len(sentences))
        composed = [composer.sentence() if i % 6 else composer.cell() for i in range(count)]
        work = batches(sentences + composed, labels, encoder, random.Random(epoch_seed))
        total = 0.0
        for step, batch in enumerate(work):
            progress = (epoch + step / len(work)) / epochs
            optimizer.param_groups[0]["lr"] = _PEAK_RATE * min(progress * 30 + 0.02, 1 - progress)
            loss = _loss(network, tagger, vectors, batch)
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(both.parameters(), 2.0)
            optimizer.step()
            total += loss.item()
        torch.save((epoch + 1, both.state_dict(), optimizer.state_dict()), checkpoint)
        print(f"member {seed}, epoch {epoch + 1}: loss {total / len(work):.3f}", flush=True)
    return network


def _loss(network: LimitNetwork, tagger: nn.Linear, vectors: Tensor, batch: Batch) -> Tensor:
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        read = network.read(batch.features, vectors)
        scores = network(batch.features, read, batch.passages, batch.anchors)
        elements = tagger(read)

    def summed(logits: Tensor, targets: Tensor, smoothing: float = 0) -> Tensor:
        flat = logits.float().flatten(0, -2)
        return cross_entropy(
            flat,
            targets.flatten(),
            ignore_index=IGNORED,
            reduction="sum",
            label_smoothing=smoothing,
        )

    # Sums over a fixed size, so that a short batch weighs no more than its share.
    by_quantity = summed(scores.roles, batch.roles, _SMOOTHING)
    by_quantity += summed(scores.comparators, batch.comparators, _SMOOTHING)
    by_quantity += summed(scores.measures, batch.measures, _SMOOTHING)
    by_word = summed(scores.words, batch.words) + summed(elements, batch.elements)
    return (by_quantity + by_word / 12) / 48


if __name__ == "__main__":
    main()
