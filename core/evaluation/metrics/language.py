"""Scores back-translations. Each sentence gives counts that add up, so that a bootstrap only has to sum them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from signstudio.core.clip.clip import Clip
from signstudio.core.clip.glosses import gloss_from_name, gloss_key

if TYPE_CHECKING:
    from signstudio.core.models.recogniser.recogniser import Reading

Words = Sequence[str]
ROUGE_BETA = 1.2  # as in the captioning toolkit that the field scores with
_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]|[^\s{_HAN}.,;:!?\u3000-\u303f\uff01-\uff1f]+")


def words_of(text: str) -> list[str]:
    """In lower case, with no punctuation. Each Chinese character is a word."""
    return _WORD.findall(text.lower())


def gloss_words(glosses: Words) -> list[str]:
    return [gloss_key(gloss_from_name(gloss)) for gloss in glosses]


def edit_counts(read: Words, truth: Words) -> np.ndarray:
    """Substitutions, deletions and insertions together, and the true length. WER is the ratio of their sums."""
    import jiwer

    found = jiwer.process_words(" ".join(gloss_words(truth)), " ".join(gloss_words(read)))
    return np.array([found.substitutions + found.deletions + found.insertions, len(truth)])


def bleu_counts(read: Words, truth: Words) -> np.ndarray:
    """Both lengths, then the matched 1- to 4-grams, then all that were read, then all the true ones."""
    score = _bleu().corpus_score([" ".join(read)], [[" ".join(truth)]])
    return np.array(
        [score.sys_len, score.ref_len, *score.counts, *score.totals, *np.maximum(len(truth) - np.arange(4), 0)]
    )


def bleu(counts: np.ndarray, order: int) -> float:
    """Corpus BLEU from summed `bleu_counts`, from 0 to 100, with no smoothing. NaN if no reference is that long."""
    whole = counts.round().astype(int)
    matched, read, true = whole[2:].reshape(3, 4)[:, :order].tolist()
    if not true[-1]:
        return np.nan
    return _bleu().compute_bleu(matched, read, *whole[:2].tolist(), max_ngram_order=order).score


def rouge(read: Words, truth: Words) -> float:
    """ROUGE-L, from 0 to 100."""
    from rapidfuzz.distance import LCSseq

    common = LCSseq.similarity(read, truth)
    return 100 * (1 + ROUGE_BETA**2) * common / max(len(read) + ROUGE_BETA**2 * len(truth), 1)


def back_translation_error(readings: Sequence["Reading"], clips: Sequence[Clip], by_text: bool) -> float:
    """From 0 up: what the texts' BLEU-4 lacks of being perfect, or the gloss WER."""
    pairs = list(zip(readings, clips, strict=True))
    if by_text:
        counts = np.sum([bleu_counts(words_of(reading.text), words_of(clip.text)) for reading, clip in pairs], axis=0)
        return 1 - bleu(counts, order=max(1, np.count_nonzero(counts[-4:]))) / 100
    errors, length = np.sum([edit_counts(reading.glosses, clip.glosses) for reading, clip in pairs], axis=0)
    return float(errors / max(length, 1))


@cache
def _bleu() -> Any:
    from sacrebleu.metrics import BLEU

    return BLEU(tokenize="none", smooth_method="none", force=True)
