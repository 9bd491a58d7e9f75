"""Rebuild the shipped model of role relevance: python scripts/build_relevance_model.py FEIII_TRAIN_JSONL"""

import argparse
from pathlib import Path

from finatlas.loader.entities.relevance import SHIPPED
from finatlas.training.relevance import read_examples, train_relevance

VALIDATION = Path(__file__).parents[1] / "labels" / "relevance" / "feiii_train_validation.csv"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="the training split of FEIII 2017")
    train_relevance(read_examples([parser.parse_args().train], VALIDATION), SHIPPED)
