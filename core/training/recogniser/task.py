"""Trains the recogniser on real recordings: sentences as they were signed, and isolated signs set in rows."""

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from signstudio.core.corpus.store import Corpus
from signstudio.core.evaluation.metrics.language import back_translation_error, words_of
from signstudio.core.models.generator.conditioning import FIRST_GLOSS
from signstudio.core.models.header import Header
from signstudio.core.models.layers import padded
from signstudio.core.models.recogniser.network import BLANK, END, RecogniserConfig, RecogniserNetwork
from signstudio.core.models.recogniser.recogniser import LONGEST_TEXT, Recogniser, as_batch, in_plane
from signstudio.core.support.config import Config
from signstudio.core.training import distributed
from signstudio.core.training.batches.batches import SAMPLE, Batches, BatchRecipe, vocabulary_of
from signstudio.core.training.batches.composer import Pace
from signstudio.core.training.batches.examples import Recordings
from signstudio.core.training.losses import weighted_mean
from signstudio.core.training.recogniser.variation import varied, warped_times
from signstudio.core.training.task import Preset, Step, Task, spread

COMPOSED = 0.6, 0.32, 0.6  # seconds from rest, between signs and back to rest
ISOLATED_COST, FLUENT_COST = 11.0, 3.0  # a dictionary's sign is long, and its parts can look like other signs
TOKEN_COST = 1.8  # a short sign has few tokens to pay with
LONGEST_COMPOSED = 4.5  # seconds


class RecogniserObjective(Config):
    batch_frames: int = Field(2000, ge=1)
    variation: float = Field(1.8, ge=0, le=3)  # scales the random changes to each recording
    mirror: float = Field(0.1, ge=0, le=1)  # share of them that are signed with the other hand
    frames: float = Field(1.0, ge=0)  # weight of labelling each frame, which gets CTC going on little data
    ctc: float = Field(0.3, ge=0)
    smoothing: float = Field(0.1, ge=0, lt=1)


class RecogniserPreset(Preset):
    model: RecogniserConfig = RecogniserConfig()
    objective: RecogniserObjective = RecogniserObjective()


class RecogniserTask(Task):
    network: RecogniserNetwork

    def __init__(self, corpus: Corpus, preset: RecogniserPreset) -> None:
        super().__init__(corpus, preset)
        self.objective, fps, vocabulary = preset.objective, preset.model.fps, vocabulary_of(corpus, self.items)
        pace = Pace(*(round(seconds * fps) for seconds in COMPOSED))
        recipe = BatchRecipe(self.objective.batch_frames, None, round(LONGEST_COMPOSED * fps), pace, whole=True)
        recordings = Recordings(corpus, vocabulary, fps, right_handed=True, body=None)
        self.batches = Batches(recordings, self.items, recipe, preset.training.seed)
        words = sorted({word for item in self.batches.sentences for word in words_of(corpus.text(item))})
        config, self.words = preset.model.changed(words=words), {word: 1 + place for place, word in enumerate(words)}
        if config.sign_cost is None:
            frames = float(np.exp(np.median([mean for mean, _ in self.batches.log_frames.values()])))
            most = ISOLATED_COST if self.batches.composed > 0.5 else FLUENT_COST
            config = config.changed(sign_cost=min(most, TOKEN_COST * frames / config.stride))
        trained_on = tuple(item.id for item in self.items)
        self.header = Header(
            kind="recogniser",
            config=config.model_dump(),
            vocabulary=vocabulary,
            language=self.language([corpus.clip(item) for item in spread(self.items, SAMPLE)]),
            trained_on=trained_on,
        )
        torch.manual_seed(preset.training.seed)
        self.network = RecogniserNetwork(config, len(vocabulary))

    def losses(self, step: Step) -> dict[str, Tensor]:
        objective, network, batch = self.objective, self.network, self.batches.batch(step)
        rows, points, labels = distributed.my_rows(len(batch)), [], []
        for example, rng in zip(batch[rows], step.rng.spawn(len(batch))[rows], strict=True):
            times = warped_times(len(example.conditioning), objective.variation, rng)
            points.append(varied(in_plane(example.joints), times, objective.variation, objective.mirror, rng))
            middles = times[network.config.stride // 2 :: network.config.stride]
            labels.append(_labels(example.conditioning.tokens[np.append(middles, times[-1]).round().astype(int)]))
        states, valid = network(*as_batch(points, network))
        table, glosses = network.labels(states), [_labels(example.conditioning.glosses()) for example in batch[rows]]

        by_frame = padded([row[: valid.shape[1]] for row in labels], valid.shape[1]).to(table.device)
        errors = self._cross_entropy(table, by_frame)
        counts, targets = valid.sum(dim=1).tolist(), torch.from_numpy(np.concatenate(glosses)).long()
        ctc = F.ctc_loss(table.transpose(0, 1).cpu(), targets, counts, [*map(len, glosses)], BLANK, zero_infinity=True)  # type: ignore[arg-type]
        terms = {"frames": objective.frames * weighted_mean(errors, valid), "ctc": objective.ctc * ctc.to(table.device)}
        if self.words:
            terms["text"] = self._text_loss([example.text for example in batch[rows]], states, valid)
        return terms

    def _text_loss(self, texts: list[str], states: Tensor, valid: Tensor) -> Tensor:
        rows = [np.array([END, *map(self.words.get, words_of(text)[:LONGEST_TEXT]), END]) for text in texts]
        length = max(map(len, rows))
        words = padded(rows, length).to(states.device)
        counted = padded([np.full(len(row) - 1, len(row) > 2) for row in rows], length - 1).to(states.device)
        logits = self.network.next_words(words[:, :-1], states, valid)
        return weighted_mean(self._cross_entropy(logits, words[:, 1:]), counted)

    def _cross_entropy(self, logits: Tensor, wanted: Tensor) -> Tensor:
        """For each of the (batch, length) `wanted`. They are flattened, since only that is repeatable on a GPU."""
        smoothing = self.objective.smoothing
        errors = F.cross_entropy(logits.flatten(0, 1), wanted.flatten(), reduction="none", label_smoothing=smoothing)
        return errors.view_as(wanted)

    def dev_error(self, network: nn.Module) -> float | None:
        """The gloss WER on the dev recordings, as a share."""
        assert isinstance(network, RecogniserNetwork)
        clips = [self.corpus.clip(item) for item in self.dev_items]
        readings = list(Recogniser(network, self.header).read_all(clips))
        return back_translation_error(readings, clips, by_text=False) if clips else None


def _labels(tokens: np.ndarray) -> np.ndarray:
    return np.maximum(tokens - FIRST_GLOSS + 1, BLANK)
