"""Guess a document's title, company, year, kind and sector."""

import polars as pl

from finatlas.loader.record import Profile


def guess_profile(paragraphs: pl.DataFrame, stated: Profile) -> Profile:
    return stated


def complete_from_name(profile: Profile, name: str) -> Profile:
    return profile
