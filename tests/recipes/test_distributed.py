import os
import pickle
import subprocess
import sys

import pytest

from tests.recipes.page import ROOT, needs

needs("torch")
tiny = needs("tests.recipes.tiny_model")

# 65 would make a distributed sampler repeat a sentence, and gives the processes unequal numbers of batches.
# 1 leaves a process with nothing.
SIZES = (65, 1)
LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}


def test_two_processes_each_get_the_score_of_the_whole(tmp_path):
    commands = [[sys.executable, "-m", "tests.recipes.rank", rank, tmp_path, *map(str, SIZES)] for rank in "01"]
    processes = [subprocess.Popen(command, cwd=ROOT, env=os.environ | LOOPBACK) for command in commands]
    try:
        assert [process.wait(timeout=300) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    for rank in "01":
        for size, result in zip(SIZES, pickle.loads((tmp_path / f"{rank}.pickle").read_bytes()), strict=True):
            expected = tiny.seqeval_report(tiny.tagger(), tiny.sentences(size))["micro avg"]
            found = result.precision, result.recall, result.f1, result.overall.gold
            assert found == pytest.approx(tuple(expected.values()))
