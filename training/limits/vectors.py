"""Fixed word vectors for the limit heads, so that an unseen synonym lands near a seen word."""

import re
from collections import Counter
from collections.abc import Iterable

import torch
from torch import Tensor

from clausecheck.extractors.language.limits.inputs import SPECIAL_WORDS, plain_form

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_SIZE = 96
_GENERAL_WORDS = 12_000


def word_vectors(labelled: Iterable[str], unlabelled: Iterable[str]) -> tuple[list[str], Tensor]:
    """The encoder's view of each word alone, reduced to its main components; commonest first."""
    from transformers import AutoModel, AutoTokenizer

    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    own = [word for word, _ in Counter(map(plain_form, labelled)).most_common()]
    seen = [w for w, n in Counter(map(plain_form, unlabelled)).items() if n > 1 and w.isalpha()]
    pieces = sorted(tokenizer.vocab, key=tokenizer.vocab.get)
    general = [piece for piece in pieces if re.fullmatch("[a-z]{3,}", piece)][:_GENERAL_WORDS]
    vocabulary = list(dict.fromkeys((*SPECIAL_WORDS, *own, *seen, *general)))
    means = []
    with torch.inference_mode():
        for start in range(0, len(vocabulary), 256):
            batch = tokenizer(vocabulary[start : start + 256], padding=True, return_tensors="pt")
            mask = batch["attention_mask"][..., None]
            means.append((encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
    vectors = torch.nn.functional.normalize(torch.cat(means))
    # The components come from the words of codes, not from names and places.
    in_codes = vectors[: len(set(own) | set(seen))]
    components = torch.linalg.svd(in_codes - in_codes.mean(0), full_matrices=False).Vh[:_SIZE]
    reduced = (vectors - in_codes.mean(0)) @ components.T
    reduced[: len(SPECIAL_WORDS)] = 0
    return vocabulary, reduced / reduced.std()
