"""One of two processes: `python -m tests.recipes.rank RANK FOLDER SIZE...` saves its result for each size of data."""

import pickle
import sys
from pathlib import Path

import torch.distributed as dist

from tests.recipes import tiny_model as tiny
from tests.recipes.page import run_recipe

rank, folder, sizes = int(sys.argv[1]), Path(sys.argv[2]), map(int, sys.argv[3:])
dist.init_process_group("gloo", init_method=(folder / "meeting").as_uri(), rank=rank, world_size=2)
evaluate = run_recipe("torch.distributed")["evaluate"]
results = [evaluate(tiny.tagger(), tiny.sentences(size), tiny.collate, "cpu") for size in sizes]
(folder / f"{rank}.pickle").write_bytes(pickle.dumps(results))
dist.destroy_process_group()
