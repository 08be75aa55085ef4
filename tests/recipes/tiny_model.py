"""A randomly initialised tagger, its data, and seqeval's verdict on it."""

import random

import torch
from seqeval.metrics import classification_report
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig, BertForTokenClassification

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
PADDING = {"input_ids": 0, "attention_mask": 0, "labels": -100}


def tagger(**options):
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = BertConfig(vocab_size=50, id2label=dict(enumerate(TAGS)), **shape, **options)
    return BertForTokenClassification(config).eval()


def sentences(count):
    rng = random.Random(0)
    return [
        {
            "input_ids": rng.choices(range(1, 50), k=length),
            "attention_mask": [1] * length,
            "labels": rng.choices([-100, *range(len(TAGS))], k=length),
        }
        for length in rng.choices(range(4, 20), k=count)
    ]


def collate(rows):
    return {name: pad_sequence([torch.tensor(row[name]) for row in rows], True, pad) for name, pad in PADDING.items()}


def seqeval_report(model, dataset):
    batch = collate(dataset)
    ids = batch.pop("labels")
    gold, pred = (
        [[TAGS[tag] for tag in row[kept]] for row, kept in zip(side, ids != -100, strict=True)]
        for side in (ids, model(**batch).logits.argmax(-1))
    )
    return classification_report(gold, pred, output_dict=True, zero_division=0)
