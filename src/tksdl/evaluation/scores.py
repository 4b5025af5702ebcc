"""Predictions → recognition rates, ranks and confusions."""

from typing import NamedTuple

import numpy as np

from tksdl.arrays import Array, Floats, Indices

UNTESTED = -1  # in predictions and ranks, for an image that a split does not test
_FEWEST_PEOPLE = 5


def true_ranks(scores: Floats, truth: Indices) -> Indices:
    """Each true class's place by falling score, from 1. The earlier class wins a tie."""
    own = np.take_along_axis(scores, truth[:, None], axis=1)
    earlier = np.arange(scores.shape[1]) < truth[:, None]
    return 1 + np.sum((scores > own) | ((scores == own) & earlier), axis=1)


class Outcome(NamedTuple):
    """What one method made of one training size. People are numbered from 0."""

    truth: Indices  # (images,)
    predicted: Indices  # (splits, draws, images)
    ranks: Indices  # likewise

    @property
    def tested(self) -> Array:
        return self.predicted != UNTESTED

    def crr_by_split(self) -> Floats:
        """The correct recognition rate in percent, averaged over each split's draws."""
        return 100 * (self.predicted == self.truth).sum(axis=(1, 2)) / self.tested.sum(axis=(1, 2))

    def of(self, images: Array) -> Outcome:
        """For these images alone, in the splits that test any of them."""
        splits = self.tested[:, :, images].any(axis=(1, 2))
        return Outcome(self.truth[images], *(a[splits][:, :, images] for a in self[1:]))

    def by_person(self) -> tuple[Array, Array]:
        """Right answers and tests of each person who was tested, over all splits.

        Too few people to resample, such as two classes of EEG, give each image's instead.
        """
        units = np.arange(len(self.truth)) if self.people < _FEWEST_PEOPLE else self.truth
        right = np.bincount(units, (self.predicted == self.truth).mean(axis=1).sum(axis=0))
        tests = np.bincount(units, self.tested.mean(axis=1).sum(axis=0))
        return right[tests > 0], tests[tests > 0]

    @property
    def people(self) -> int:
        return len(set(self.truth[self.tested.any(axis=(0, 1))]))

    def cumulative_match(self, most: int) -> Floats:
        """The percentage of tests whose person is among the first 1, 2 .. `most` answers."""
        ranks = self.ranks[self.tested]
        return 100 * np.bincount(ranks, minlength=most + 1)[1 : most + 1].cumsum() / len(ranks)

    def confusions(self) -> tuple[Indices, Indices, Floats]:
        """Images, whom each was taken for, and in what percentage of its tests; commonest first."""
        wrong = self.tested & (self.predicted != self.truth)
        pairs = np.stack([np.nonzero(wrong)[2], self.predicted[wrong]])
        (images, taken_for), counts = np.unique(pairs, axis=1, return_counts=True)
        order = np.argsort(-counts, kind="stable")
        shares = 100 * counts / self.tested.sum(axis=(0, 1))[images]
        return images[order], taken_for[order], shares[order]
