"""The starter model's view of each text."""

from dataclasses import replace

from ..evidence import Evidence, Reviews


def from_starter(reviews: Reviews, before: Evidence) -> Evidence:
    return replace(before, log_prior=before.log_prior + reviews.ngrams.base)
